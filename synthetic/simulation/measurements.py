"""What staff measure, and when.

variables.csv gives each variable a normal value, its spread between patients and between readings,
and its drivers: hidden states, or variables above it in its panel, each with its weight. On the
log scale, spreads and drivers are shares of the normal value.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from synthetic.simulation.grid import HOURS, Flags, Floats, Ints, earlier, wander
from synthetic.simulation.illness import SHOCK, Illness
from synthetic.simulation.traits import Traits
from synthetic.simulation.ventilator import LOWEST_PEEP

LABORATORY_PANELS = ("gas", "routine", "extended", "cardiac")
BEDSIDE_DELAY_MINUTES = (0, 25)


@dataclass(frozen=True)
class Schedule:
    """When a panel's variables are measured, together."""

    is_due: Flags
    minute_of_hour: Ints
    delay_minutes: tuple[int, int] = BEDSIDE_DELAY_MINUTES
    """The range of the wait until a result is stored."""


def measure(
    rng: np.random.Generator, traits: Traits, illness: Illness, patients: pl.DataFrame
) -> pl.DataFrame:
    """One row for each reading: stay, minute, stored_minute, panel, variable, value."""
    stays = patients.height
    is_trial, is_excursion = _peep_interruptions(rng, illness)
    states = _states(traits, illness, patients)
    trial_peep = np.where(illness.peep > LOWEST_PEEP, LOWEST_PEEP, 0)
    states["set_peep"] = np.where(is_trial, trial_peep, illness.peep + 4 * is_excursion)
    variables = _variables().with_columns(offset=pl.Series(traits.offsets(_variables().height)))

    readings = []
    for panel, schedule in _schedules(rng, traits, illness, is_trial, is_excursion).items():
        stay, hour = np.nonzero(schedule.is_due & illness.is_present)
        minute = hour * 60 + _at(schedule.minute_of_hour, stays, stay, hour)
        stored_minute = minute + rng.integers(*schedule.delay_minutes, len(stay))
        times = pl.DataFrame({"stay": stay, "minute": minute, "stored_minute": stored_minute})
        drivers = {name: _at(grid, stays, stay, hour) for name, grid in states.items()}
        for variable in variables.filter(panel=panel).iter_rows(named=True):
            name = variable["variable"]
            drivers[name] = _values(rng, variable, drivers, stays, stay, hour)
            readings.append(
                times.with_columns(
                    panel=pl.lit(panel), variable=pl.lit(name), value=pl.Series(drivers[name])
                )
            )
    return pl.concat(readings)


@cache
def _variables() -> pl.DataFrame:
    return pl.read_csv(Path(__file__).with_name("variables.csv"))


def _at(grid: Floats | Ints, stays: int, stay: Ints, hour: Ints) -> Floats:
    return np.asarray(np.broadcast_to(grid, (stays, len(HOURS)))[stay, hour])


def _values(
    rng: np.random.Generator,
    variable: dict[str, Any],
    drivers: dict[str, Floats],
    stays: int,
    stay: Ints,
    hour: Ints,
) -> Floats:
    own_level = variable["offset"] + 0.8 * rng.normal(size=stays)[stay]
    if variable["within"]:
        own_level += 0.6 * wander(rng, stays, stay, hour)
    shift = variable["between"] * own_level + rng.normal(0, variable["within"], len(stay))
    for term in variable["drivers"].split():
        driver, weight = term.split(":")
        # One patient answers an infection with fever, another with a fast pulse.
        response = rng.uniform(0.2, 1.8, stays)[stay] if driver == "inflammation" else 1
        shift += float(weight) * response * drivers[driver]
    is_log = variable["scale"] == "log"
    value = variable["normal"] * np.exp(shift) if is_log else variable["normal"] + shift
    # Adding zero turns the -0.0 that rounding can leave into 0.0.
    return np.asarray(
        value.round(variable["digits"]).clip(variable["lowest"], variable["highest"]) + 0.0
    )


def _states(traits: Traits, illness: Illness, patients: pl.DataFrame) -> dict[str, Floats]:
    """Every hidden state that variables.csv may name as a driver."""
    lung, is_ventilated = illness.organs["lung"], illness.is_ventilated
    wanted_fio2 = np.where(is_ventilated, 32 + 30 * lung, 18 + 25 * lung)
    fio2 = (np.round(wanted_fio2 / 5) * 5).clip(21, 100)
    return {
        **illness.organs,
        "inflammation": illness.inflammation,
        "frailty": illness.frailty[:, None],
        "height": patients["height"].to_numpy()[:, None],
        # Pressors keep the pressure from falling further.
        "hypotension": illness.organs["circulation"].clip(max=SHOCK),
        "ventilated": is_ventilated.astype(float),
        "sedation": is_ventilated * (0.3 + 0.6 * lung).clip(max=1),
        "set_fio2": fio2,
        "expected_pao2": fio2 / 100 * 470 * np.exp(-0.85 * lung),
        "log_urine_hours": np.log([[traits.urine_every_hours]]),
    }


def _peep_interruptions(rng: np.random.Generator, illness: Illness) -> tuple[Flags, Flags]:
    """The hours in which a breathing trial starts, and those with a brief rise of PEEP."""
    peep = illness.peep * illness.is_present
    is_steady = (peep > 0) & np.all([peep == earlier(peep, by) for by in (-3, -2, -1, 1, 2)], 0)
    is_chosen = is_steady & (rng.random(peep.shape) < 0.35)
    return is_chosen & (HOURS % 24 == 20) & (peep <= 8), is_chosen & (HOURS % 24 == 8)


def _schedules(
    rng: np.random.Generator, traits: Traits, illness: Illness, is_trial: Flags, is_excursion: Flags
) -> dict[str, Schedule]:
    stays = len(illness.hours)
    round_minute = rng.integers(10, 26, (stays, 1))
    phase = rng.integers(0, 48, (stays, 1))

    def every(hours: int) -> Flags:
        return np.asarray((HOURS == 0) | ((HOURS + phase) % hours == 0))

    def in_share_of_stays(share: float) -> Flags:
        return rng.random((stays, 1)) < share

    is_ventilated = illness.is_ventilated
    is_workup = np.isin(HOURS - illness.infection_hour[:, None], (0, 6))
    is_intubation = is_ventilated & ~earlier(is_ventilated)
    is_interrupted = is_trial | is_excursion
    is_adjusted = (illness.peep != earlier(illness.peep)) | is_interrupted | earlier(is_interrupted)
    ventilator = is_ventilated & (every(traits.ventilator_every_hours) | is_adjusted)
    gas = is_workup | is_intubation | is_ventilated & every(traits.gas_every_hours)
    gas |= every(12) & in_share_of_stays(0.4)
    # Some patients have their first blood drawn before they reach the unit.
    draw_minute = round_minute + 20 - 60 * ((HOURS == 0) & in_share_of_stays(0.5))
    return {
        "vitals": Schedule(every(1), round_minute),
        "temperature": Schedule(every(traits.temperature_every_hours), round_minute),
        "neuro": Schedule(every(traits.neuro_every_hours), round_minute),
        "urine": Schedule((HOURS + 1) % traits.urine_every_hours == 0, round_minute),
        "oxygen": Schedule(ventilator | gas | every(8), round_minute),
        # A trial thus lasts 90 minutes and an excursion 30.
        "ventilator": Schedule(ventilator, round_minute + 30 * (is_excursion | earlier(is_trial))),
        "gas": Schedule(gas, round_minute + 12, (3, 15)),
        "routine": Schedule(every(12) | is_workup, draw_minute, (25, 100)),
        "extended": Schedule(every(24) | is_workup, draw_minute, (35, 120)),
        "cardiac": Schedule(every(48) & in_share_of_stays(0.3), draw_minute, (35, 120)),
    }
