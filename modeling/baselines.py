"""Scores to hold models against: bedside rules, and two controls that see no measurement."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from icufed.errors import InputError
from modeling.arms import RULES
from modeling.inputs import ICULOS
from modeling.selection import WINDOW_KEYS, Selection, Split, uniform

Baseline = Callable[[pl.DataFrame], NDArray[np.float64]]

HOUR_EDGES = np.array([*range(0, 24, 2), *range(24, 72, 6), 72, 96, 120, 168, 240, 336])
# Each band of hours starts with this many windows at the overall rate, to steady the sparse ones.
PRIOR_WINDOWS = 200


def baseline(model: str, windows: Mapping[str, pl.DataFrame], selection: Selection) -> Baseline:
    """The function that scores a site's windows. `windows` holds those of every site."""
    if model in RULES:
        return _rule(model, windows)
    if model == "random":
        return lambda rows: uniform(rows.select(WINDOW_KEYS), selection.seed, "random control")
    return rate_by_hour(np.sum([hour_counts(rows, selection) for rows in windows.values()], 0))


def _rule(name: str, windows: Mapping[str, pl.DataFrame]) -> Baseline:
    column = f"rule_{name}"
    for site, rows in windows.items():
        if rows.height and rows[column].is_null().all():
            raise InputError(
                f"Site '{site}' lacks the inputs of the {name} score. "
                f"Remove the arm with `model: {name}`, or that site."
            )
    return lambda rows: rows[column].fill_null(0).cast(pl.Float64).to_numpy()


def hour_counts(rows: pl.DataFrame, selection: Selection) -> NDArray[np.float64]:
    """Positive training windows, then all of them, by band of hours. They add up across sites."""
    rows = selection.labelled(rows)
    train = rows.filter((selection.splits(rows) == Split.train) & rows["is_eligible"].to_numpy())
    hours = train[ICULOS].to_numpy().clip(HOUR_EDGES[0], HOUR_EDGES[-1])
    groups = hours[train[selection.label].to_numpy() == 1], hours
    return np.array([np.histogram(group, HOUR_EDGES)[0] for group in groups], np.float64)


def rate_by_hour(counts: NDArray[np.float64]) -> Baseline:
    """The training rate of positives at that time of the stay, from counts summed over sites.

    Risk is high early and late in a stay, so the raw hours would understate what they tell.
    """
    positives, totals = counts
    overall = positives.sum() / max(totals.sum(), 1)
    rates = (positives + PRIOR_WINDOWS * overall) / (totals + PRIOR_WINDOWS)
    centres = (HOUR_EDGES[:-1] + HOUR_EDGES[1:]) / 2
    return lambda rows: np.interp(rows[ICULOS].to_numpy(), centres, rates)
