"""What a hub and its nodes tell each other, besides the steps of a federated method."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from expectations.summary import Summary
from icufed.errors import InputError
from modeling.arms import Stress, Task, TrainingPlan
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.pooled_auroc import NegativeScores
from modeling.evaluation.thresholds import SharedThresholds
from modeling.report.facts import SiteFacts
from modeling.saved import TrainingSite
from modeling.summary import FitSummary

ArmFold = tuple[str, int | None]


class Step(StrEnum):
    DESCRIBE = "describe"
    COUNT_HOURS = "count_hours"
    SCORE = "score"
    VALIDATE = "validate"
    BIN_NEGATIVES = "bin_negatives"
    EVALUATE = "evaluate"


@dataclass(frozen=True)
class Description:
    """A site, as it answers `describe`. Every count in it is rounded or withheld."""

    name: str
    built: TrainingSite
    summary: Summary
    facts: SiteFacts


@dataclass(frozen=True)
class SentModel:
    fit: FitSummary
    shared: NDArray[np.uint8]
    own: NDArray[np.uint8] | None
    """The receiving site's own, under a method whose hub makes those."""


@dataclass(frozen=True)
class ScoreOrder:
    plan: TrainingPlan
    sites: dict[str, TrainingSite]
    models: dict[ArmFold, SentModel]
    hour_counts: dict[ArmFold, NDArray[np.float64]]


@dataclass(frozen=True)
class ArmReport:
    """What a site tells of one fold of a trained arm, in answer to `score`."""

    fits: list[FitSummary]
    notes: list[str]
    seconds: float
    device: str
    """These four are of a local arm's training."""
    importance: dict[str, float]
    validation_patients: int
    """Rounded. It weighs the site's importances against the others'."""


@dataclass(frozen=True)
class EvaluationOrder:
    task: Task
    plan: EvaluationPlan
    thresholds: SharedThresholds
    negatives: NegativeScores
    """These two are empty until `evaluate`."""


def require_deployable(plan: TrainingPlan) -> None:
    for name, arm in plan.arms.items():
        if (clients := arm.clients or plan.clients) != "site":
            raise InputError(
                f"Arm '{name}': `clients: {clients}` simulates clients in one process, whereas "
                "each node is one client. Remove it, or use `icufed run` without --deploy."
            )
        if arm.stress != Stress():
            raise InputError(
                f"Arm '{name}': `stress` simulates an attack in one process. Remove it, or use "
                "`icufed run` without --deploy."
            )
