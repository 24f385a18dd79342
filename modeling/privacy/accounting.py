"""How much noise a budget calls for, by Opacus' PRV accountant (Gopi et al., 2021)."""

import math
import warnings
from functools import cache
from typing import NamedTuple

from icufed.errors import InputError
from modeling.arms import Privacy

COUNTS = 2
"""The windows of each class are counted twice: by their labels, and by the finished model."""
# Of the budget, in squared signal-to-noise ratios, which is how Gaussian releases add up.
_SHARE_OF_A_COUNT = 0.03
_LEAST_NOISE, _MOST_NOISE = 0.4, 1e5
_TOLERANCE = 0.005


class Schedule(NamedTuple):
    """All that a client releases besides its counts: noisy sums over samples of its patients."""

    sampling_rate: float
    sums: int


class Noise(NamedTuple):
    """Standard deviations, as multiples of the most that one patient can change a release."""

    of_sums: float
    of_counts: float

    @classmethod
    def for_schedule(cls, of_sums: float, schedule: Schedule) -> Noise:
        signal = schedule.sums * (schedule.sampling_rate / of_sums) ** 2
        share = _SHARE_OF_A_COUNT / (1 - COUNTS * _SHARE_OF_A_COUNT)
        return cls(of_sums, max((share * signal) ** -0.5, _LEAST_NOISE))


def epsilon_of(noise: Noise, schedule: Schedule, privacy: Privacy) -> float:
    """An upper bound at the budget's delta, the accountant's own rounding included."""
    from opacus.accountants import PRVAccountant  # Takes 1.5 s, and torch.

    accountant = PRVAccountant()
    accountant.history = [(noise.of_counts, 1, COUNTS), (noise.of_sums, *schedule)]
    # It warns of log(0) at a sampling rate of 1, and of a loose bound that only sizes its grid.
    with warnings.catch_warnings(action="ignore"):
        return float(accountant.get_epsilon(privacy.delta, eps_error=privacy.epsilon / 100))


@cache
def noise_for(privacy: Privacy, schedule: Schedule) -> Noise:
    """The least noise that keeps the whole schedule within the budget."""

    def is_enough(of_sums: float) -> bool:
        noise = Noise.for_schedule(of_sums, schedule)
        return epsilon_of(noise, schedule, privacy) <= privacy.epsilon

    # The accountant is slow where noise is far too little, so the search comes from above.
    high = max(8 * schedule.sampling_rate * math.sqrt(schedule.sums) / privacy.epsilon, 2)
    while not is_enough(high):
        if (high := 2 * high) > _MOST_NOISE:
            raise InputError("The accountant cannot reach this budget. Raise epsilon or delta.")
    while (low := high / 1.5) > _LEAST_NOISE and is_enough(low):
        high = low
    low = max(low, _LEAST_NOISE)
    while high > low * (1 + _TOLERANCE):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return Noise.for_schedule(high, schedule)
