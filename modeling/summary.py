"""What training tells the report. Aggregates only: nothing here describes one patient."""

from dataclasses import dataclass, field
from typing import Literal

from modeling.arms import Leaks, ParamValue, Partition, Stress

Attack = Literal["loss", "classifier"]


@dataclass(frozen=True)
class Guarantee:
    """The differential privacy of one model's training."""

    epsilon: float
    """By the accountant, so at most what the arm asked for."""
    delta: float
    noise_multiplier: float
    count_noise_multiplier: float
    sampling_rate: float
    noisy_sums: int
    clip: float
    unused_inputs: tuple[str, ...]
    """Those without a public range."""
    protects: str
    inside_the_budget: tuple[str, ...]
    outside_the_budget: tuple[str, ...]


@dataclass(frozen=True)
class MembershipResult:
    group: str
    attack: Attack
    auc: float
    low: float
    high: float


@dataclass(frozen=True)
class FitSummary:
    """One trained model. An arm has one per fold, or one per fold and client if it is local."""

    fold: int | None
    client: str | None
    params: dict[str, ParamValue]
    """Every hyperparameter, defaults and tuned values included."""
    chosen_round: int | None
    trees: int | None
    validation_loss: float | None
    """Mean log loss. None where validation chose nothing: it lacks a class, or is private."""


@dataclass(frozen=True)
class ArmSummary:
    model: str
    training: str | None
    """The method that ran, so never `federated`. None for rules and controls."""
    horizon_hours: int | None
    seed: int
    clients: Partition
    leaks: Leaks
    is_control: bool
    is_probability: bool
    """False for the rules and the random control, whose scores only rank."""
    is_saved: bool = False
    device: str = "cpu"
    seconds: float = 0
    round_trips: int = 0
    bytes_sent: int = 0
    """In both directions. Like `seconds` and `round_trips`, summed over folds and trials."""
    fits: list[FitSummary] = field(default_factory=list)
    importance: dict[str, float] = field(default_factory=dict)
    """By variable, largest first: the rise in validation log loss when it is shuffled."""
    notes: list[str] = field(default_factory=list)
    """What a reader of the results must know, such as a client that could not be trained."""
    privacy: Guarantee | None = None
    stress: Stress = field(default_factory=Stress)
    membership: list[MembershipResult] = field(default_factory=list)
    """Like `importance`, of the first fold."""

    @property
    def is_leaky(self) -> bool:
        return bool(self.leaks.names)


@dataclass(frozen=True)
class TrainingSummary:
    arms: dict[str, ArmSummary]
    """By arm name, controls included. `local@a` in the predictions belongs to `local`."""
