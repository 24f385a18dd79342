"""Numbers as digits that secure aggregation adds exactly.

Flower quantises to 31 bits at most, too few for sums that range from a leaf's Hessian to a column's
sum of squares. So each number is cut into three whole digits, and its quantiser has nothing to do.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.federation.refusals import Code, Refusal
from modeling.learning import Arrays

BASE = 2**30
_PLACES = (2.0**24, 2.0**-6, 2.0**-36)
LARGEST = BASE // 2 * _PLACES[0]


class Slot(NamedTuple):
    name: str
    shape: tuple[int, ...]
    is_whole: bool


Layout = tuple[Slot, ...]


def to_digits(arrays: Arrays) -> tuple[NDArray[np.float64], Layout]:
    """One row for each place. No digit is further from 0 than half the base."""
    layout = tuple(
        Slot(name, arrays[name].shape, arrays[name].dtype.kind != "f") for name in sorted(arrays)
    )
    rest = np.concatenate([arrays[slot.name].ravel() for slot in layout], dtype=np.float64)
    if not (np.abs(rest) <= LARGEST).all():
        raise Refusal(Code.TOO_LARGE)
    digits = np.empty((len(_PLACES), len(rest)))
    for row, place in zip(digits, _PLACES, strict=True):
        row[:] = np.rint(rest / place)
        rest -= row * place
    return digits, layout


def digits_shape(layout: Layout) -> tuple[int, int]:
    return len(_PLACES), sum(math.prod(slot.shape) for slot in layout)


def from_digits(digits: NDArray[np.float64], layout: Layout) -> Arrays:
    values = sum(row * place for row, place in zip(digits, _PLACES, strict=True))
    parts = np.split(values, np.cumsum([math.prod(slot.shape) for slot in layout])[:-1])
    return {
        slot.name: part.reshape(slot.shape).astype("i8" if slot.is_whole else "f8")
        for slot, part in zip(layout, parts, strict=True)
    }
