"""What a study trains: its arms, and the settings that they share."""

import re
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from icufed.errors import InputError

Task = Literal["sepsis_vitals", "sepsis_sofa", "weaning"]
Horizon = Literal[3, 6, 12]
Partition = Literal["site", "care_unit", "admission_type", "hospital", "single"]
Label = Literal["onset_ahead", "challenge"]
Target = Literal["label", "graded"]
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


class Privacy(Settings):
    """An (epsilon, delta) budget for all that one client holds of one patient."""

    epsilon: float = Field(ge=0.1, le=50)
    delta: float = Field(default=1e-5, ge=1e-10, le=0.01)


class Stress(Settings):
    """Simulated attacks on the arm's own model, inside one process. The defaults make none."""

    membership: bool = False
    """Test whether the scores tell training patients from others."""
    update_scale: float = 1
    """One client multiplies each of its updates by this."""
    client: str | None = None
    """That client. By default, the first by name."""

    @property
    def is_poisoned(self) -> bool:
        return self.update_scale != 1


class Arm(Settings):
    """One way to get scores. `horizon_hours`, `seed` and `clients` default to the study's."""

    model: str
    training: str | None = None
    params: dict[str, ParamValue] = {}
    horizon_hours: Horizon | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**32)
    clients: Partition | None = None
    leaks: Leaks = Leaks()
    privacy: Privacy | None = None
    stress: Stress = Stress()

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
            if self.privacy or self.stress != Stress():
                raise ValueError(f"'{self.model}' is not trained: drop privacy and stress.")
            return self
        if self.privacy and self.is_leaky:
            raise ValueError("An arm with leaks cannot be private: drop leaks or privacy.")
        if self.stress.membership and self.is_leaky:
            raise ValueError("The membership test needs an honest split: drop leaks.")
        if self.stress.client and not self.stress.is_poisoned:
            raise ValueError("stress.client names who scales its update: set update_scale too.")
        from modeling.jobs import Recipe  # Loads the model's library, to check its parameters.

        try:
            recipe = Recipe.of(self)
        except InputError as error:
            raise ValueError(error) from error
        if self.stress.is_poisoned and "aggregator" not in recipe.owners():
            raise ValueError("update_scale needs an arm that is trained by fedavg or fedprox.")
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
    label: Label = "onset_ahead"
    """`challenge` is the 2019 Challenge's: every hour counts, and is positive from onset on."""
    target: Target = "label"
    """What training fits. Validation and evaluation always use the label."""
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
        is_plain = (self.label, self.target) == ("onset_ahead", "label")
        if not is_plain and not self.is_sepsis:
            raise ValueError("Weaning has no onset: drop `label` and `target`.")
        for name, arm in self.arms.items():
            if self.target != "label" and arm.stress.membership:
                raise ValueError(
                    f"Arm '{name}': the membership test needs the default target. A graded one "
                    "would itself tell training patients from others."
                )
            if not is_plain and arm.privacy:
                raise ValueError(
                    f"Arm '{name}' is private, which needs the default label and target."
                )
            if self.label == "challenge" and (arm.horizon_hours or self.horizon_hours) != 6:
                raise ValueError("The Challenge's label has one horizon: drop `horizon_hours`.")
            if not self.is_sepsis and (arm.model in RULES or arm.horizon_hours):
                raise ValueError(
                    f"Arm '{name}': weaning has no horizon and no {', '.join(RULES)} score."
                )
        return self
