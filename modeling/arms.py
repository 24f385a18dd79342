"""What a study trains: its arms, and the settings that they share."""

import re
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from icufed.errors import InputError

Task = Literal["sepsis_vitals", "sepsis_sofa", "weaning"]
Horizon = Literal[3, 6, 12]
Partition = Literal["site", "care_unit", "admission_type", "hospital", "single"]
Device = Literal["auto", "cpu", "cuda"]
ParamValue = bool | int | float | str

# Scores that need no training. Every sepsis study gets the controls, under these arm names.
RULES = ("sofa", "qsofa", "news")
CONTROLS = {"control_hours": "hours_since_admission", "control_random": "random"}
BASELINES = (*RULES, *CONTROLS.values())


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Leaks(Settings):
    """Deliberate leaks, to measure what each would add. The defaults leak nothing."""

    iculos: bool = False
    """Hours since admission become an input."""
    split_by: Literal["person", "stay", "window"] = "person"
    contamination: float = Field(default=0, ge=0, le=1)
    """The fraction of test windows that are also trained on."""

    @property
    def names(self) -> list[str]:
        present = {
            "ICULOS as an input": self.iculos,
            f"split by {self.split_by}": self.split_by != "person",
            f"{self.contamination * 100:g}% of test windows trained on": self.contamination > 0,
        }
        return [name for name, is_present in present.items() if is_present]


class Arm(Settings):
    """One way to get scores. `horizon_hours`, `seed` and `clients` default to the study's."""

    model: str
    training: str | None = None
    params: dict[str, ParamValue] = {}
    horizon_hours: Horizon | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**32)
    clients: Partition | None = None
    leaks: Leaks = Leaks()

    @property
    def is_baseline(self) -> bool:
        return self.model in BASELINES

    @property
    def is_leaky(self) -> bool:
        return bool(self.leaks.names)

    @model_validator(mode="after")
    def _check_recipe(self) -> Self:
        if self.is_baseline:
            if self.training or self.params or self.is_leaky:
                raise ValueError(f"'{self.model}' is not trained: drop training, params and leaks.")
            return self
        from modeling.jobs import Recipe  # Loads the model's library, to check its parameters.

        try:
            Recipe.of(self)
        except InputError as error:
            raise ValueError(error) from error
        return self


class TrainingPlan(Settings):
    task: Task
    horizon_hours: Horizon = 6
    seed: int = Field(default=2026, ge=0, lt=2**32)
    folds: int | None = Field(default=None, ge=2)
    clients: Partition = "site"
    device: Device = "auto"
    tuning_trials: int = Field(default=0, ge=0)
    negatives_per_positive: float | None = Field(default=10, gt=0)
    """How many negative windows training keeps for each positive one. None keeps all."""
    arms: dict[str, Arm] = Field(min_length=1)

    @property
    def is_sepsis(self) -> bool:
        return self.task != "weaning"

    @property
    def all_arms(self) -> dict[str, Arm]:
        """The study's arms, then the controls."""
        controls = CONTROLS if self.is_sepsis else {}
        return self.arms | {name: Arm(model=model) for name, model in controls.items()}

    @field_validator("arms")
    @classmethod
    def _check_names(cls, arms: dict[str, Arm]) -> dict[str, Arm]:
        for name in arms:
            if name in CONTROLS:
                raise ValueError(f"'{name}' names a control that is always run. Rename the arm.")
            if not re.fullmatch(r"\w[\w .+%-]{0,79}", name):
                raise ValueError(
                    f"The arm name '{name}' also names a folder. Start it with a letter or digit, "
                    "and use at most 80 letters, digits, spaces and _ . + % -"
                )
        return arms

    @model_validator(mode="after")
    def _check_task(self) -> Self:
        for name, arm in self.arms.items():
            if not self.is_sepsis and (arm.model in RULES or arm.horizon_hours):
                raise ValueError(
                    f"Arm '{name}': weaning has no horizon and no {', '.join(RULES)} score."
                )
        return self
