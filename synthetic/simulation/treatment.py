"""Pressors, sedation, cultures and antibiotics."""

import numpy as np
import polars as pl

from synthetic.simulation.grid import HOURS, Flags, Ints, change_minute, runs
from synthetic.simulation.illness import NEVER, SHOCK, Illness

# The steps by which each drug is titrated, in ug/kg/min. None is a SOFA cut-off.
PRESSOR_STEPS = {
    "norepinephrine": (0.03, 0.06, 0.09, 0.14, 0.22, 0.35),
    "epinephrine": (0.02, 0.04, 0.08, 0.12, 0.18, 0.25),
    "dopamine": (2.5, 4.0, 7.5, 12.0, 16.0, 20.0),
    "dobutamine": (2.0, 3.0, 4.0, 6.0, 8.0, 10.0),
}
PRESSOR_SHARES = (0.72, 0.1, 0.06, 0.12)
PROPOFOL_UG_KG_MIN = 30.0
# Each drug's dose in mg, and the hours between doses.
REGIMENS = {
    "ceftriaxone": (1000.0, 12),
    "meropenem": (1000.0, 8),
    "vancomycin": (1000.0, 12),
    "metronidazole": (500.0, 8),
    "cefazolin": (2000.0, 8),
    "topical_antibiotic": (3.0, 12),
}


def infusions(rng: np.random.Generator, illness: Illness) -> pl.DataFrame:
    """One row for each stretch at one rate. Pressors are titrated every second hour."""
    excess = illness.organs["circulation"][:, HOURS // 2 * 2] - SHOCK
    is_in_shock = (excess > 0) & illness.is_present
    step = (excess / 0.12).astype(int)
    choice = rng.choice(list(PRESSOR_STEPS), (len(excess), 1), p=PRESSOR_SHARES)
    rates = {
        drug: np.take(steps, step, mode="clip") * (is_in_shock & (choice == drug))
        for drug, steps in PRESSOR_STEPS.items()
    }
    rates["propofol"] = PROPOFOL_UG_KG_MIN * illness.is_ventilated
    return pl.concat(runs(grid).with_columns(variable=pl.lit(drug)) for drug, grid in rates.items())


def cultures(rng: np.random.Generator, illness: Illness) -> pl.DataFrame:
    """Cultures for each infection, for some fevers without one, and screening swabs."""
    stays = len(illness.hours)
    is_infected = illness.infection_hour < NEVER
    # An infection that is there on arrival was cultured just before it.
    suspected = np.where(illness.infection_hour == 0, -40, illness.infection_hour * 60 + 20)
    hottest = (illness.inflammation * illness.is_present).argmax(axis=1) * 60 + 20
    grows = is_infected & (rng.random(stays) < 0.35)
    taken = [
        ("blood_culture", is_infected, suspected),
        ("sputum_culture", is_infected & (rng.random(stays) < 0.4), suspected + 10),
        ("blood_culture", ~is_infected & (rng.random(stays) < 0.08), hottest),
        ("screening_swab", rng.random(stays) < 0.4, np.full(stays, 45)),
    ]
    return pl.concat(
        pl.DataFrame({"stay": np.arange(stays), "minute": minute})
        .with_columns(
            variable=pl.lit(kind),
            is_positive=pl.Series(grows & (kind != "screening_swab")),
        )
        .filter(is_taken)
        for kind, is_taken, minute in taken
    )


def antibiotics(rng: np.random.Generator, illness: Illness, is_elective: Flags) -> pl.DataFrame:
    """One row for each course, from its first dose to its last. Discharge ends a course."""
    stays = len(illness.hours)
    is_infected = illness.infection_hour < NEVER
    start = illness.infection_hour * 60 + rng.integers(35, 60, stays)
    course_hours = np.where(rng.random(stays) < 0.95, rng.integers(4, 8, stays) * 24, 48)
    is_broad = rng.random(stays) < 0.4
    has_second = is_infected & (rng.random(stays) < 0.4)
    has_prophylaxis = is_elective & (illness.infection_hour > 48) & (illness.hours > 36)
    has_topical = illness.is_ventilated[:, 0] & (rng.random(stays) < 0.2)
    first_hour = np.full(stays, 40)

    def course(drug: str, is_given: Flags, minute: Ints, hours: Ints | int) -> pl.DataFrame:
        dose_mg, every_hours = REGIMENS[drug]
        span = np.minimum(hours * 60, change_minute(illness.hours) - minute - 1)
        end_minute = minute + span - span % (every_hours * 60)
        return (
            pl.DataFrame({"stay": np.arange(stays), "minute": minute, "end_minute": end_minute})
            .with_columns(variable=pl.lit(drug), value=dose_mg, every_minutes=every_hours * 60)
            .filter(is_given)
        )

    return pl.concat(
        [
            course("ceftriaxone", is_infected & ~is_broad, start, course_hours),
            course("metronidazole", has_second & ~is_broad, start, course_hours),
            course("meropenem", is_infected & is_broad, start, course_hours),
            course("vancomycin", has_second & is_broad, start, course_hours),
            course("cefazolin", has_prophylaxis, first_hour, 8),
            course("topical_antibiotic", has_topical, first_hour, 120),
        ]
    )
