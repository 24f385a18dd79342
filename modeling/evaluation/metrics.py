"""The metrics that are ratios of totals. Totals add up across sites, so these pool exactly."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from modeling.evaluation.estimates import Estimate, ratio, total
from modeling.evaluation.plan import DETECTION_WINDOWS_HOURS, LEAD_CAPS_HOURS

NO_ELIGIBLE_WINDOWS = "there is no eligible test window"
_NO_DETECTION = "no septic stay had an alert before onset"
_NO_POSITIVES = "no eligible test window is positive"
_NO_SEPTIC_STAYS = "no septic test stay has an eligible window"
_NO_WINDOWS = "there is no test window"

COUNTS = (
    "patients",
    "positive_patients",
    "stays",
    "windows",
    "eligible_windows",
    "positive_windows",
    "septic_stays",
    "detected_stays",
    "alerts",
    "true_positives",
    "false_positives",
    "false_negatives",
    "true_negatives",
)

# Metric: numerator, denominator, and why it is undefined when that is 0.
RATIOS = {
    "prevalence": ("positive_windows", "eligible_windows", NO_ELIGIBLE_WINDOWS),
    "brier": ("squared_error", "eligible_windows", NO_ELIGIBLE_WINDOWS),
    "brier_recalibrated": ("squared_error_recalibrated", "eligible_windows", NO_ELIGIBLE_WINDOWS),
    "observed_expected_ratio": ("positive_windows", "expected_positives", "every score is 0"),
    "precision": ("true_positives", "true_positives + false_positives", "no score reaches 0.5"),
    "recall": ("true_positives", "positive_windows", _NO_POSITIVES),
    "specificity": (
        "true_negatives",
        "true_negatives + false_positives",
        "no eligible test window is negative",
    ),
    "f1": (
        "true_positives + true_positives",
        "true_positives + false_positives + positive_windows",
        _NO_POSITIVES,
    ),
    "alert_rate": ("alerts", "windows", _NO_WINDOWS),
    "alert_precision": ("true_alerts", "eligible_alerts", "no eligible window alerted"),
    "alert_recall": ("true_alerts", "positive_windows", _NO_POSITIVES),
    "alerts_per_patient_day": ("alerts", "patient_days", _NO_WINDOWS),
    "alerts_per_detected_case": ("alerts", "detected_stays", _NO_DETECTION),
    "detection_rate": ("detected_stays", "septic_stays", _NO_SEPTIC_STAYS),
    "detection_rate_all_septic": ("detected_stays", "all_septic_stays", "no test stay is septic"),
    **{
        f"detection_within_{hours}h": (f"detected_{hours}h", "septic_stays", _NO_SEPTIC_STAYS)
        for hours in DETECTION_WINDOWS_HOURS
    },
    "false_alert_stay_rate": ("false_alert_stays", "non_septic_stays", "every stay is septic"),
    "mean_lead_hours": ("lead_hours", "detected_stays", _NO_DETECTION),
    **{
        f"lead_within_{hours}h": (f"leads_{hours}h", "detected_stays", _NO_DETECTION)
        for hours in LEAD_CAPS_HOURS
    },
    "utility": ("utility_gained", "utility_possible", "no test stay is septic"),
}


def no_lead_within(cap_hours: float) -> str:
    return _NO_DETECTION if math.isinf(cap_hours) else f"no lead was {cap_hours:g} h or less"


@dataclass(frozen=True)
class Summary:
    """What a site tells of one arm on one group of rows."""

    totals: Mapping[str, Estimate]
    statistics: Mapping[str, Estimate]
    """Metrics that do not add up across sites, such as AUROC and medians."""

    @classmethod
    def pooled(cls, summaries: Sequence[Self]) -> Self:
        names = [name for name in summaries[0].totals if all(name in s.totals for s in summaries)]
        return cls({name: total([s.totals[name] for s in summaries]) for name in names}, {})

    def __or__(self, other: Self) -> Self:
        return type(self)({**self.totals, **other.totals}, {**self.statistics, **other.statistics})

    def undefined(self, reason: str) -> Self:
        """The same figures, none of them given."""
        gap = Estimate.undefined(reason)
        return type(self)(dict.fromkeys(self.totals, gap), dict.fromkeys(self.statistics, gap))

    def metrics(self) -> dict[str, Estimate]:
        """The statistics, and every ratio and count that the totals allow."""
        found = dict(self.statistics)
        for name, (numerator, denominator, reason) in RATIOS.items():
            above, below = self._sum(numerator), self._sum(denominator)
            if above and below:
                found[name] = ratio(above, below, reason)
        for name in COUNTS:
            if count := self.totals.get(name):
                found[name] = Estimate(count.draws[:1], count.reason)
        return found

    def _sum(self, terms: str) -> Estimate | None:
        names = terms.split(" + ")
        is_known = all(name in self.totals for name in names)
        return total([self.totals[name] for name in names]) if is_known else None
