"""What a federated method provides, and what its two sides may use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from modeling.arms import Settings
from modeling.learning import Arrays, Fit, Model, Predictor
from modeling.rows import Census, Dataset


@dataclass(frozen=True)
class Node:
    """A client's side of one job."""

    data: Dataset
    seed: int
    device: str
    cache: dict[str, Any] = field(default_factory=dict)
    """Saves time only. It is empty whenever a message starts a new process."""


class Hub(Protocol):
    """The coordinator's side of one job. `ask` and `total` each cost one round trip."""

    inputs: tuple[str, ...]
    seed: int
    census: Census

    def ask(self, step: str, arrays: Arrays) -> dict[str, Arrays]:
        """Run a step at every client, and return the replies in the order of client names."""

    def total(self, step: str, arrays: Arrays) -> Arrays:
        """The same, where only the sum of the replies is needed, so that each can be masked.

        Every client must reply with the same names and shapes. Floats come back as float64.
        """


type Step[M: Model] = Callable[[M, Node, Arrays], Arrays]


class Method[M: Model](Settings, ABC):
    """Its fields are hyperparameters, and take the place of any that the model has by that name."""

    open_steps: ClassVar[tuple[str, ...]] = ()
    """The steps whose replies hold no sum, weight or value of a row. A node masks every other
    reply, unless its operator allows unmasked ones."""

    @abstractmethod
    def coordinate(self, model: M, hub: Hub) -> Fit: ...

    @abstractmethod
    def steps(self) -> Mapping[str, Step[M]]:
        """By name, all that a hub can ask a client to do."""

    def personalise(self, model: M, node: Node, shared: Predictor) -> Predictor | None:
        """The model that a client uses, made where its rows are and never sent. None if the
        method has no such stage."""
        return None
