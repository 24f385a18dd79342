"""The thresholds that all sites share, from their summed validation histograms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from modeling.evaluation.alerts import alert_threshold
from modeling.evaluation.histogram import Histogram
from modeling.evaluation.plan import SWEEP_RATES, EvaluationPlan
from modeling.evaluation.utility import best_threshold

ValidationScores = Mapping[tuple[str, int], Histogram]
"""By arm and fold. Each score's outcome is its alarm's utility, or 0 if that is not wanted."""


@dataclass(frozen=True)
class Thresholds:
    by_alert_rate: Mapping[float, float]
    for_utility: float


SharedThresholds = Mapping[str, Mapping[int, Thresholds]]
"""By arm, then fold. A study without folds has the one fold 0."""


def shared_thresholds(sites: Sequence[ValidationScores], plan: EvaluationPlan) -> SharedThresholds:
    found: dict[str, dict[int, Thresholds]] = {}
    for arm, fold in sorted({key for site in sites for key in site}):
        scores = Histogram.sum(site[arm, fold] for site in sites if (arm, fold) in site)
        found.setdefault(arm, {})[fold] = Thresholds(
            {rate: alert_threshold(scores, rate) for rate in {plan.alert_rate, *SWEEP_RATES}},
            best_threshold(scores),
        )
    return found
