"""The hidden course of each stay, from which everything charted follows.

Organ failure and inflammation are scaled so that 0 is health and 1 is plainly ill.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from synthetic.simulation.grid import HOURS, MAX_HOURS, Flags, Floats, Ints, wander
from synthetic.simulation.traits import Traits
from synthetic.simulation.ventilator import set_peep

ORGANS = ("lung", "circulation", "kidney", "liver", "clotting", "brain")
SHOCK = 0.9
"""The failure of circulation from which pressors run."""
NEVER = 10 * MAX_HOURS


@dataclass(frozen=True)
class Illness:
    hours: Ints
    """The length of each stay."""
    dies: Flags
    infection_hour: Ints
    """When an infection shows itself: 0 if it did before arrival, `NEVER` without one."""
    is_septic: Flags
    """The infection brings organ failure, from `infection_hour`."""
    frailty: Floats
    """Standard normal. Frail patients wean badly and die more often."""
    inflammation: Floats
    organs: dict[str, Floats]
    peep: Floats

    @property
    def is_present(self) -> Flags:
        return self.hours[:, None] > HOURS

    @property
    def is_ventilated(self) -> Flags:
        return (self.peep > 0) & self.is_present


def draw_illness(rng: np.random.Generator, traits: Traits, patients: pl.DataFrame) -> Illness:
    stays = patients.height
    is_elective = (patients["admission_type"] == "elective").to_numpy()
    frailty = rng.normal((patients["age"].to_numpy() - 63) / 50, 0.95)
    arrives_ill = rng.random(stays) < traits.organ_failure_share
    infection_hour = _infection_hours(rng, traits, arrives_ill)
    is_septic = (infection_hour < NEVER) & (rng.random(stays) < 0.9)

    since_infection = HOURS - np.where(infection_hour == 0, -4, infection_hour)[:, None]
    on_arrival = np.where(arrives_ill, rng.uniform(0.7, 1.5, stays), 0)
    severity = _bout(rng, HOURS, on_arrival, rise_hours=np.ones(stays))
    septic_peak = is_septic * rng.uniform(0.6, 1.4, stays)
    severity += _bout(rng, since_infection, septic_peak, rise_hours=np.full(stays, 2.0))

    # Inflammation builds for hours before an infection shows, but also comes and goes without one.
    infection = _bout(rng, since_infection, np.ones(stays), rng.uniform(12, 36, stays)) ** 0.7
    sterile = 0.45 * wander(rng, stays, np.arange(stays)[:, None], HOURS).clip(0)
    inflammation = 0.85 * infection + sterile
    severity += 0.08 * inflammation

    organs = {organ: severity * rng.uniform(0.3, 1.35, (stays, 1)) for organ in ORGANS}
    arrives_ventilated = rng.random(stays) < np.maximum(0.7 * arrives_ill, 0.4 * is_elective)
    peep = set_peep(rng, organs["lung"], frailty, arrives_ventilated)

    needs_support = (peep > 0) | (organs["circulation"] > SHOCK)
    recovery_hour = _recovery_hours(rng, infection_hour, needs_support)
    hazard = 0.005 * severity**2 * np.exp(0.5 * frailty)[:, None]
    is_fatal = (rng.random(hazard.shape) < hazard) & (HOURS >= 12)
    is_fatal &= (recovery_hour[:, None] > HOURS) & patients["is_last_visit"].to_numpy()[:, None]
    dies = is_fatal.max(axis=1)
    hours = np.where(dies, is_fatal.argmax(axis=1), recovery_hour)

    shows_in_time = infection_hour < hours
    return Illness(
        hours=hours,
        dies=dies,
        infection_hour=np.where(shows_in_time, infection_hour, NEVER),
        is_septic=is_septic & shows_in_time,
        frailty=frailty,
        inflammation=inflammation,
        organs=organs,
        peep=peep,
    )


def _infection_hours(rng: np.random.Generator, traits: Traits, arrives_ill: Flags) -> Ints:
    stays = len(arrives_ill)
    is_prevalent = rng.random(stays) < traits.prevalent_infection_share
    is_late = rng.random(stays) < traits.late_infection_share * np.where(arrives_ill, 0.4, 1)
    late_hour = 14 + rng.gamma(1.5, 18, stays).clip(max=150).astype(int)
    return np.select([is_prevalent, is_late], [0, late_hour], NEVER)


def _bout(rng: np.random.Generator, since_peak: Ints, peak: Floats, rise_hours: Floats) -> Floats:
    """A grid that climbs to `peak` in a straight line, then fades over a few days."""
    rise = (1 + since_peak / rise_hours[:, None]).clip(0, 1)
    fade = np.exp(-((since_peak.clip(0) / rng.uniform(25, 70, (len(peak), 1))) ** 2))
    bout: Floats = peak[:, None] * rise * fade
    return bout


def _recovery_hours(rng: np.random.Generator, infection_hour: Ints, needs_support: Flags) -> Ints:
    """When each patient would leave alive."""
    stays = len(infection_hour)
    usual = 16 + rng.lognormal(np.log(28), 0.7, stays).astype(int)
    treated = np.where(infection_hour < NEVER, infection_hour + rng.integers(60, 120, stays), 0)
    weaned = (needs_support * HOURS).max(axis=1) + rng.integers(12, 30, stays)
    hours: Ints = np.max([usual, treated, weaned], axis=0).clip(max=MAX_HOURS)
    return hours
