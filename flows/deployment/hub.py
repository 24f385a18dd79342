"""`icufed hub`: run a study on sites whose rows this machine never sees."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dbt_project.settings import validated
from expectations import summary
from expectations.across_sites import compare_sites
from flows import steps
from flows.deployment.address import checked_address
from flows.deployment.checkpoint import Checkpoint
from flows.deployment.federation import Federation
from flows.deployment.fleet import Fleet
from flows.deployment.hub_training import HubTraining
from flows.deployment.keys import read_registered
from flows.deployment.link import Away, Link
from flows.deployment.records import Description, EvaluationOrder, Step, require_deployable
from flows.outcome import Outcome
from flows.results_folder import ResultsFolder, results_folder
from flows.study import StudyPlan
from flows.terminal import Progress
from icufed.errors import CheckError, InputError
from icufed.site import Site
from modeling.arm_training import ArmTraining
from modeling.arms import TrainingPlan
from modeling.evaluation.across_sites import combine
from modeling.evaluation.aggregates import SiteAggregates
from modeling.evaluation.pooled_auroc import NegativeScores, all_negatives
from modeling.evaluation.results import Evaluation
from modeling.evaluation.thresholds import ValidationScores, shared_thresholds
from modeling.fitting import SHARED
from modeling.training import require_free_names

CHECKPOINT = ".icufed-checkpoint"


def run_hub(study: StudyPlan, out: Path, keys: Path, listen: str, progress: Progress) -> Outcome:
    require_deployable(study)
    for name in (name for name, arm in study.arms.items() if arm.training == "pooled"):
        raise InputError(
            f"Arm '{name}': pooled training needs every site's rows on one machine, and a hub "
            "gets none. Remove the arm."
        )
    with (
        results_folder(out, "hub", steps.result_paths(study)) as results,
        listening(study, keys, listen, progress) as (link, _),
    ):
        return federate(study, link, results, progress)


@contextmanager
def listening(
    study: StudyPlan,
    keys: Path,
    address: str,
    progress: Progress,
    watch: Callable[[], None] = lambda: None,
) -> Iterator[tuple[Link, str]]:
    """Yields the link to the study's sites, and the address, with its port if that was 0."""
    require_free_names(study.sites)
    # A registered node that this study leaves out may connect, and waits for the next.
    registered = dict.fromkeys([*study.sites, *(file.stem for file in sorted(keys.glob("*.pub")))])
    fleet = Fleet(read_registered(keys, registered), progress)
    server = fleet.serve(checked_address(address), keys)
    try:
        progress(f"Listening on {server.bound_address} for {', '.join(study.sites)}")
        link = Link(fleet, study.federation.wait_seconds, progress, watch)
        link.keep(study.sites)
        yield link, server.bound_address
    finally:
        server.stop(grace=None).wait()


def federate(
    study: StudyPlan,
    link: Link,
    results: ResultsFolder,
    progress: Progress,
    pooled: Mapping[str, ArmTraining] = {},
) -> Outcome:
    """A study that loses a site starts again without it, so that its models are those of the
    sites that the report names."""
    checkpoint = Checkpoint(results.folder / CHECKPOINT)
    while True:
        try:
            outcome = _conduct(
                study, Federation(link, checkpoint, progress), results, progress, pooled
            )
        except Away as away:
            if len(link.names) <= (study.federation.min_sites or len(study.sites)):
                raise
            progress(f"Site {away.site} stayed away. Starting again without it")
            link.keep(set(link.names.values()) - {away.site})
            # A private arm's rounds now differ, so its nodes must charge them as a new run.
            checkpoint.run_id += f" without {away.site}"
        else:
            checkpoint.remove()
            return outcome


def _conduct(
    study: StudyPlan,
    federation: Federation,
    results: ResultsFolder,
    progress: Progress,
    pooled: Mapping[str, ArmTraining],
) -> Outcome:
    # The rest of a study file, its paths above all, is not for the nodes.
    plan = TrainingPlan(**{name: getattr(study, name) for name in TrainingPlan.model_fields})
    names = [name for name in study.sites if name in federation.sites]
    answers = federation.call(Step.DESCRIBE, dict.fromkeys(names, plan), Description)
    described: dict[str, Description] = {name: answers[name] for name in names}
    sites = {name: _stand_in(study, name, one, results.draft) for name, one in described.items()}
    is_mix_allowed = study.allow_mixed_sepsis_definitions
    checks = compare_sites(sites, study.task, allow_mixed_definitions=is_mix_allowed)
    federation.fingerprints = {name: site.fingerprint for name, site in sites.items()}

    inputs = tuple(described[names[0]].summary.tasks[study.task].inputs)
    models = results.draft / steps.MODELS
    training = HubTraining(plan, sites, inputs, federation, progress).run(models, pooled)
    progress("Evaluating")
    evaluation = _evaluate(study, names, federation)
    found = evaluation.thresholds
    of_shared = {arm: found.get(f"{arm}@{SHARED}", found.get(arm, {})) for arm in study.arms}
    steps.record_thresholds(models, of_shared, study.evaluation.alert_rate)

    progress("Writing the report")
    results.retire_earlier_run(keeping=steps.prediction_paths(study))
    facts = {name: one.facts for name, one in described.items()}
    return steps.report(study, sites, facts, checks, training, evaluation, results)


def _stand_in(study: StudyPlan, name: str, described: Description, draft: Path) -> Site:
    """A site folder that holds only what the site may share, for the checks across sites."""
    if described.name != name:
        raise InputError(
            f"The key {name}.pub belongs to a node that calls its site {described.name!r}. Give "
            "both key files the site's name in the study."
        )
    site = Site(draft / "described" / name, tasks=[study.task], **dict(described.built))
    chosen = study.chosen_settings(name)
    wanted = validated(site.source, chosen)
    for key in (key for key in chosen if site.settings.get(key) != wanted[key]):
        raise CheckError(
            f"Site '{name}' was built with {key}={site.settings.get(key)}, and the study asks for "
            f"{wanted[key]}. Build it again with `--set {key}={wanted[key]}`."
        )
    site.folder.mkdir(parents=True, exist_ok=True)
    (site.folder / summary.FILE).write_text(described.summary.model_dump_json(), encoding="utf-8")
    return site


def _evaluate(study: StudyPlan, names: list[str], federation: Federation) -> Evaluation:
    order = EvaluationOrder(study.task, study.evaluation, {}, {})
    scores = federation.call(Step.VALIDATE, dict.fromkeys(names, order), ValidationScores)
    thresholds = shared_thresholds(list(scores.values()), study.evaluation)
    binned = federation.call(Step.BIN_NEGATIVES, dict.fromkeys(names, order), NegativeScores)
    negatives = all_negatives(list(binned.values()))
    order = EvaluationOrder(study.task, study.evaluation, thresholds, negatives)
    sent = federation.call(Step.EVALUATE, dict.fromkeys(names, order), SiteAggregates)
    return combine({name: sent[name] for name in names}, thresholds, study.evaluation)
