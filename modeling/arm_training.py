"""One arm of a study, trained fold by fold."""

import time
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from icufed.errors import InputError
from icufed.site import Site
from modeling.arms import CONTROLS, RULES, Arm, TrainingPlan
from modeling.baselines import baseline
from modeling.clients import clients_of, pooled_client
from modeling.fitting import Trained, Trainer
from modeling.importance import importance
from modeling.jobs import Job, Recipe
from modeling.reading import Reader, input_names
from modeling.selection import Selection
from modeling.site_predictions import Run
from modeling.summary import ArmSummary


class ArmTraining:
    """Gathers the arm's `runs`, one per fold, and its `summary`."""

    def __init__(self, name: str, arm: Arm, sites: Mapping[str, Site], plan: TrainingPlan) -> None:
        self.name, self.arm, self._sites, self._plan = name, arm, sites, plan
        self.selections = Selection.per_fold(plan, arm)
        self._partition = arm.clients or plan.clients
        self.clients = clients_of(sites, plan.task, self._partition)
        self.runs: list[Run] = []
        self.summary = ArmSummary(
            model=arm.model,
            training=None,
            horizon_hours=self.selections[0].horizon_hours,
            seed=self.selections[0].seed,
            clients=self._partition,
            leaks=arm.leaks,
            is_control=arm.model in CONTROLS.values(),
            is_probability=arm.model not in (*RULES, "random"),
        )

    def run_baseline(self, windows: Mapping[str, pl.DataFrame]) -> None:
        for selection in self.selections:
            scorer = baseline(self.arm.model, windows, selection)
            self.runs.append(Run(self.name, selection, self.clients, scorer))

    def train(self, selection: Selection, reader: Reader, device: str) -> None:
        recipe, everyone = Recipe.of(self.arm), pooled_client(self._sites)
        if self._partition == "single" and recipe.training == "local":
            recipe = recipe.model_copy(update={"training": "pooled"})
        is_pooled = self._partition == "single" or recipe.training == "pooled"
        device = device if recipe.learner().can_use_cuda else "cpu"
        any_file = next(iter(self._sites.values())).features(selection.task)
        inputs = input_names(any_file, with_iculos=selection.leaks.iculos)
        job = Job(recipe=recipe, selection=selection, inputs=inputs)
        # Rows are read first, so that their time is not charged to whichever arm comes first.
        reader.load(everyone.folders, selection)
        started = time.perf_counter()
        try:
            trainer = Trainer(reader, device, self._plan.tuning_trials)
            trained = trainer.train(job, [everyone] if is_pooled else self.clients)
        except InputError as error:
            raise InputError(f"Arm '{self.name}': {error}") from error
        seconds = time.perf_counter() - started
        if is_pooled and trained.own:
            # The single client's own model is every site's.
            trained.shared = trained.own.pop(everyone.name)

        before, fold = self.summary, f"Fold {selection.fold.index}: " if selection.fold else ""
        self.summary = replace(
            before,
            training=recipe.training,
            is_saved=not self.arm.is_leaky,
            device=device,
            seconds=before.seconds + seconds,
            round_trips=before.round_trips + trained.round_trips,
            bytes_sent=before.bytes_sent + trained.bytes_sent,
            fits=before.fits + trained.fits,
            importance=before.importance if self.runs else self._importance(trained, reader),
            notes=before.notes + [fold + note for note in trained.notes],
        )
        self.runs.append(Run(self.name, selection, self.clients, trained))

    def _importance(self, trained: Trained, reader: Reader) -> dict[str, float]:
        if all(fit.validation_loss is None for fit in trained.fits):
            return {}
        selection = trained.job.selection
        validations = [
            (trained.used_by(client.name), reader.dataset(client, selection).validation)
            for client in self.clients
        ]
        return importance(validations, selection.seed)
