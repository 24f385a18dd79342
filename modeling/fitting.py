"""Train one arm on one fold: at each client alone, on pooled rows, or by a federated method."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from modeling.arms import Stress
from modeling.clients import Client
from modeling.federation.method import Node
from modeling.jobs import Job, Recipe
from modeling.learning import Fit, Predictor
from modeling.reading import Reader
from modeling.rows import Dataset, Floats
from modeling.summary import FitSummary
from modeling.tuning import tuned

SHARED = "shared"
# Scoring every client's model at every client multiplies the predictions by their number.
MAX_CROSS_SCORED_CLIENTS = 12


class Constant(Predictor):
    """Stands in for the model of a client that has too little to train one."""

    def __init__(self, value: float, inputs: tuple[str, ...]) -> None:
        self.value, self.inputs = value, inputs

    def score(self, x: Floats) -> Floats:
        return np.full(len(x), self.value, dtype=np.float32)

    def dump(self) -> bytes:
        return json.dumps(self.value).encode()


@dataclass
class Trained:
    """An arm's models for one fold. A client uses its own if it has one, else the shared one."""

    job: Job
    shared: Predictor | None = None
    own: dict[str, Predictor] = field(default_factory=dict)
    fits: list[FitSummary] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    round_trips: int = 0
    bytes_sent: int = 0

    def used_by(self, client: str) -> Predictor:
        return self.own[client] if self.shared is None else self.own.get(client, self.shared)

    def other_models(self) -> dict[str, Predictor]:
        """The models that are also scored on every row, by their suffix in the predictions."""
        if self.shared is not None:
            return {SHARED: self.shared} if self.own else {}
        if not 1 < len(self.own) <= MAX_CROSS_SCORED_CLIENTS:
            return {}
        return {name: model for name, model in self.own.items() if not isinstance(model, Constant)}


@dataclass(frozen=True)
class Trainer:
    reader: Reader
    device: str
    tuning_trials: int
    stress: Stress = field(default_factory=Stress)

    def train(self, job: Job, clients: Sequence[Client]) -> Trained:
        """Train by the job's recipe. Pooled training takes one client, which holds every site."""
        if job.recipe.is_federated:
            return self._federated(job, clients)
        trained = Trained(job)
        if job.recipe.training == "pooled":
            (everyone,) = clients
            data = self.reader.dataset(everyone, job.selection)
            job.require_both_classes(data.census)
            trained.shared = self.alone(trained, None, data)
            return trained
        censuses = []
        for client in clients:
            data = self.reader.dataset(client, job.selection)
            censuses.append(data.census)
            trained.own[client.name] = self.alone(trained, client.name, data)
        if len(clients) > MAX_CROSS_SCORED_CLIENTS:
            trained.notes.append(
                f"With over {MAX_CROSS_SCORED_CLIENTS} clients, none is scored at another."
            )
        if not trained.fits:
            job.require_both_classes(max(censuses, key=lambda census: census.size))
        return trained

    def coordinated(self, job: Job, run_job: Callable[[Job], Fit]) -> Trained:
        """The hub's part of federated training, which reads no rows."""
        trained = Trained(job)
        fit = self._best(trained, None, lambda r: run_job(job.model_copy(update={"recipe": r})))
        trained.shared, trained.own = fit.predictor, dict(fit.personalised)
        return trained

    def alone(self, trained: Trained, client: str | None, data: Dataset) -> Predictor:
        """A model of these rows only. Its fit and notes are added to `trained`."""
        seed, census = trained.job.selection.seed, data.census
        if not census.can_train:
            constant = int(census.positives > 0)
            trained.notes.append(
                f"Client {client} lacks a class in training, so it has no model: "
                f"all its scores are {constant}."
            )
            return Constant(constant, data.inputs)
        fit = self._best(trained, client, lambda r: r.learner().fit(data, seed, self.device))
        return fit.predictor

    def _federated(self, job: Job, clients: Sequence[Client]) -> Trained:
        from modeling.federation.apps import client_app
        from modeling.federation.grid import InProcessGrid
        from modeling.privacy.poisoning import poisoned

        app = client_app(self.reader)
        if self.stress.is_poisoned:
            app = poisoned(app, self.stress)
        grid = InProcessGrid(app, clients, self.device)
        trained = self.coordinated(job, grid.run_job)
        assert trained.shared is not None
        trained.round_trips, trained.bytes_sent = grid.round_trips, grid.bytes_sent
        recipe = job.recipe.model_copy(update={"params": trained.fits[-1].params})
        for client in clients:
            node = Node(self.reader.dataset(client, job.selection), job.selection.seed, self.device)
            if own := recipe.method().personalise(recipe.learner(), node, trained.shared):
                trained.own[client.name] = own
        return trained

    def _best(self, trained: Trained, client: str | None, fit: Callable[[Recipe], Fit]) -> Fit:
        selection = trained.job.selection
        recipe, best = tuned(trained.job.recipe, fit, self.tuning_trials, selection.seed)
        trained.fits.append(
            FitSummary(
                selection.fold_index,
                client,
                recipe.all_params(),
                best.chosen_round,
                best.trees,
                best.validation_loss,
            )
        )
        if best.validation_loss is None and not recipe.privacy:
            whose = f"Client {client}'s" if client else "The"
            trained.notes.append(
                f"{whose} validation rows lack a class, so nothing was tuned or stopped early."
            )
        return best
