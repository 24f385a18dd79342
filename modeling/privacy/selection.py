"""The rows of a private job. Whether a row is kept, and its weight, depend on no other patient."""

from typing import NamedTuple, Self

from pydantic import Field

from modeling.selection import Mask, Selection

# At a prevalence of 1%, this keeps about as many as ten negatives for each positive would.
SEPSIS_NEGATIVE_SHARE = 0.125


class Bounds(NamedTuple):
    """What the task alone says of one patient's windows."""

    unit: float
    """How many a patient with the outcome usually has of it. Clips are in this unit."""
    positives: float
    negatives: float
    """The most that count towards the totals."""


class PrivateSelection(Selection):
    negative_share: float = Field(gt=0, le=1)

    @classmethod
    def of(cls, selection: Selection) -> Self:
        is_thinned = selection.horizon_hours and selection.negatives_per_positive
        return cls(
            **dict(selection) | {"negatives_per_positive": None},
            negative_share=SEPSIS_NEGATIVE_SHARE if is_thinned else 1,
        )

    @property
    def bounds(self) -> Bounds:
        if hours := self.horizon_hours:
            return Bounds(unit=hours, positives=hours, negatives=240)
        return Bounds(unit=1, positives=4, negatives=4)

    def _negative_rate(self, is_positive: Mask) -> float:
        return self.negative_share
