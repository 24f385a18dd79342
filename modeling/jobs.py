"""One model to train, as plain settings that can be sent to a client."""

from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from pydantic import ValidationError, model_validator

from icufed.errors import InputError, unknown_name
from icufed.site import Site
from modeling.arms import BASELINES, Arm, ParamValue, Privacy, Settings
from modeling.federation import METHODS
from modeling.federation.method import Method, Node
from modeling.learning import Arrays, Model
from modeling.models import MODEL_NAMES, model_class
from modeling.privacy import PRIVATE_METHODS
from modeling.privacy.ledger import Ledger
from modeling.privacy.method import CENSUS_STEP as CENSUS_STEP
from modeling.privacy.method import PrivateMethod
from modeling.privacy.selection import PrivateSelection
from modeling.rows import Census
from modeling.selection import Selection

UNFEDERATED = ("local", "pooled")


class Recipe(Settings):
    """A model, a way to train it, and the hyperparameters that differ from their defaults."""

    model: str
    training: str
    params: dict[str, ParamValue]
    privacy: Privacy | None = None

    @classmethod
    def of(cls, arm: Arm) -> Self:
        training = arm.training or ""
        if training == "federated" and arm.model in MODEL_NAMES:
            training = next(iter(_methods_for(arm.model)), training)
        return cls(model=arm.model, training=training, params=arm.params, privacy=arm.privacy)

    @property
    def is_federated(self) -> bool:
        return self.training in METHODS

    def learner(self) -> Model:
        return model_class(self.model)(**self._params_of(model_class(self.model)))

    def method(self) -> Method[Any]:
        kind = self._method_class()
        return kind(**self._params_of(kind))

    def owners(self) -> dict[str, type[Settings]]:
        """By hyperparameter, the class that declares it: the method's, else the model's."""
        kinds: list[type[Settings]] = [model_class(self.model)]
        if self.is_federated:
            kinds.append(self._method_class())
        owners = {name: kind for kind in kinds for name in kind.model_fields}
        if issubclass(method := kinds[-1], PrivateMethod):
            unused = method.replaces.model_fields.keys() - method.model_fields.keys()
            return {name: kind for name, kind in owners.items() if name not in unused}
        return owners

    def all_params(self) -> dict[str, ParamValue]:
        values = self.learner().model_dump() | (
            self.method().model_dump() if self.is_federated else {}
        )
        return {name: values[name] for name in self.owners()}

    def _method_class(self) -> type[Method[Any]]:
        path = PRIVATE_METHODS[self.training] if self.privacy else METHODS[self.training][1]
        kind: type[Method[Any]] = resolve_name(path)
        return kind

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
        if self.privacy and self.training not in PRIVATE_METHODS:
            raise InputError(
                "`privacy` needs a logistic, lstm, transformer or xgboost arm with `training` "
                f"federated, or one of {', '.join(PRIVATE_METHODS)}."
            )
        for name in sorted(self.params.keys() - self.owners().keys()):
            kind = f"{'private ' * bool(self.privacy)}{self.model} parameter"
            raise unknown_name(kind, name, self.owners())
        try:
            self.all_params()
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"Parameter '{fault['loc'][0]}': {fault['msg']}.") from error
        return self


class Job(Settings):
    recipe: Recipe
    selection: PrivateSelection | Selection
    inputs: tuple[str, ...]

    @classmethod
    def of(cls, recipe: Recipe, selection: Selection, inputs: tuple[str, ...]) -> Self:
        rows = PrivateSelection.of(selection) if recipe.privacy else selection
        return cls(recipe=recipe, selection=rows, inputs=inputs)

    def require_fit(self, site: Site) -> None:
        if self.recipe.privacy and site.settings.get("stratify_splits"):
            raise InputError(
                "With stratify_splits, one patient can move others between splits, which the "
                "privacy budget does not cover. Build the sites without it."
            )

    def run_step(self, step: str, node: Node, arrays: Arrays, ledger: Ledger) -> Arrays:
        """A client's reply. The client alone decides what a private job's budget allows."""
        model, method, privacy = self.recipe.learner(), self.recipe.method(), self.recipe.privacy
        if privacy is None:
            ledger.allow_job_without_privacy()
            if step == CENSUS_STEP:
                return {"census": np.array(node.data.census)}
            return method.steps()[step](model, node, arrays)
        assert isinstance(method, PrivateMethod) and isinstance(self.selection, PrivateSelection)
        job, bounds = self.model_dump_json(), self.selection.bounds
        return method.answer(
            model, node, step, arrays, job=job, privacy=privacy, bounds=bounds, ledger=ledger
        )

    def require_both_classes(self, census: Census) -> None:
        if not census.can_train:
            raise InputError(
                f"The eligible training windows hold {census.positives:.0f} positive and "
                f"{census.negatives:.0f} negative labels ({self.selection.label}), and a model "
                "needs both. Add patients or sites, or check the label's definition."
            )

    @model_validator(mode="after")
    def _check(self) -> Self:
        is_fit = isinstance(self.selection, PrivateSelection) and not self.selection.leaks.names
        if self.recipe.privacy and not is_fit:
            raise InputError("A private job's rows must not depend on other patients.")
        return self


def _methods_for(model: str) -> list[str]:
    return [name for name, (family, _) in METHODS.items() if family == model_class(model).family]
