"""What sets one simulated site apart from another. All of it follows from the seed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

CARE_UNITS = ("medical", "surgical", "cardiac", "neuro")


@dataclass(frozen=True)
class Traits:
    seed: int
    hospitals: int
    care_unit_shares: tuple[float, ...]
    mean_age_years: float
    organ_failure_share: float
    """Stays that arrive in organ failure of a cause other than infection."""
    prevalent_infection_share: float
    late_infection_share: float
    temperature_every_hours: int
    neuro_every_hours: int
    urine_every_hours: int
    ventilator_every_hours: int
    gas_every_hours: int

    @classmethod
    def draw(cls, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        return cls(
            seed=seed,
            hospitals=int(rng.integers(2, 4)),
            care_unit_shares=tuple(rng.dirichlet([12, 10, 6, 4])),
            mean_age_years=rng.uniform(58, 68),
            organ_failure_share=rng.uniform(0.16, 0.26),
            prevalent_infection_share=rng.uniform(0.05, 0.10),
            late_infection_share=rng.uniform(0.24, 0.32),
            temperature_every_hours=int(rng.integers(2, 5)),
            neuro_every_hours=int(rng.integers(3, 5)),
            urine_every_hours=int(rng.integers(1, 3)),
            ventilator_every_hours=int(rng.integers(2, 5)),
            gas_every_hours=int(rng.integers(4, 9)),
        )

    def offsets(self, count: int) -> list[float]:
        """How far the site's instruments and population shift each of `count` variables.

        The unit is the variable's standard deviation between patients.
        """
        return list(np.random.default_rng([self.seed, 1]).normal(0, 0.25, count))
