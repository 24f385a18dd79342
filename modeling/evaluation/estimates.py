"""A figure with its bootstrap draws, or with the reason that it is undefined."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from modeling.evaluation.histogram import Floats

_INTERVAL = np.array([0.025, 0.975])


class Result(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Estimate:
    draws: Floats
    """The sample's own value, then that of each bootstrap draw, if it has any."""
    reason: str | None = None
    """Set exactly when the sample's value is undefined."""

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(np.array([value], np.float64))

    @classmethod
    def undefined(cls, reason: str) -> Self:
        return cls(np.array([np.nan]), reason)

    @classmethod
    def of(cls, draws: Floats, reason_if_nan: str) -> Self:
        return cls.undefined(reason_if_nan) if np.isnan(draws[0]) else cls(draws)

    @property
    def value(self) -> float:
        return float(self.draws[0])

    def result(self) -> Result:
        """The value with its 95% percentile interval, over the draws in which it is defined."""
        if self.reason:
            return Result(None, reason=self.reason)
        draws = np.sort(self.draws[1:][~np.isnan(self.draws[1:])])
        if len(draws) == 0:
            return Result(self.value)
        low, high = np.interp(_INTERVAL * (len(draws) - 1), np.arange(len(draws)), draws)
        return Result(self.value, float(low), float(high))


def total(estimates: Sequence[Estimate]) -> Estimate:
    return _first_undefined(estimates) or Estimate(
        sum((estimate.draws for estimate in estimates), np.zeros(1))
    )


def mean(estimates: Sequence[Estimate]) -> Estimate:
    return _first_undefined(estimates) or Estimate(total(estimates).draws / len(estimates))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Paired, if both come from the same draws."""
    return _first_undefined([first, second]) or Estimate(first.draws - second.draws)


def ratio(numerator: Estimate, denominator: Estimate, reason_if_zero: str) -> Estimate:
    divisor = np.where(denominator.draws == 0, np.nan, denominator.draws)
    return _first_undefined([numerator, denominator]) or Estimate.of(
        numerator.draws / divisor, reason_if_zero
    )


def _first_undefined(estimates: Iterable[Estimate]) -> Estimate | None:
    return next((estimate for estimate in estimates if estimate.reason), None)
