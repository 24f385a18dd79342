"""The utility score of the PhysioNet/Computing in Cardiology Challenge 2019 (Reyna et al.)."""

import numpy as np

from modeling.evaluation.alerts import above_every_score
from modeling.evaluation.histogram import Floats, Histogram, at_or_above

# The Challenge's label turns positive this long before the true onset.
LABEL_SHIFT_HOURS = 6
_FALSE_ALARM = -0.05


def alarm_gain(hours_to_onset: Floats) -> Floats:
    """What an alarm earns over silence in each hour. `hours_to_onset` is NaN if never septic.

    The normalised score is the gain of the alarms raised over the sum of all positive gains.
    """
    hour = -hours_to_onset - LABEL_SHIFT_HOURS
    alarm = np.where(hour <= -6, np.maximum((hour + 12) / 6, _FALSE_ALARM), (3 - hour) / 9)
    silence = np.where(hour <= -6, 0, -2 * (hour + 6) / 9)
    return np.select([np.isnan(hour), hour > 3], [_FALSE_ALARM, 0], alarm - silence)


def best_threshold(gains: Histogram) -> float:
    """The threshold with the highest utility, from scores whose outcome is their alarm's gain."""
    earned = at_or_above(gains.outcomes)
    best = int(earned.argmax())
    return float(gains.scores[best]) if earned[best] > 0 else above_every_score(gains)
