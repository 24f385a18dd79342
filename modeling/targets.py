"""Other things to learn from sepsis windows than the built label. None is ever an input."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modeling.evaluation.utility import alarm_gain

FADES_OVER_HORIZONS = 2
HOURS_AFTER_ONSET = 4
LARGEST_ALARM_GAIN = 2


def with_challenge_label(windows: pl.DataFrame, column: str) -> pl.DataFrame:
    """The 2019 Challenge's SepsisLabel, whose first positive row is `onset_at`."""
    is_septic = (pl.col("predicted_at") >= pl.col("onset_at")).fill_null(False)
    return windows.with_columns(is_septic.cast(pl.Int8).alias(column), is_eligible=True)


def graded_for_challenge(windows: pl.DataFrame) -> NDArray[np.float64]:
    """In proportion to what an alarm earns, so that scores rank hours by expected utility."""
    return alarm_gain(_hours_to_onset(windows)).clip(0) / LARGEST_ALARM_GAIN


def graded_for_onset(windows: pl.DataFrame, horizon_hours: int) -> NDArray[np.float64]:
    """A stay's positive hours, spread over the hours around them with their total kept.

    A patient looks much the same an hour before the horizon as an hour inside it, and septic
    patients are few, so each should teach from more than a handful of hours.
    """
    fade = FADES_OVER_HORIZONS * horizon_hours

    def height(hours: NDArray[np.float64]) -> NDArray[np.float64]:
        fading = ((horizon_hours + fade - hours) / fade).clip(0, 1)
        return np.where(hours > -HOURS_AFTER_ONSET, fading, 0)

    total = height(np.arange(-HOURS_AFTER_ONSET, horizon_hours + fade, dtype=np.float64)).sum()
    return np.asarray(height(_hours_to_onset(windows)) * horizon_hours / total)


def _hours_to_onset(windows: pl.DataFrame) -> NDArray[np.float64]:
    """NaN in a stay that is never septic."""
    return (
        (windows["onset_at"] - windows["predicted_at"]).dt.total_hours(fractional=True).to_numpy()
    )
