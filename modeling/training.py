"""Train every arm of a study, score each site, and save the models."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path

from icufed.errors import InputError
from icufed.site import Site
from modeling.arm_training import ArmTraining
from modeling.arms import TrainingPlan
from modeling.devices import resolve_device
from modeling.fitting import SHARED, Trained
from modeling.reading import Reader, input_names, read_windows
from modeling.saved import remove_arm, save_arm
from modeling.selection import Selection
from modeling.site_predictions import write_predictions
from modeling.summary import TrainingSummary


def train_study(
    sites: Mapping[str, Site],
    plan: TrainingPlan,
    models_folder: Path,
    progress: Callable[[str], None] = lambda message: None,
) -> TrainingSummary:
    """Write each site's predictions, and `models_folder/<arm>/` for each honest, trained arm.

    docs/training.md lists the columns. With folds, the model that is saved is that of fold 0. After
    evaluation, give each arm's alert threshold to `modeling.saved.record_threshold`.
    """
    _require_fit_to_train(sites, plan.task)
    device = resolve_device(plan.device)
    arms = [ArmTraining(name, arm, sites, plan) for name, arm in plan.all_arms.items()]
    windows = {name: read_windows(site.features(plan.task)) for name, site in sites.items()}
    # Baselines go first, since they take no time and may refuse a site.
    for arm in arms:
        if arm.arm.is_baseline:
            arm.run_baseline(windows)
    _train([arm for arm in arms if not arm.arm.is_baseline], device, progress)

    for name, site in sites.items():
        progress(f"Scoring site {name}")
        write_predictions(site, windows[name], [run for arm in arms for run in arm.runs])
    for arm in arms:
        first = arm.runs[0].scorer
        if isinstance(first, Trained) and arm.summary.is_saved:
            save_arm(models_folder / arm.name, first, arm.clients, sites)
        else:
            remove_arm(models_folder / arm.name)
    return TrainingSummary({arm.name: arm.summary for arm in arms})


def _train(arms: Sequence[ArmTraining], device: str, progress: Callable[[str], None]) -> None:
    """Arms that use the same rows train one after another, so that those are read once."""
    users: dict[tuple[Selection, bool], list[ArmTraining]] = defaultdict(list)
    for arm in arms:
        for selection in arm.selections:
            users[selection, bool(arm.arm.privacy)].append(arm)
    reader = Reader()
    for (selection, _), group in users.items():
        fold = (
            f", fold {selection.fold.index + 1} of {selection.fold.count}" if selection.fold else ""
        )
        for arm in group:
            progress(f"Training {arm.name}{fold}")
            arm.train(selection, reader, device)


def require_free_names(sites: Container[str]) -> None:
    if SHARED in sites:
        raise InputError(f"'{SHARED}' names the model that sites share. Rename that site.")


def _require_fit_to_train(sites: Mapping[str, Site], task: str) -> None:
    require_free_names(sites)
    (first, expected), *others = [
        (name, input_names(site.features(task))) for name, site in sites.items()
    ]
    for name, inputs in others:
        if inputs != expected:
            raise InputError(
                f"Sites '{first}' and '{name}' have different inputs. Build both with the same "
                "settings and the same version of icufed."
            )
