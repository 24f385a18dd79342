"""The settings of an evaluation."""

import math
from typing import Literal

from pydantic import Field

from modeling.arms import Settings

DEFAULT_ALERT_RATE = 0.05
SWEEP_RATES = tuple(percent / 100 for percent in range(1, 11))
DECISION_THRESHOLD = 0.5
LEAD_CAPS_HOURS = (24, 48)
# The quantiles of the leads that are at most this many hours.
LEAD_QUANTILES = {
    math.inf: {"lead_q1_hours": 0.25, "median_lead_hours": 0.5, "lead_q3_hours": 0.75},
    48: {"median_lead_within_48h_hours": 0.5},
}
DETECTION_WINDOWS_HOURS = (6, 12, 24)
PERSISTENCE_WINDOWS = (2, 3)
SNOOZE_HOURS = (4, 12)
MIN_SUBGROUP_PATIENTS = 10


class EvaluationPlan(Settings):
    alert_rate: float = Field(default=DEFAULT_ALERT_RATE, gt=0, lt=1)
    bootstrap_draws: int = Field(default=1000, ge=100, le=10_000)
    bootstrap_seed: int = Field(default=2026, ge=0)
    bootstrap_unit: Literal["person", "stay"] = "person"
    challenge_utility: bool = False
    """Add the 2019 Challenge's score, which takes the true onset to be 6 h after `onset_at`."""
