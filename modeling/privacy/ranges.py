"""Public ranges of the inputs, in place of the moments and quantiles that the rows would give.

ranges.csv holds round figures for what is usual in an adult ICU, in the mappings' units. None was
computed from data. A poor range costs accuracy, never privacy.
"""

import csv
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from icufed.errors import InputError
from modeling.inputs import variable_and_lag

Range = tuple[float, float]


def public_ranges(inputs: Sequence[str]) -> NDArray[np.float64]:
    """The lows and the highs. Both are 0 for an input without a range, which is then not used."""
    ranges = [range_of(column) for column in inputs]
    if not any(ranges):
        raise InputError("No input has a public range, and a private model needs them.")
    return np.array([found or (0, 0) for found in ranges], dtype=np.float64).T


def public_moments(inputs: Sequence[str]) -> NDArray[np.float64]:
    """A count, sum and sum of squares that make each range two deviations either side."""
    low, high = public_ranges(inputs)
    mean, deviation = (low + high) / 2, (high - low) / 4
    return np.array([np.ones(len(inputs)), mean, mean**2 + deviation**2])


def range_of(column: str) -> Range | None:
    name, _ = variable_and_lag(column)
    table = _table()
    if name in table:
        return table[name]
    if name.startswith("is_") or name.endswith("_is_missing"):
        return 0, 1
    if name.endswith("_age_hours"):
        return 0, 24
    if name.endswith("_frequency_24h"):
        return 0, 1
    parsed = re.fullmatch(r"(.+)_(last|mean|min|max|trend|count)(?:_(\d+)h)?", name)
    if not parsed or parsed[1] not in table:
        return None
    low, high = table[parsed[1]]
    if parsed[2] == "count":
        return 0, int(parsed[3] or 24)
    return ((low - high) / 4, (high - low) / 4) if parsed[2] == "trend" else (low, high)


@cache
def _table() -> dict[str, Range]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return {
            row["name"]: (float(row["low"]), float(row["high"])) for row in csv.DictReader(file)
        }
