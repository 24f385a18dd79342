"""A node finishes every arm: it adapts the shared models, trains its local ones, and scores."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from expectations.disclosure import rounded_count
from flows.deployment.records import ArmFold, ArmReport, ScoreOrder, SentModel
from flows.steps import MODELS
from icufed.site import Site
from modeling.arm_training import ArmTraining
from modeling.baselines import rate_by_hour
from modeling.federation.method import Node
from modeling.fitting import Trained, Trainer
from modeling.importance import importance
from modeling.jobs import Job
from modeling.reading import Reader, input_names, read_windows
from modeling.rows import Dataset, Rows
from modeling.saved import remove_arm, save_arm
from modeling.selection import Selection
from modeling.site_predictions import Run, write_predictions


@dataclass(frozen=True)
class SiteScoring:
    name: str
    site: Site
    order: ScoreOrder
    reader: Reader
    device: str
    min_patients: int
    reports: dict[ArmFold, ArmReport] = field(default_factory=dict)

    def run(self) -> dict[ArmFold, ArmReport]:
        """Predictions and models are written in the site's folder, and stay there."""
        plan, here = self.order.plan, {self.name: self.site}
        windows = read_windows(self.site.features(plan.task))
        arms = [ArmTraining(name, arm, here, plan) for name, arm in plan.all_arms.items()]
        # Fold by fold, since the reader keeps one fold's rows.
        for index in range(plan.folds or 1):
            for arm in arms:
                selection = arm.selections[index]
                if not arm.arm.is_baseline:
                    trained = self._trained(arm, selection)
                    arm.runs.append(Run(arm.name, selection, arm.clients, trained))
                elif (key := (arm.name, selection.fold_index)) in self.order.hour_counts:
                    scorer = rate_by_hour(self.order.hour_counts[key])
                    arm.runs.append(Run(arm.name, selection, arm.clients, scorer))
        for arm in arms:
            if not arm.runs:
                arm.run_baseline({self.name: windows})
        write_predictions(self.site, windows, [run for arm in arms for run in arm.runs])
        for arm in arms:
            self._save(arm)
        return self.reports

    def _trained(self, arm: ArmTraining, selection: Selection) -> Trained:
        file = self.site.features(selection.task)
        job = arm.job(selection, input_names(file, with_iculos=selection.leaks.iculos))
        data, key = (
            self.reader.dataset(arm.clients[0], job.selection),
            (arm.name, selection.fold_index),
        )
        device, started = (
            self.device if job.recipe.learner().can_use_cuda else "cpu",
            time.monotonic(),
        )
        if is_local := job.recipe.training == "local":
            trained, trainer = (
                Trained(job),
                Trainer(self.reader, device, self.order.plan.tuning_trials),
            )
            trained.own[self.name] = trainer.alone(trained, self.name, data)
        else:
            trained = self._adopted(job, self.order.models[key], data, device)
        seconds, patients = time.monotonic() - started, _patients(data.validation)
        may_tell = patients >= self.min_patients
        is_validated = any(fit.validation_loss is not None for fit in trained.fits)
        has_importance = may_tell and is_validated and not arm.runs
        validation = [(trained.used_by(self.name), data.validation)]
        fits = [fit if may_tell else replace(fit, validation_loss=None) for fit in trained.fits]
        self.reports[key] = ArmReport(
            fits if is_local else [],
            trained.notes,
            seconds,
            device,
            importance(validation, selection.seed) if has_importance else {},
            rounded_count(patients) or 0,
        )
        return trained

    def _adopted(self, job: Job, sent: SentModel, data: Dataset, device: str) -> Trained:
        recipe = job.recipe.model_validate(job.recipe.model_dump() | {"params": sent.fit.params})
        model = recipe.learner()
        shared = model.load(sent.shared.tobytes(), job.inputs, device)
        own = None if sent.own is None else model.load(sent.own.tobytes(), job.inputs, device)
        if recipe.is_federated:
            node = Node(data, job.selection.seed, device)
            own = recipe.method().personalise(model, node, shared) or own
        return Trained(job, shared, {self.name: own} if own else {}, [sent.fit])

    def _save(self, arm: ArmTraining) -> None:
        folder, first = self.site.folder / MODELS / arm.name, arm.runs[0].scorer
        if not isinstance(first, Trained) or arm.arm.is_leaky:
            remove_arm(folder)
            return
        others = {
            name: Site(Path(), tasks=[], **dict(built))
            for name, built in self.order.sites.items()
            if first.shared is not None
        }
        save_arm(folder, first, arm.clients, others | {self.name: self.site})


def _patients(rows: Rows) -> int:
    return len(np.unique(rows.person_id))
