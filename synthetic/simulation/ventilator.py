"""Invasive ventilation, hour by hour: intubation, steps of PEEP, setbacks and extubation."""

import numpy as np

from synthetic.simulation.grid import MAX_HOURS, Flags, Floats

LOWEST_PEEP = 5
INTUBATION_LUNG_FAILURE = 0.9
EXTUBATION_LUNG_FAILURE = 0.55
SETTLING_HOURS = 8
HOURLY_WEANING_CHANCE = 0.2


def set_peep(
    rng: np.random.Generator, lung: Floats, frailty: Floats, arrives_ventilated: Flags
) -> Floats:
    """The grid of set PEEP, which is 0 off the ventilator.

    A reduction or an extubation may bring a setback some hours later, which undoes it. Frail
    patients and those with worse lungs have more of them.
    """
    stays = len(frailty)
    grid = np.zeros((stays, MAX_HOURS))
    peep = np.zeros(stays)
    held_hours = np.full(stays, SETTLING_HOURS)
    setback_hour = np.where(arrives_ventilated, 0, -1)
    for hour in range(MAX_HOURS):
        failure = lung[:, hour]
        needed = LOWEST_PEEP + np.round(4 * failure)
        is_on = peep > 0
        has_setback = setback_hour == hour
        is_settled = (held_hours >= SETTLING_HOURS) & (setback_hour < hour)
        is_weaned = is_on & is_settled & (rng.random(stays) < HOURLY_WEANING_CHANCE)

        intubates = ~is_on & (has_setback | is_settled & (failure > INTUBATION_LUNG_FAILURE))
        raises = is_on & (has_setback | is_settled & (needed >= peep + 4))
        lowers = is_weaned & (peep > LOWEST_PEEP) & (peep >= needed)
        extubates = is_weaned & (peep == LOWEST_PEEP) & (failure < EXTUBATION_LUNG_FAILURE)

        setback_log_odds = -1.9 + 2.3 * frailty + failure - hour / 100
        fails = (lowers | extubates) & (rng.logistic(size=stays) < setback_log_odds)
        setback_hour = np.where(fails, hour + rng.integers(4, 20, stays), setback_hour)

        step = rng.integers(2, 4, stays)
        following = np.select(
            [intubates, raises, lowers, extubates],
            [needed + step, peep + step, np.maximum(peep - step, LOWEST_PEEP), 0],
            peep,
        )
        held_hours = np.where(following == peep, held_hours + 1, 0)
        grid[:, hour] = peep = following
    return grid
