"""What every model provides, and the early stopping that they share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from icufed.errors import InputError
from modeling.arms import Settings
from modeling.rows import Census, Dataset, Floats, Rows

Arrays = dict[str, NDArray[Any]]

LEAST_SCORE = 1e-7


@dataclass(frozen=True)
class Search:
    """Marks a hyperparameter for tuning, over this range on a log scale."""

    low: float
    high: float


class Predictor(ABC):
    """A trained model with its preprocessing."""

    file_name: ClassVar[str]
    inputs: tuple[str, ...]

    @abstractmethod
    def score(self, x: Floats) -> Floats:
        """The probability of a positive label, for each row."""

    @abstractmethod
    def dump(self) -> bytes:
        """What `Model.load` reads back. Never a pickle."""

    def finite_log_odds(self, x: Floats) -> NDArray[np.float64]:
        scores = self.score(x).astype(np.float64).clip(LEAST_SCORE, 1 - LEAST_SCORE)
        return np.asarray(np.log(scores / (1 - scores)))

    def summed_log_loss(self, rows: Rows) -> float:
        return rows.summed_log_loss(self.finite_log_odds(rows.x))


@dataclass(frozen=True)
class Fit:
    predictor: Predictor
    validation_loss: float | None
    chosen_round: int | None = None
    trees: int | None = None
    personalised: Mapping[str, Predictor] = field(default_factory=dict)
    """By client name, the models that clients use in place of `predictor`."""


class Model(Settings, ABC):
    """A kind of model. Its fields are its hyperparameters."""

    family: ClassVar[str]
    """Decides which federated methods can train it."""
    can_use_cuda: ClassVar[bool] = True

    @abstractmethod
    def fit(self, data: Dataset, seed: int, device: str) -> Fit: ...

    @abstractmethod
    def load(self, dumped: bytes, inputs: tuple[str, ...], device: str) -> Predictor: ...


class Stopping:
    """Chooses the round with the least validation loss, or the last if validation lacks a class."""

    def __init__(self, census: Census, patience: int) -> None:
        self._census, self._patience = census, patience
        self._latest_round = 0
        self.best_round = 0
        self.best_loss: float | None = None

    def improves(self, round_number: int, summed_loss: float) -> bool:
        """Record a round, and say whether it is the best so far."""
        if not math.isfinite(summed_loss):
            raise InputError(f"Training diverged in round {round_number}. Lower learning_rate.")
        self._latest_round = round_number
        if self._census.can_validate:
            loss = summed_loss / self._census.validation_size
            if self.best_loss is not None and loss >= self.best_loss:
                return False
            self.best_loss = loss
        self.best_round = round_number
        return True

    @property
    def is_over(self) -> bool:
        return self._latest_round - self.best_round >= self._patience


def round_seed(seed: int, round_number: int) -> int:
    return int(np.random.SeedSequence([seed, round_number]).generate_state(1)[0])
