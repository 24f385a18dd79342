"""A site's side of the evaluation. Only what `SiteEvaluator`'s methods return leaves it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from modeling.arms import CONTROLS
from modeling.evaluation.aggregates import OVERALL, ArmAggregates, SiteAggregates
from modeling.evaluation.arm_at_site import ArmAtSite
from modeling.evaluation.bootstrap import ClusterBootstrap
from modeling.evaluation.histogram import Floats, Histogram
from modeling.evaluation.metrics import Summary
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.pooled_auroc import NegativeScores, share_outscored
from modeling.evaluation.tallies import Tally
from modeling.evaluation.thresholds import SharedThresholds, ValidationScores
from modeling.evaluation.utility import alarm_gain
from modeling.evaluation.windows import ATTRIBUTES, CLIENT, Windows
from modeling.evaluation.withholding import is_withheld, merged_histogram

_DEFAULTS = {"fold": pl.lit(0), "is_leaky": pl.lit(False), "onset_at": pl.lit(None, pl.Datetime)}
_COLUMNS = ("person_id", "stay_id", "predicted_at", "is_eligible", "label", "score", *_DEFAULTS)


@dataclass(frozen=True)
class SiteEvaluator:
    predictions: pl.LazyFrame
    """Read one arm at a time, so that memory does not grow with their number."""
    plan: EvaluationPlan
    has_onsets: bool
    """False for an outcome without a time, such as weaning, which has no detection or lead."""
    is_rounded: bool = True
    """Round the scores in histograms. Needless where one machine holds every site's rows."""
    min_patients: int = 0
    """Withhold what rests on fewer patients. Needless where nothing leaves the machine."""

    def validation_scores(self) -> ValidationScores:
        found = {}
        for arm in self.arms:
            rows = self._windows(self._rows(arm, "validation"))
            has_gain = self.plan.challenge_utility
            for fold in np.unique(rows.fold):
                part = rows[rows.fold == fold]
                gain = alarm_gain(part.hours_to_onset) if has_gain else None
                if scores := self._histogram(part, part.score, gain, is_rounded=self.is_rounded):
                    found[arm, int(fold)] = scores
        return found

    def negative_scores(self) -> NegativeScores:
        """Empty where nothing is withheld, as the other histograms then give the pooled AUROC."""
        found = {}
        for arm in self.arms if self.min_patients else []:
            test = self._windows(self._rows(arm, "test"))
            rows = test[test.is_eligible & ~test.label]
            if scores := self._histogram(rows, rows.score, None, is_rounded=True):
                found[arm] = scores
        return found

    def test_aggregates(
        self, thresholds: SharedThresholds, negatives: Mapping[str, Histogram] = {}
    ) -> SiteAggregates:
        """An arm with no test row here is left out."""
        found = {}
        cohorts: dict[bytes, int] = {}
        bootstrap = lru_cache(maxsize=1)(self._bootstrap)
        for arm in self.arms:
            attributes = self._attributes(arm)
            rows = self._rows(arm, "test", *attributes)
            if rows.is_empty():
                continue
            test = self._windows(rows)
            evaluated = ArmAtSite(
                Tally(test, bootstrap(int(test.cluster.max()) + 1), self.min_patients),
                self._windows(self._rows(arm, "validation")),
                thresholds.get(arm, {}),
                self.plan,
                self.has_onsets,
            )
            views, risks = evaluated.views(rows, attributes), evaluated.risks
            eligible = test[test.is_eligible]
            labels = eligible.label.astype(np.float64)
            scores = self._histogram(eligible, eligible.score, labels, is_rounded=self.is_rounded)
            can_rank = scores and labels.any() and arm in negatives
            found[arm] = ArmAggregates(
                views=views,
                scores=scores,
                share_outscored=(
                    share_outscored(eligible.score[eligible.label], negatives[arm])
                    if can_rank
                    else None
                ),
                recalibrated_scores=(
                    None
                    if risks is None
                    else self._histogram(eligible, risks[test.is_eligible], labels, is_rounded=True)
                ),
                lead_hours=self._leads(evaluated.first_warnings, views[OVERALL]),
                cohort=cohorts.setdefault(_cohort_digest(rows), len(cohorts)),
                is_probability=evaluated.is_probability,
                is_leaky=bool(rows["is_leaky"].any()),
                min_patients=self.min_patients,
            )
        return found

    def _leads(self, warnings: Windows, overall: Summary) -> Histogram | None:
        detected = overall.totals.get("detected_stays")
        if detected and is_withheld(detected):
            return None
        return self._histogram(warnings, np.ceil(warnings.hours_to_onset), None, is_rounded=False)

    def _histogram(
        self, rows: Windows, scores: Floats, outcomes: Floats | None, *, is_rounded: bool
    ) -> Histogram | None:
        by_class = outcomes is not None
        outcomes = np.zeros_like(scores) if outcomes is None else outcomes
        if not self.min_patients or not len(scores):
            return Histogram.of(scores, outcomes, is_rounded=is_rounded)
        return merged_histogram(scores, outcomes, rows.person, self.min_patients, by_class=by_class)

    @cached_property
    def arms(self) -> list[str]:
        arms = self.predictions.select(pl.col("arm").unique(maintain_order=True))
        return arms.collect(engine="streaming")["arm"].to_list()

    def _attributes(self, arm: str) -> list[str]:
        """Controls and an arm's other models, such as `local@a`, are split by client alone."""
        is_minor = "@" in arm or arm in CONTROLS
        columns = self.predictions.collect_schema()
        return [name for name in ((CLIENT,) if is_minor else ATTRIBUTES) if name in columns]

    def _rows(self, arm: str, split: str, *attributes: str) -> pl.DataFrame:
        columns = self.predictions.collect_schema()
        absent = {name: value for name, value in _DEFAULTS.items() if name not in columns}
        return (
            self.predictions.filter(pl.col("arm") == arm, pl.col("split") == split)
            .with_columns(**absent)
            .select(*_COLUMNS, *attributes)
            .collect()
            .sort("stay_id", "predicted_at")
        )

    def _windows(self, rows: pl.DataFrame) -> Windows:
        return Windows.of(rows, self.plan.bootstrap_unit)

    def _bootstrap(self, clusters: int) -> ClusterBootstrap:
        return ClusterBootstrap(clusters, self.plan.bootstrap_draws, self.plan.bootstrap_seed)


def _cohort_digest(rows: pl.DataFrame) -> bytes:
    hashes = rows.select("person_id", "stay_id", "predicted_at", "is_eligible", "label").hash_rows()
    return hashlib.sha256(hashes.to_numpy().tobytes()).digest()
