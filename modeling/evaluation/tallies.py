"""Count what happened in a group of test windows, in the sample and in every bootstrap draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.evaluation.alerts import first_in_stay
from modeling.evaluation.bootstrap import ClusterBootstrap
from modeling.evaluation.estimates import Estimate
from modeling.evaluation.histogram import Booleans, Floats, Integers, sums
from modeling.evaluation.metrics import NO_ELIGIBLE_WINDOWS, Summary, no_lead_within
from modeling.evaluation.plan import (
    DECISION_THRESHOLD,
    DETECTION_WINDOWS_HOURS,
    LEAD_CAPS_HOURS,
    LEAD_QUANTILES,
)
from modeling.evaluation.utility import alarm_gain
from modeling.evaluation.windows import Windows
from modeling.evaluation.withholding import too_few

_SCARCE_DECIMALS = 3


@dataclass(frozen=True)
class Tally:
    windows: Windows
    bootstrap: ClusterBootstrap
    min_patients: int = 0
    """A figure that rests on fewer patients than this, but on some, is withheld."""

    def cohort(self) -> Summary:
        rows = self.windows
        counts = self._totals(
            windows=self._count(np.arange(len(rows.stay))),
            eligible_windows=self._count(rows.is_eligible),
            positive_windows=self._count(rows.is_eligible & rows.label),
        )
        positive = self._patients_of(rows.is_eligible & rows.label)
        sizes = {
            "patients": (self.patients, self.patients),
            "positive_patients": (positive, positive),
            "stays": (len(rows.stay_starts), self.patients),
        }
        given = {name: self._given(Estimate.exact(size), of) for name, (size, of) in sizes.items()}
        return counts | Summary(given, {})

    @property
    def patients(self) -> int:
        return self._patients_of(self.windows.stay_starts)

    def stays(self) -> Summary:
        """A stay is monitored from its first window until an hour after its last."""
        rows, starts = self.windows, self.windows.stay_starts
        is_septic = ~np.isnan(rows.hours_to_onset[starts])
        span_hours = np.maximum.reduceat(rows.hours, starts) - rows.hours[starts]
        return self._totals(
            patient_days=self._sum(starts, (span_hours + 1) / 24),
            septic_stays=self._count(starts[rows.is_detectable[starts]]),
            all_septic_stays=self._count(starts[is_septic]),
            non_septic_stays=self._count(starts[~is_septic]),
        )

    def discrimination(self, *, is_whole_site: bool) -> Summary:
        """With too few patients in a class, only a whole site gives its areas. It rounds them and
        gives no draw, since either would tell how few."""
        rows, eligible = self.windows, self.windows.is_eligible
        areas = self.bootstrap.areas(
            rows.cluster[eligible], rows.label[eligible], rows.score[eligible]
        )
        only_class = "positive" if rows.label[eligible].any() else "negative"
        reason = f"every eligible test window is {only_class}"
        draws = dict(zip(("auroc", "auprc"), areas, strict=True))
        patients = min(self._patients_of(eligible & one) for one in (rows.label, ~rows.label))
        if is_whole_site and patients < self.min_patients <= self._patients_of(eligible):
            patients = self.min_patients
            for values in areas:
                values[0], values[1:] = values[0].round(_SCARCE_DECIMALS), np.nan
        return self._statistics(draws, reason if eligible.any() else NO_ELIGIBLE_WINDOWS, patients)

    def probabilities(self) -> Summary:
        rows, eligible = self.windows, self.windows.is_eligible
        is_called = rows.score >= DECISION_THRESHOLD
        return self._totals(
            squared_error=self._squared_error(rows.score),
            expected_positives=self._sum(eligible, rows.score[eligible]),
            true_positives=self._count(eligible & is_called & rows.label),
            false_positives=self._count(eligible & is_called & ~rows.label),
            false_negatives=self._count(eligible & ~is_called & rows.label),
            true_negatives=self._count(eligible & ~is_called & ~rows.label),
        )

    def recalibration(self, risks: Floats) -> Summary:
        return self._totals(squared_error_recalibrated=self._squared_error(risks))

    def alerts(self, is_alert: Booleans) -> Summary:
        eligible_alerts = is_alert & self.windows.is_eligible
        return self._totals(
            alerts=self._count(is_alert),
            eligible_alerts=self._count(eligible_alerts),
            true_alerts=self._count(eligible_alerts & self.windows.label),
        )

    def detection(self, is_alert: Booleans) -> Summary:
        """Steps 2 to 6 of the sepsis paper's Algorithm 2, and detection in a bounded window."""
        rows, alerts = self.windows, np.flatnonzero(is_alert)
        warnings = self._warnings(alerts)
        firsts = first_in_stay(warnings, rows.stay)
        leads = rows.hours_to_onset[firsts]
        summary = self._totals(
            detected_stays=self._count(firsts),
            false_alert_stays=self._count_stays(alerts[np.isnan(rows.hours_to_onset[alerts])]),
            lead_hours=self._sum(firsts, leads),
            **{f"leads_{cap}h": self._count(firsts[leads <= cap]) for cap in LEAD_CAPS_HOURS},
            **{
                f"detected_{hours}h": self._count_stays(
                    warnings[rows.hours_to_onset[warnings] <= hours]
                )
                for hours in DETECTION_WINDOWS_HOURS
            },
        )
        for cap, shares in LEAD_QUANTILES.items():
            cluster = rows.cluster[firsts[leads <= cap]]
            draws = self.bootstrap.quantiles(cluster, leads[leads <= cap], list(shares.values()))
            summary |= self._statistics(
                dict(zip(shares, draws, strict=True)),
                no_lead_within(cap),
                self._patients_of(firsts[leads <= cap]),
            )
        return summary

    def first_warnings(self, is_alert: Booleans) -> Windows:
        """One row for each detected stay."""
        warnings = self._warnings(np.flatnonzero(is_alert))
        return self.windows[first_in_stay(warnings, self.windows.stay)]

    def utility(self, is_alert: Booleans) -> Summary:
        gain = alarm_gain(self.windows.hours_to_onset)
        return self._totals(
            utility_gained=self._sum(is_alert, gain[is_alert]),
            utility_possible=self._sum(gain > 0, gain[gain > 0]),
        )

    def _warnings(self, alerts: Integers) -> Integers:
        """The alerts that came before an onset."""
        rows = self.windows
        return alerts[rows.is_detectable[alerts] & (rows.hours_to_onset[alerts] > 0)]

    def _squared_error(self, risks: Floats) -> Floats:
        eligible = self.windows.is_eligible
        return self._sum(eligible, (risks[eligible] - self.windows.label[eligible]) ** 2)

    def _count_stays(self, rows: Integers) -> Floats:
        return self._count(first_in_stay(rows, self.windows.stay))

    def _count(self, rows: Booleans | Integers) -> Floats:
        counts = np.bincount(self.windows.cluster[rows], minlength=self.bootstrap.clusters)
        return counts.astype(np.float64)

    def _sum(self, rows: Booleans | Integers, values: NDArray[Any]) -> Floats:
        return sums(self.windows.cluster[rows], values, self.bootstrap.clusters)

    def _totals(self, **by_cluster: Floats) -> Summary:
        draws = self.bootstrap.totals(list(by_cluster.values()))
        totals = {
            name: self._given(Estimate(values), _distinct(self._persons[parts != 0]))
            for (name, parts), values in zip(by_cluster.items(), draws, strict=True)
        }
        return Summary(totals, {})

    def _statistics(self, draws: Mapping[str, Floats], reason: str, patients: int) -> Summary:
        found = {name: Estimate.of(values, reason) for name, values in draws.items()}
        return Summary({}, {name: self._given(one, patients) for name, one in found.items()})

    def _given(self, estimate: Estimate, patients: int) -> Estimate:
        is_few = 0 < patients < self.min_patients
        return Estimate.undefined(too_few(self.min_patients)) if is_few else estimate

    def _patients_of(self, rows: Booleans | Integers) -> int:
        return _distinct(self.windows.person[rows])

    @cached_property
    def _persons(self) -> Integers:
        """Of each cluster."""
        persons = np.zeros(self.bootstrap.clusters, np.intp)
        persons[self.windows.cluster] = self.windows.person
        return persons


def _distinct(persons: Integers) -> int:
    return int(np.count_nonzero(np.bincount(persons)))
