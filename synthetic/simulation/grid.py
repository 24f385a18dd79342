"""The simulation's clock. A grid is an array with a row for each stay and a column for each hour.

Times are whole minutes from ICU admission. Treatment changes, and stays end, `CHANGE_MINUTE` past
the hour of the stay, and everything is charted later in that hour. No chart entry thus shares its
minute with the start of a ventilation or an infusion, which readers could order either way.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_HOURS = 14 * 24
HOURS = np.arange(MAX_HOURS)
CHANGE_MINUTE = 5


def change_minute(hour: Ints) -> Ints:
    return hour * 60 + CHANGE_MINUTE


def wander(rng: np.random.Generator, stays: int, stay: Ints, hour: Ints) -> Floats:
    """A slow random curve for each stay, of about unit spread, read at the given cells."""
    knot_hours = 12
    knots = rng.normal(0, 1.2, (stays, MAX_HOURS // knot_hours + 2))
    phase = rng.integers(0, knot_hours, stays)
    knot, past = np.divmod(hour + phase[stay], knot_hours)
    curve: Floats = knots[stay, knot] + np.diff(knots)[stay, knot] * past / knot_hours
    return curve


def earlier[Cell: np.generic](grid: NDArray[Cell], hours: int = 1) -> NDArray[Cell]:
    """Each cell's value that many hours before. Outside the grid it is zero."""
    shifted = np.roll(grid, hours, axis=1)
    shifted[:, (hours > HOURS) | (MAX_HOURS + hours <= HOURS)] = 0
    return shifted


def runs(grid: Floats) -> pl.DataFrame:
    """Each stretch of one non-zero value: stay, minute, end_minute, value."""
    stay, first = np.nonzero((grid != 0) & (grid != earlier(grid)))
    _, last = np.nonzero((grid != 0) & (grid != earlier(grid, -1)))
    return pl.DataFrame(
        {
            "stay": stay,
            "minute": change_minute(first),
            "end_minute": change_minute(last + 1),
            "value": grid[stay, first],
        }
    )
