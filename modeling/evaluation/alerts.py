"""From scores to alerts: the sepsis paper's threshold, and rules that quieten the stream.

Rows are in order of stay, then time.
"""

import math

import numpy as np

from modeling.evaluation.histogram import (
    RELATIVE_BIN_WIDTH,
    Booleans,
    Floats,
    Histogram,
    Integers,
    at_or_above,
    quantile,
)


def alert_threshold(validation: Histogram, alert_rate: float) -> float:
    """The 1 - alpha quantile of the validation scores. A score at or above it alerts.

    Tied scores alert together. Where they would overrun the alert rate, the threshold moves up to
    the next score, or above them all. On rounded scores it is always the edge of a bin.
    """
    scores, rows = validation.scores, validation.counts.sum()
    allowed = rows - math.ceil((rows - 1) * (1 - alert_rate))
    silent = int((at_or_above(validation.counts) > allowed).sum())
    if silent == len(scores):
        return above_every_score(validation)
    level = float(quantile(scores, validation.counts, 1 - alert_rate))
    is_overrun = silent > 0 and level <= scores[silent - 1]
    return float(scores[silent]) if is_overrun or validation.is_rounded else level


def above_every_score(histogram: Histogram) -> float:
    highest = float(histogram.scores[-1])
    return highest + max(abs(highest), 1) * RELATIVE_BIN_WIDTH


def persistent(is_alert: Booleans, stay: Integers, windows: int) -> Booleans:
    """Alert only where this many windows in a row of one stay reach the threshold."""
    held = is_alert.copy()
    held[: windows - 1] = False
    for back in range(1, windows):
        held[back:] &= is_alert[:-back] & (stay[back:] == stay[:-back])
    return held


def snoozed(is_alert: Booleans, stay: Integers, hours: Floats, snooze_hours: float) -> Booleans:
    """After an alert, that stay is silent until `snooze_hours` have passed."""
    rows = np.flatnonzero(is_alert)
    heard = np.zeros_like(is_alert)
    last_stay, last_hour = -1, 0.0
    for row, this_stay, hour in zip(
        rows.tolist(), stay[rows].tolist(), hours[rows].tolist(), strict=True
    ):
        if this_stay != last_stay or round(hour - last_hour, 6) >= snooze_hours:
            heard[row] = True
            last_stay, last_hour = this_stay, hour
    return heard


def first_in_stay(rows: Integers, stay: Integers) -> Integers:
    """Of the ascending row numbers, the first of each stay."""
    return rows.compress(np.diff(stay[rows], prepend=-1) != 0)
