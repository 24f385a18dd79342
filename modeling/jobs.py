"""One model to train, as plain settings that can be sent to a client."""

from pkgutil import resolve_name
from typing import Any, Self

from pydantic import ValidationError, model_validator

from icufed.errors import InputError, unknown_name
from modeling.arms import BASELINES, Arm, ParamValue, Settings
from modeling.federation import METHODS
from modeling.federation.method import Method
from modeling.learning import Model
from modeling.models import MODEL_NAMES, model_class
from modeling.rows import Census
from modeling.selection import Selection

UNFEDERATED = ("local", "pooled")


class Recipe(Settings):
    """A model, a way to train it, and the hyperparameters that differ from their defaults."""

    model: str
    training: str
    params: dict[str, ParamValue]

    @classmethod
    def of(cls, arm: Arm) -> Self:
        training = arm.training or ""
        if training == "federated" and arm.model in MODEL_NAMES:
            training = next(iter(_methods_for(arm.model)), training)
        return cls(model=arm.model, training=training, params=arm.params)

    @property
    def is_federated(self) -> bool:
        return self.training in METHODS

    def learner(self) -> Model:
        return model_class(self.model)(**self._params_of(model_class(self.model)))

    def method(self) -> Method[Any]:
        kind: type[Method[Any]] = resolve_name(METHODS[self.training][1])
        return kind(**self._params_of(kind))

    def owners(self) -> dict[str, type[Settings]]:
        """By hyperparameter, the class that declares it: the method's, else the model's."""
        kinds: list[type[Settings]] = [model_class(self.model)]
        if self.is_federated:
            kinds.append(resolve_name(METHODS[self.training][1]))
        return {name: kind for kind in kinds for name in kind.model_fields}

    def all_params(self) -> dict[str, ParamValue]:
        return self.learner().model_dump() | (
            self.method().model_dump() if self.is_federated else {}
        )

    def _params_of(self, kind: type[Settings]) -> dict[str, Any]:
        owners = self.owners()
        return {name: value for name, value in self.params.items() if owners[name] is kind}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.model not in MODEL_NAMES:
            raise unknown_name("model", self.model, [*MODEL_NAMES, *BASELINES])
        methods = _methods_for(self.model)
        allowed = [*UNFEDERATED, *methods, *(["federated"] if methods else [])]
        if self.training not in (*UNFEDERATED, *methods):
            raise InputError(
                f"{self.model} needs `training` to be one of {', '.join(allowed)}"
                + (f", not '{self.training}'." if self.training else ".")
            )
        for name in sorted(self.params.keys() - self.owners().keys()):
            raise unknown_name(f"{self.model} parameter", name, self.owners())
        try:
            self.all_params()
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"Parameter '{fault['loc'][0]}': {fault['msg']}.") from error
        return self


class Job(Settings):
    recipe: Recipe
    selection: Selection
    inputs: tuple[str, ...]

    def require_both_classes(self, census: Census) -> None:
        if not census.can_train:
            raise InputError(
                f"The eligible training windows hold {census.positives:.0f} positive and "
                f"{census.negatives:.0f} negative labels ({self.selection.label}), and a model "
                "needs both. Add patients or sites, or check the label's definition."
            )


def _methods_for(model: str) -> list[str]:
    return [name for name, (family, _) in METHODS.items() if family == model_class(model).family]
