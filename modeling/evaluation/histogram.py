"""Scores as counts per distinct value. Rounded to a public grid, they add up across sites."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]

GRID_BITS = 12
RELATIVE_BIN_WIDTH = 2.0**-GRID_BITS


@dataclass(frozen=True)
class Histogram:
    scores: Floats
    """Distinct and ascending."""
    counts: Floats
    outcomes: Floats
    """The sum of an outcome over the rows with each score. For labels, the positives."""
    is_rounded: bool = False

    @classmethod
    def of(cls, scores: Floats, outcomes: NDArray[Any], *, is_rounded: bool = False) -> Self:
        binned = round_down(scores) if is_rounded else scores
        return cls._merged(binned, np.ones(len(scores)), outcomes, is_rounded)

    @classmethod
    def sum(cls, histograms: Iterable[Self]) -> Self:
        parts = list(histograms)
        return cls._merged(
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.outcomes for part in parts]),
            any(part.is_rounded for part in parts),
        )

    @classmethod
    def _merged(
        cls, scores: Floats, counts: Floats, outcomes: NDArray[Any], is_rounded: bool
    ) -> Self:
        distinct, place = np.unique(scores, return_inverse=True)
        size = len(distinct)
        return cls(distinct, sums(place, counts, size), sums(place, outcomes, size), is_rounded)


def sums(group: Integers, values: NDArray[Any], groups: int) -> Floats:
    """The sum of `values` in each group, for groups numbered from 0."""
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def at_or_above(per_score: Floats) -> Floats:
    """For each of the ascending scores, the total over it and all higher ones."""
    return np.cumsum(per_score[::-1])[::-1]


def round_down(scores: Floats) -> Floats:
    """The lower edge of each score's bin.

    The grid needs no agreement between sites and suits any scale: a bin is at most 1/4096 as wide
    as its distance from 0, or for a probability near 1 its distance from 1. Whole numbers up to
    8192 are edges.
    """
    is_near_one = (scores > 0.5) & (scores < 1)
    origin = is_near_one.astype(np.float64)
    mantissa, exponent = np.frexp(scores - origin)
    steps = 2.0 ** (GRID_BITS + 1)
    edges: Floats = origin + np.ldexp(np.floor(mantissa * steps) / steps, exponent)
    return edges


def quantile(values: Floats, counts: Floats, share: float) -> Floats:
    """NumPy's default quantile of ascending `values`, each repeated by its count.

    `counts` may have one column per sample. An empty sample gives NaN.
    """
    if len(values) == 0:
        return np.full(counts.shape[1:], np.nan)
    reached = np.cumsum(counts, axis=0)
    position = (reached[-1] - 1) * share
    below, above = (
        values[np.minimum((reached <= rank).sum(axis=0), len(values) - 1)]
        for rank in (np.floor(position), np.ceil(position))
    )
    between = below + (above - below) * (position % 1)
    return np.asarray(np.where(reached[-1] > 0, between, np.nan))
