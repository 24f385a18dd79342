"""Evaluate scores that any model made."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dbt_project.settings import validated
from flows.outcome import RESULT_FILES, Outcome, write_results
from flows.results_folder import results_folder
from icufed.errors import InputError, unknown_name
from icufed.site import MANIFEST, Setting, Site
from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.plan import DEFAULT_ALERT_RATE, EvaluationPlan
from modeling.evaluation.score_file import read_scores
from modeling.report.subject import Subject

_SETTINGS = ("date_order", "decimal_mark", "encoding")


@dataclass(frozen=True)
class _ScoredElsewhere(Subject):
    """There is no study to say which sites are simulated."""

    simulated: tuple[str, ...]

    @property
    def synthetic_sites(self) -> list[str]:
        return list(self.simulated)


def evaluate_file(
    predictions: Path,
    out: Path,
    alert_rate: float = DEFAULT_ALERT_RATE,
    settings: Mapping[str, Setting] = {},
) -> Outcome:
    for name in settings:
        if name not in _SETTINGS:
            raise unknown_name("setting", name, _SETTINGS)
    if not 0 < alert_rate < 1:
        raise InputError(f"The alert rate {alert_rate:g} must be between 0 and 1: 0.05 is 5%.")
    plan = EvaluationPlan(alert_rate=alert_rate)
    sites = read_scores(predictions, validated("csv", settings))
    # Positives without any onset are of an outcome that has no time, such as weaning.
    has_onsets = any(rows["onset_at"].count() for rows in sites.values()) or not any(
        rows["label"].sum() for rows in sites.values()
    )
    evaluators = {
        site: SiteEvaluator(rows.lazy(), plan, has_onsets, is_rounded=False)
        for site, rows in sites.items()
    }
    folder = predictions.parent
    is_of_synthetic_site = (folder / MANIFEST).exists() and Site.open(folder).is_synthetic
    simulated = tuple(
        site for site, rows in sites.items() if is_of_synthetic_site or rows["is_synthetic"].any()
    )
    with results_folder(out, "evaluate", RESULT_FILES) as results:
        subject = _ScoredElsewhere(evaluate(evaluators, plan), None, simulated)
        outcome = write_results(subject, f"Evaluation of {predictions.name}", results.draft, out)
        results.retire_earlier_run()
        results.publish({"predictions": str(predictions), "evaluation": plan.model_dump()})
    return outcome
