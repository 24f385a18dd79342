"""One arm of a study, trained fold by fold."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from icufed.errors import InputError, unknown_name
from icufed.site import Site
from modeling.arms import CONTROLS, RULES, Arm, Stress, TrainingPlan
from modeling.baselines import baseline
from modeling.clients import Client, clients_of, pooled_client
from modeling.fitting import Trained, Trainer
from modeling.importance import importance
from modeling.jobs import Job, Recipe
from modeling.learning import Predictor
from modeling.privacy.guarantee import guarantee_of
from modeling.privacy.membership import membership
from modeling.reading import Reader, input_names
from modeling.rows import Dataset
from modeling.selection import Selection
from modeling.site_predictions import Run
from modeling.summary import ArmSummary, MembershipResult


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
            stress=arm.stress,
        )

    def run_baseline(self, windows: Mapping[str, pl.DataFrame]) -> None:
        for selection in self.selections:
            scorer = baseline(self.arm.model, windows, selection)
            self.runs.append(Run(self.name, selection, self.clients, scorer))

    def job(self, selection: Selection, inputs: tuple[str, ...]) -> Job:
        recipe = Recipe.of(self.arm)
        if self._partition == "single" and recipe.training == "local":
            recipe = recipe.model_copy(update={"training": "pooled"})
        return Job.of(recipe, selection, inputs)

    def train(self, selection: Selection, reader: Reader, device: str) -> None:
        any_file = next(iter(self._sites.values())).features(selection.task)
        job = self.job(selection, input_names(any_file, with_iculos=selection.leaks.iculos))
        recipe, everyone = job.recipe, pooled_client(self._sites)
        is_pooled = self._partition == "single" or recipe.training == "pooled"
        clients = [everyone] if is_pooled else self.clients
        device = device if recipe.learner().can_use_cuda and not recipe.privacy else "cpu"
        try:
            for site in self._sites.values():
                job.require_fit(site)
            stress = _aimed(self.arm.stress, clients)
            # Rows are read first, so that their time is not charged to whichever arm comes first.
            reader.load(everyone.folders, job.selection)
            started = time.perf_counter()
            trained = Trainer(reader, device, self._plan.tuning_trials, stress).train(job, clients)
        except InputError as error:
            raise InputError(f"Arm '{self.name}': {error}") from error
        seconds = time.perf_counter() - started
        if is_pooled and trained.own:
            # The single client's own model is every site's.
            trained.shared = trained.own.pop(everyone.name)
        self.summary = with_fold(self.summary, trained, seconds, device)
        if not self.runs:
            self.summary = replace(
                self.summary,
                stress=stress,
                importance=self._importance(trained, reader),
                membership=self._membership(trained, reader) if stress.membership else [],
            )
        self.runs.append(Run(self.name, selection, self.clients, trained))

    def _importance(self, trained: Trained, reader: Reader) -> dict[str, float]:
        if all(fit.validation_loss is None for fit in trained.fits):
            return {}
        validations = [(model, data.validation) for model, data in self._used(trained, reader)]
        return importance(validations, trained.job.selection.seed)

    def _membership(self, trained: Trained, reader: Reader) -> list[MembershipResult]:
        return membership(self._used(trained, reader), trained.job.selection.seed)

    def _used(self, trained: Trained, reader: Reader) -> Iterator[tuple[Predictor, Dataset]]:
        for client in self.clients:
            yield trained.used_by(client.name), reader.dataset(client, trained.job.selection)


def with_fold(before: ArmSummary, trained: Trained, seconds: float, device: str) -> ArmSummary:
    """An arm's summary with one more fold, as far as that needs no rows."""
    fold = trained.job.selection.fold
    return replace(
        before,
        training=trained.job.recipe.training,
        is_saved=not (before.is_leaky or before.stress.is_poisoned),
        device=device,
        seconds=before.seconds + seconds,
        round_trips=before.round_trips + trained.round_trips,
        bytes_sent=before.bytes_sent + trained.bytes_sent,
        fits=before.fits + trained.fits,
        notes=before.notes + [f"Fold {fold.index}: {n}" if fold else n for n in trained.notes],
        privacy=before.privacy or guarantee_of(trained.job),
    )


def _aimed(stress: Stress, clients: Sequence[Client]) -> Stress:
    """With the bad client named."""
    if not stress.is_poisoned:
        return stress
    names = sorted(client.name for client in clients)
    if stress.client and stress.client not in names:
        raise unknown_name("client", stress.client, names)
    return stress.model_copy(update={"client": stress.client or names[0]})
