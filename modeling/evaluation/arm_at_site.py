"""Evaluate one arm on one site's test rows, given the shared thresholds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from modeling.evaluation.aggregates import OVERALL, OWN_THRESHOLD, POLICY, View, sweep_view
from modeling.evaluation.alerts import alert_threshold, persistent, snoozed
from modeling.evaluation.calibration import are_probabilities, recalibrated
from modeling.evaluation.estimates import Estimate
from modeling.evaluation.histogram import Booleans, Floats, Histogram
from modeling.evaluation.metrics import Summary
from modeling.evaluation.plan import (
    MIN_SUBGROUP_PATIENTS,
    PERSISTENCE_WINDOWS,
    SNOOZE_HOURS,
    SWEEP_RATES,
    EvaluationPlan,
)
from modeling.evaluation.tallies import Tally
from modeling.evaluation.thresholds import Thresholds
from modeling.evaluation.windows import TIME_IN_UNIT, Windows, subgroups
from modeling.evaluation.withholding import (
    merged_histogram,
    too_few,
    without_lone_gaps,
    without_small_remainders,
)

_NO_THRESHOLD = "there are no validation rows to set a threshold on"
_NO_RECALIBRATION = "the site's validation rows lack a class, so cannot recalibrate"
_NOT_PROBABILITIES = "the scores are not probabilities"
_TOO_FEW = f"withheld, as the group has fewer than {MIN_SUBGROUP_PATIENTS} patients"


@dataclass(frozen=True)
class Cutoff:
    """A threshold for each fold. A row is judged by that of its own fold."""

    by_fold: Mapping[int, float]

    def alerts(self, windows: Windows) -> Booleans:
        levels = [self.by_fold.get(fold, np.inf) for fold in range(windows.fold.max(initial=0) + 1)]
        return windows.score >= np.array(levels)[windows.fold]

    @property
    def mean(self) -> Estimate:
        levels = list(self.by_fold.values())
        return (
            Estimate.exact(float(np.mean(levels))) if levels else Estimate.undefined(_NO_THRESHOLD)
        )


@dataclass(frozen=True)
class ArmAtSite:
    test: Tally
    validation: Windows
    thresholds: Mapping[int, Thresholds]
    plan: EvaluationPlan
    has_onsets: bool

    def views(self, rows: pl.DataFrame, attributes: Sequence[str]) -> dict[View, Summary]:
        """`rows` are the test rows, with the attributes that make subgroups."""
        found = {OVERALL: self._overall(), **dict(self._policies())}
        if floor := self.test.min_patients:
            found = {view: without_small_remainders(one, floor) for view, one in found.items()}
        for attribute in attributes:
            found |= {View(attribute, level): one for level, one in self._levels(rows, attribute)}
        return found

    def _levels(self, rows: pl.DataFrame, attribute: str) -> Iterator[tuple[str, Summary]]:
        groups = {
            level: replace(self.test, windows=self.test.windows[numbers])
            for level, numbers in subgroups(rows, attribute)
        }
        if len(groups) < 2:
            return
        floor, levels = self.test.min_patients, {}
        for level, group in groups.items():
            # A band of time holds parts of stays, of which detection makes no sense.
            summary = self._group(group, has_stays=attribute != TIME_IN_UNIT)
            is_small = group.patients < MIN_SUBGROUP_PATIENTS
            summary = summary.undefined(_TOO_FEW) if is_small else summary
            levels[level] = without_small_remainders(summary, floor) if floor else summary
        for level, summary in (without_lone_gaps(levels, floor) if floor else levels).items():
            # A level's name is the site's own text, and a rare one could point to a patient.
            if groups[level].patients >= floor:
                yield level, summary

    @cached_property
    def is_probability(self) -> bool:
        return all(are_probabilities(rows.score) for rows in (self.test.windows, self.validation))

    @cached_property
    def risks(self) -> Floats | None:
        """The test scores, recalibrated on this site's validation rows of the same fold."""
        test, known = self.test.windows, self.validation[self.validation.is_eligible]
        risks = np.empty_like(test.score)
        for fold in self._folds:
            scores, labels = known.score[known.fold == fold], known.label[known.fold == fold]
            if labels.all() or not labels.any():
                return None
            is_in_fold = test.fold == fold
            risks[is_in_fold] = recalibrated(test.score[is_in_fold], Histogram.of(scores, labels))
        return risks

    @property
    def first_warnings(self) -> Windows:
        is_alert = self._cutoff(self.plan.alert_rate).alerts(self.test.windows)
        return self.test.first_warnings(is_alert)

    @cached_property
    def _folds(self) -> list[int]:
        return [int(fold) for fold in np.flatnonzero(np.bincount(self.test.windows.fold))]

    @cached_property
    def _denominators(self) -> Summary:
        return self.test.cohort() | self.test.stays() if self.has_onsets else self.test.cohort()

    def _overall(self) -> Summary:
        summary = self._group(self.test, has_stays=True)
        if self.risks is None:
            summary |= self.test.recalibration(self.test.windows.score).undefined(_NO_RECALIBRATION)
        else:
            summary |= self.test.recalibration(self.risks)
        summary |= self._threshold(self._cutoff(self.plan.alert_rate))
        if self.plan.challenge_utility:
            cutoff = Cutoff({fold: levels.for_utility for fold, levels in self.thresholds.items()})
            utility = self.test.utility(cutoff.alerts(self.test.windows))
            summary |= self._if_set(
                cutoff, utility | Summary({}, {"utility_threshold": cutoff.mean})
            )
        return summary

    def _group(self, group: Tally, *, has_stays: bool) -> Summary:
        has_stays &= self.has_onsets
        cutoff, probabilities = self._cutoff(self.plan.alert_rate), group.probabilities()
        summary = (
            group.discrimination(is_whole_site=group is self.test)
            | group.cohort()
            | (
                probabilities
                if self.is_probability
                else probabilities.undefined(_NOT_PROBABILITIES)
            )
            | self._alerting(group, cutoff, cutoff.alerts(group.windows), has_stays=has_stays)
        )
        return summary | group.stays() if has_stays else summary

    def _policies(self) -> Iterator[tuple[View, Summary]]:
        if not self.has_onsets:
            return
        rows, shared = self.test.windows, self._cutoff(self.plan.alert_rate)
        cutoffs = {sweep_view(rate): self._cutoff(rate) for rate in SWEEP_RATES}
        cutoffs[OWN_THRESHOLD] = self._own_cutoff()
        for view, cutoff in cutoffs.items():
            yield view, self._policy(cutoff, cutoff.alerts(rows)) | self._threshold(cutoff)
        is_alert = shared.alerts(rows)
        for windows in PERSISTENCE_WINDOWS:
            held = persistent(is_alert, rows.stay, windows)
            yield View(POLICY, f"{windows} windows in a row"), self._policy(shared, held)
        for hours in SNOOZE_HOURS:
            heard = snoozed(is_alert, rows.stay, rows.hours, hours)
            yield View(POLICY, f"snooze for {hours} h"), self._policy(shared, heard)

    def _policy(self, cutoff: Cutoff, is_alert: Booleans) -> Summary:
        return self._denominators | self._alerting(self.test, cutoff, is_alert, has_stays=True)

    def _alerting(
        self, group: Tally, cutoff: Cutoff, is_alert: Booleans, *, has_stays: bool
    ) -> Summary:
        summary = group.alerts(is_alert)
        return self._if_set(cutoff, summary | group.detection(is_alert) if has_stays else summary)

    def _threshold(self, cutoff: Cutoff) -> Summary:
        is_alert = cutoff.alerts(self.validation)
        rate = (
            Estimate.exact(float(is_alert.mean()))
            if len(is_alert)
            else Estimate.undefined("the site has no validation rows")
        )
        if 0 < len(np.unique(self.validation.person[is_alert])) < self.test.min_patients:
            rate = Estimate.undefined(too_few(self.test.min_patients))
        return Summary({}, {"threshold": cutoff.mean, "validation_alert_rate": rate})

    def _if_set(self, cutoff: Cutoff, summary: Summary) -> Summary:
        is_set = all(fold in cutoff.by_fold for fold in self._folds)
        return summary if is_set else summary.undefined(_NO_THRESHOLD)

    def _cutoff(self, alert_rate: float) -> Cutoff:
        return Cutoff({fold: t.by_alert_rate[alert_rate] for fold, t in self.thresholds.items()})

    def _own_cutoff(self) -> Cutoff:
        levels = {}
        for fold in np.unique(self.validation.fold):
            rows = self.validation[self.validation.fold == fold]
            outcomes, floor = np.zeros_like(rows.score), self.test.min_patients
            if scores := (
                merged_histogram(rows.score, outcomes, rows.person, floor, by_class=False)
                if floor
                else Histogram.of(rows.score, outcomes)
            ):
                levels[int(fold)] = alert_threshold(scores, self.plan.alert_rate)
        return Cutoff(levels)
