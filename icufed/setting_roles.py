"""What each build setting decides for a task, and so when two sites must agree on it."""

from enum import Enum, auto

from icufed.site import READING_SETTINGS

# A source's own delay is a fact about its data, and a seed only moves persons between splits.
_LOCAL = READING_SETTINGS | {"lab_delay_hours", "seed"}
_SEPSIS_RULE_PREFIXES = ("sepsis_", "sofa_", "suspicion", "cultures", "intubated_gcs")
_SEPSIS_ROWS = ("first_window_hour", "windows_per_stay")
_SEPSIS_ONLY_PREFIXES = (*_SEPSIS_RULE_PREFIXES, *_SEPSIS_ROWS, "missingness_indicators")
_WEANING_ONLY_PREFIXES = ("weaning_", "peep_", "breathing_trial_")


class Role(Enum):
    NONE = auto()
    """Sites may differ in it."""
    ROWS = auto()
    """Which rows are trained and tested on. A saved model can score other rows too."""
    SEPSIS_RULE = auto()
    DEFINITION = auto()
    """Any other part of what an input or a label means."""


def role_of(setting: str, task: str) -> Role:
    unused = _SEPSIS_ONLY_PREFIXES if task == "weaning" else _WEANING_ONLY_PREFIXES
    if setting in _LOCAL or setting.startswith(unused):
        return Role.NONE
    if setting in (*_SEPSIS_ROWS, "stratify_splits"):
        return Role.ROWS
    return Role.SEPSIS_RULE if setting.startswith(_SEPSIS_RULE_PREFIXES) else Role.DEFINITION
