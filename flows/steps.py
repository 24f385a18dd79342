"""The steps of a study, as plain functions."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import polars as pl

from expectations.across_sites import compare_sites
from expectations.gate import require_passed
from expectations.results import Result
from expectations.side_by_side import sections_across_sites
from flows.build import build_site
from flows.outcome import RESULT_FILES, Outcome, write_results
from flows.results_folder import ResultsFolder
from flows.site_facts import check_outcomes, site_facts
from flows.study import Study, StudyPlan
from flows.terminal import Progress
from icufed.site import Site
from modeling.evaluation.across_sites import evaluate as evaluate_sites
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.results import Evaluation
from modeling.evaluation.thresholds import SharedThresholds
from modeling.report.facts import SiteFacts, StudyFacts
from modeling.report.subject import Subject
from modeling.saved import LIBRARIES, record_threshold
from modeling.summary import TrainingSummary
from modeling.training import train_study

Sites = Mapping[str, Site]

_SITES = "sites"
MODELS = "models"


def result_paths(study: StudyPlan) -> list[str]:
    return [*(f"{MODELS}/{arm}" for arm in study.arms), *RESULT_FILES]


def prediction_paths(study: StudyPlan) -> list[str]:
    return [f"{_SITES}/{site}/predictions.parquet" for site in study.sites]


def site_folder(out: Path, name: str) -> Path:
    return out / _SITES / name


def build(study: Study, name: str, out: Path, progress: Progress) -> Site:
    site = study.sites[name]
    return build_site(
        site.source,
        site.input,
        site_folder(out, name),
        [study.task],
        study.build_settings(name),
        lambda message: progress(f"Site {name}: {message}"),
    )


def identity(study: StudyPlan, sites: Sites) -> dict[str, object]:
    """All that a run's results depend on."""
    return {
        "study": study.model_dump(mode="json"),
        "site_fingerprints": {name: site.fingerprint for name, site in sites.items()},
    }


def check(study: Study, sites: Sites) -> list[Result]:
    """Refuse a site that is unfit for training, and return the checks across sites."""
    for site in sites.values():
        require_passed(site, study.task)
    is_mix_allowed = study.allow_mixed_sepsis_definitions
    return compare_sites(sites, study.task, allow_mixed_definitions=is_mix_allowed)


def train(
    study: Study, sites: Sites, results: ResultsFolder, progress: Progress
) -> TrainingSummary:
    training = train_study(sites, study, results.draft / MODELS, progress)
    # The earlier results stood until now, when their predictions have been replaced.
    results.retire_earlier_run(keeping=prediction_paths(study))
    return training


def evaluate(study: Study, sites: Sites, results: ResultsFolder) -> Evaluation:
    plan = study.evaluation
    evaluators = {
        name: SiteEvaluator(
            pl.scan_parquet(site.predictions, glob=False),
            plan,
            has_onsets=study.is_sepsis,
            is_rounded=len(sites) > 1,
        )
        for name, site in sites.items()
    }
    evaluation = evaluate_sites(evaluators, plan)
    record_thresholds(results.draft / MODELS, evaluation.thresholds, plan.alert_rate)
    return evaluation


def record_thresholds(models: Path, thresholds: SharedThresholds, alert_rate: float) -> None:
    for arm, by_fold in thresholds.items():
        if 0 in by_fold:  # the fold whose model is saved
            record_threshold(models, arm, by_fold[0].by_alert_rate[alert_rate], alert_rate)


def describe(study: Study, sites: Sites) -> dict[str, SiteFacts]:
    return {name: site_facts(site, study) for name, site in sites.items()}


def report(
    study: StudyPlan,
    sites: Sites,
    described: Mapping[str, SiteFacts],
    across_sites: Sequence[Result],
    training: TrainingSummary,
    evaluation: Evaluation,
    results: ResultsFolder,
) -> Outcome:
    versions = {name: number for site in sites.values() for name, number in site.versions.items()}
    versions |= {name: version(name) for name in (*LIBRARIES, "numpy", "prefect")}
    facts = StudyFacts(
        study,
        training,
        described,
        versions,
        check_outcomes(across_sites, study.task),
        sections_across_sites(sites, study.task),
        [name for name in study.sites if name not in sites],
    )
    outcome = write_results(Subject(evaluation, facts), study.title, results.draft, results.folder)
    results.publish(
        {
            **identity(study, sites),
            "is_synthetic": bool(facts.synthetic_sites),
            "leaky_arms": sorted(evaluation.leaky_arms),
            "versions": versions,
        }
    )
    return outcome
