"""Labelled rows in memory, and the totals that describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Rows:
    x: Floats
    """One column per input, NaN where missing."""
    y: Floats
    weight: Floats
    """How many of the site's windows each row stands for."""
    person_id: NDArray[np.int64]
    """Unique within one site only."""

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, column.name)[chosen] for column in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = ([getattr(part, column.name) for part in parts] for column in fields(cls))
        return cls(*map(np.concatenate, columns))

    @cached_property
    def columns(self) -> Floats:
        """One input after another. Rows as they were read need no copy for this."""
        return np.ascontiguousarray(self.x.T)

    def class_weights(self) -> tuple[float, float]:
        """The total weight of the positive rows, and of the negative ones."""
        negatives, positives = np.bincount(self.y.astype(int), self.weight, minlength=2)
        return float(positives), float(negatives)

    def log_losses(self, margins: NDArray[Any]) -> NDArray[np.float64]:
        """Each row's weighted log loss, from log odds."""
        losses = np.logaddexp(0, np.where(self.y == 1, -margins, margins), dtype=np.float64)
        return np.asarray(losses * self.weight)

    def summed_log_loss(self, margins: NDArray[Any]) -> float:
        """Sums add up across clients."""
        return float(self.log_losses(margins).sum())


class Census(NamedTuple):
    """Weighted window counts. They add up across clients."""

    positives: float
    negatives: float
    validation_positives: float
    validation_negatives: float

    @property
    def size(self) -> float:
        return self.positives + self.negatives

    @property
    def validation_size(self) -> float:
        return self.validation_positives + self.validation_negatives

    @property
    def log_odds(self) -> float:
        return float(np.log(self.positives / self.negatives))

    @property
    def can_train(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def can_validate(self) -> bool:
        return self.validation_positives > 0 and self.validation_negatives > 0


@dataclass(frozen=True)
class Dataset:
    """All that training may see. Test rows are never loaded into one."""

    inputs: tuple[str, ...]
    train: Rows
    validation: Rows

    @property
    def census(self) -> Census:
        return Census(*self.train.class_weights(), *self.validation.class_weights())
