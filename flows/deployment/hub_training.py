"""The hub's side of training: federated arms round by round, then every site scores itself."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flows.deployment.federation import Federation
from flows.deployment.records import ArmFold, ArmReport, ScoreOrder, SentModel, Step
from flows.steps import Sites
from flows.terminal import Progress
from icufed.errors import InputError
from modeling.arm_training import ArmTraining, with_fold
from modeling.arms import CONTROLS, TrainingPlan
from modeling.federation.apps import run_job
from modeling.federation.messages import Request
from modeling.federation.packing import pack
from modeling.fitting import Trained, Trainer
from modeling.inputs import ICULOS
from modeling.jobs import Job, Recipe
from modeling.learning import Predictor
from modeling.reading import Reader
from modeling.saved import TrainingSite, save_arm
from modeling.selection import Selection
from modeling.site_predictions import Run
from modeling.summary import TrainingSummary

_UNMASKED = "With fewer than three sites, sums were not masked: the hub saw each site's own."
_MASKED = "Sums were masked (SecAgg+). The hub saw totals, and replies that a method needs singly."
_LOCAL = "Each model stayed at its site, so none is scored at another."


@dataclass
class HubTraining:
    plan: TrainingPlan
    sites: Sites
    """As their nodes described them. No file of theirs is here."""
    inputs: tuple[str, ...]
    federation: Federation
    progress: Progress
    _hour_counts: dict[ArmFold, NDArray[np.float64]] = field(default_factory=dict)

    def run(self, models_folder: Path, pooled: Mapping[str, ArmTraining]) -> TrainingSummary:
        """`pooled` are arms that were trained already, by whoever holds every site."""
        arms = [
            pooled.get(name) or ArmTraining(name, arm, self.sites, self.plan)
            for name, arm in self.plan.all_arms.items()
        ]
        for index in range(self.plan.folds or 1):
            for arm in arms:
                if arm.arm.model == CONTROLS["control_hours"]:
                    self._count_hours(arm, arm.selections[index])
                elif not arm.arm.is_baseline and Recipe.of(arm.arm).is_federated:
                    self._train(arm, arm.selections[index])
        self.progress("Each site trains its own models and scores itself")
        orders = {site: self._order(site, arms) for site in self.sites}
        reports = self.federation.call(Step.SCORE, orders, dict[ArmFold, ArmReport])
        for arm in arms:
            if not arm.arm.is_baseline and arm.name not in pooled:
                self._sum_up(arm, reports)
            if arm.runs and arm.summary.is_saved:
                shared = replace(_trained(arm.runs[0]), own={})
                save_arm(models_folder / arm.name, shared, arm.clients, self.sites)
        return TrainingSummary({arm.name: arm.summary for arm in arms})

    def _count_hours(self, arm: ArmTraining, selection: Selection) -> None:
        self.federation.begin(arm.name)
        total = self.federation.total(Request(Step.COUNT_HOURS, pack(selection)))
        self._hour_counts[arm.name, selection.fold_index] = total["counts"]

    def _train(self, arm: ArmTraining, selection: Selection) -> None:
        federation, fold, started = self.federation, selection.fold, time.monotonic()
        of_folds = f", fold {fold.index + 1} of {fold.count}" if fold else ""
        self.progress(f"Training {arm.name}{of_folds}")
        federation.begin(arm.name)
        try:
            trained = Trainer(Reader(), "cpu", self.plan.tuning_trials).coordinated(
                self._job(arm, selection),
                lambda job: run_job(federation.link, job, lambda grid: federation),
            )
        except InputError as error:
            raise InputError(f"Arm '{arm.name}': {error}") from error
        trained.round_trips, trained.bytes_sent = federation.round_trips, federation.bytes_sent
        arm.summary = with_fold(arm.summary, trained, time.monotonic() - started, "cpu")
        arm.runs.append(Run(arm.name, selection, arm.clients, trained))

    def _job(self, arm: ArmTraining, selection: Selection) -> Job:
        return arm.job(selection, (*self.inputs, ICULOS) if selection.leaks.iculos else self.inputs)

    def _order(self, site: str, arms: list[ArmTraining]) -> ScoreOrder:
        models = {}
        for run in (run for arm in arms for run in arm.runs):
            trained = _trained(run)
            assert trained.shared is not None
            own = _dumped(trained.own[site]) if site in trained.own else None
            sent = SentModel(trained.fits[-1], _dumped(trained.shared), own)
            models[run.arm, run.selection.fold_index] = sent
        built = {
            name: TrainingSite.model_validate(one, from_attributes=True)
            for name, one in self.sites.items()
        }
        return ScoreOrder(self.plan, built, models, self._hour_counts)

    def _sum_up(self, arm: ArmTraining, sites: Mapping[str, Mapping[ArmFold, ArmReport]]) -> None:
        folds = [
            [reports[arm.name, selection.fold_index] for reports in sites.values()]
            for selection in arm.selections
        ]
        note = _MASKED if self.federation.is_masked else _UNMASKED
        if not arm.runs:
            note = _LOCAL
            for selection, reports in zip(arm.selections, folds, strict=True):
                trained = Trained(self._job(arm, selection))
                trained.fits = [fit for report in reports for fit in report.fits]
                trained.notes = [note for report in reports for note in report.notes]
                seconds = sum(report.seconds for report in reports)
                arm.summary = with_fold(arm.summary, trained, seconds, "cpu")
        arm.summary = replace(
            arm.summary,
            device=", ".join(sorted({report.device for report in folds[0]})),
            importance=_mean_importance(folds[0]),
            notes=[*arm.summary.notes, note],
        )


def _mean_importance(reports: list[ArmReport]) -> dict[str, float]:
    given = [report for report in reports if report.importance]
    weights = [report.validation_patients for report in given]
    means = {
        name: float(np.average([report.importance[name] for report in given], weights=weights))
        for name in (given[0].importance if given else ())
    }
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def _trained(run: Run) -> Trained:
    assert isinstance(run.scorer, Trained)
    return run.scorer


def _dumped(predictor: Predictor) -> NDArray[np.uint8]:
    return np.frombuffer(predictor.dump(), np.uint8)
