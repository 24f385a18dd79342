"""Private boosting: many shallow random trees a round, with leaf values from noisy sums."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.special import expit

from modeling.federation.ensemble import Ensemble
from modeling.federation.method import Hub, Node
from modeling.learning import Arrays, Fit
from modeling.models.xgboost import XGBoost
from modeling.privacy.accounting import Schedule
from modeling.privacy.curator import Curator, Indices
from modeling.privacy.method import ROUND_STEP, PrivateMethod, Rate
from modeling.privacy.questions import Questioner, leaves_of, shape_of
from modeling.rows import Floats

# Hessians are smaller than gradients, and would otherwise get little of a patient's clip.
_HESSIAN_SCALE = 2
_LEAST_HESSIAN = 1e-9
_PATIENTS_PER_BLOCK = 4096


class PrivateBoosting(PrivateMethod[XGBoost]):
    replaces = XGBoost

    rounds: PositiveInt = 40
    sampling_rate: Rate = 1
    clip: PositiveFloat = 0.5
    """For each tree, as a root mean square over the round's trees."""
    shapes_per_round: Annotated[int, Field(ge=8, le=512)] = 32
    max_depth: Annotated[int, Field(ge=1, le=6)] = 3
    learning_rate: PositiveFloat = 0.12
    damping: PositiveFloat = 5
    """XGBoost's reg_lambda, in standard deviations of the noise on a leaf's sum."""

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.sampling_rate, self.rounds)

    def coordinate(self, model: XGBoost, hub: Hub) -> Fit:
        ensemble, questioner = Ensemble(hub.census.log_odds), Questioner(hub.inputs, hub.seed)
        for _ in range(self.rounds):
            batch = questioner.draw(self.shapes_per_round, self.max_depth)
            gradient, scaled = hub.total(ROUND_STEP, ensemble.arrays() | {"batch": batch})["sums"]
            hessian = (scaled / _HESSIAN_SCALE).clip(min=_LEAST_HESSIAN)
            questioner.learn(batch, gradient, hessian)
            values = self.leaf_values(gradient, hessian)
            trees = [shape_of(one).tree(leaves) for one, leaves in zip(batch, values, strict=True)]
            ensemble = ensemble.with_batch(trees)
        shift = self.calibration_shift(hub, ensemble.arrays())
        shared = replace(ensemble, intercept=ensemble.intercept + shift).predictor(hub.inputs)
        return Fit(shared, None, self.rounds, self.rounds * self.shapes_per_round)

    def leaf_values(self, gradient: NDArray[Any], hessian: NDArray[Any]) -> NDArray[np.float64]:
        """Damped Newton steps, from sums by tree and leaf. All trees see the same error in the
        mean score, so they share the step that mends it, and otherwise leave the mean alone."""
        trees, leaves = gradient.shape
        # Every tree's leaves hold the same rows, so their totals differ by the noise alone.
        damping = self.damping * gradient.sum(axis=1).std(ddof=1) / np.sqrt(leaves)
        common = gradient.sum() / (hessian.sum() + trees * damping)
        values = -self.learning_rate * (gradient - common * hessian) / (hessian + damping)
        means = np.average(values, axis=1, weights=hessian, keepdims=True)
        return np.asarray(values - means - common / trees)

    def run_round(self, model: XGBoost, node: Node, curator: Curator, arrays: Arrays) -> Arrays:
        rows, leaves, batch = curator.rows, 2**self.max_depth, arrays["batch"]
        if batch.shape != (self.shapes_per_round, self.max_depth, 3):
            raise ValueError("The batch is not of the job's size.")
        routes = np.array([leaves_of(questions, rows.columns) for questions in batch])
        risk, weight = expit(self.margins(model, node, arrays)), rows.weight / curator.bounds.unit
        terms = np.array([risk - rows.y, _HESSIAN_SCALE * risk * (1 - risk)], dtype=float) * weight

        def leaf_sums(patients: Indices) -> Iterator[Floats]:
            for start in range(0, len(patients), _PATIENTS_PER_BLOCK):
                block = patients[start : start + _PATIENTS_PER_BLOCK]
                chosen, owners, _ = curator.rows_of(block)
                sums = np.empty((len(block), 2, len(batch), leaves), dtype=np.float32)
                own_terms = terms[:, chosen]
                for tree, route in enumerate(routes[:, chosen]):
                    cells = owners * leaves + route
                    for kind, term in enumerate(own_terms):
                        by_cell = np.bincount(cells, term, len(block) * leaves)
                        sums[:, kind, tree] = by_cell.reshape(-1, leaves)
                yield sums.reshape(len(block), -1)

        clip = self.clip * np.sqrt(len(batch))
        total = curator.noisy_sum(leaf_sums, 2 * len(batch) * leaves, clip)
        return {"sums": total.reshape(2, len(batch), leaves)}

    def margins(self, model: XGBoost, node: Node, arrays: Arrays) -> NDArray[Any]:
        margins, _ = Ensemble.from_arrays(arrays).margins(node)
        return margins
