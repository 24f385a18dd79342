"""A site's side of the evaluation. Only what `SiteEvaluator`'s methods return leaves it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from modeling.arms import CONTROLS
from modeling.evaluation.aggregates import ArmAggregates, SiteAggregates
from modeling.evaluation.arm_at_site import ArmAtSite
from modeling.evaluation.bootstrap import ClusterBootstrap
from modeling.evaluation.histogram import Histogram
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.tallies import Tally
from modeling.evaluation.thresholds import SharedThresholds, ValidationScores
from modeling.evaluation.utility import alarm_gain
from modeling.evaluation.windows import ATTRIBUTES, CLIENT, Windows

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

    def validation_scores(self) -> ValidationScores:
        found = {}
        for arm in self._arms:
            rows = self._windows(self._rows(arm, "validation"))
            gain = alarm_gain(rows.hours_to_onset) * self.plan.challenge_utility
            for fold in np.unique(rows.fold):
                chosen = rows.fold == fold
                found[arm, int(fold)] = Histogram.of(
                    rows.score[chosen], gain[chosen], is_rounded=self.is_rounded
                )
        return found

    def test_aggregates(self, thresholds: SharedThresholds) -> SiteAggregates:
        """An arm with no test row here is left out."""
        found = {}
        cohorts: dict[bytes, int] = {}
        bootstrap = lru_cache(maxsize=1)(self._bootstrap)
        for arm in self._arms:
            attributes = self._attributes(arm)
            rows = self._rows(arm, "test", *attributes)
            if rows.is_empty():
                continue
            test = self._windows(rows)
            evaluated = ArmAtSite(
                Tally(test, bootstrap(int(test.cluster.max()) + 1)),
                self._windows(self._rows(arm, "validation")),
                thresholds.get(arm, {}),
                self.plan,
                self.has_onsets,
            )
            eligible, risks, leads = test.is_eligible, evaluated.risks, evaluated.lead_hours
            labels = test.label[eligible]
            found[arm] = ArmAggregates(
                views=evaluated.views(rows, attributes),
                scores=Histogram.of(test.score[eligible], labels, is_rounded=self.is_rounded),
                recalibrated_scores=(
                    None
                    if risks is None
                    else Histogram.of(risks[eligible], labels, is_rounded=True)
                ),
                lead_hours=Histogram.of(np.ceil(leads), np.zeros_like(leads)),
                cohort=cohorts.setdefault(_cohort_digest(rows), len(cohorts)),
                is_probability=evaluated.is_probability,
                is_leaky=bool(rows["is_leaky"].any()),
            )
        return found

    @cached_property
    def _arms(self) -> list[str]:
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
