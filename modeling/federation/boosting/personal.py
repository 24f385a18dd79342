"""A site adapts the shared model to its own patients. Nothing here is sent anywhere."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

from modeling.federation.boosting.proposals import Grower
from modeling.federation.method import Node
from modeling.models.xgboost import XGBoost
from modeling.rows import Floats, Rows
from modeling.trees import NO_CHILD, Tree, TreePredictor, assemble, margins_of, tree_from_nodes

TREES_BETWEEN_CHECKS = 10
MAX_SHIFT = 20


def personalised(
    shared: TreePredictor, model: XGBoost, node: Node, max_trees: int, min_patients: int
) -> TreePredictor:
    """The shared model, recalibrated and with trees of the site's own, each only if it helps."""
    train, validation = node.data.train, node.data.validation
    if min(_fewest_in_a_class(train), _fewest_in_a_class(validation)) < min_patients:
        return shared
    train_margins, margins = (margins_of(shared.booster, rows.x) for rows in (train, validation))
    added: list[Tree] = []

    shift = _calibrating_shift(train, train_margins)
    if _clear_gain(validation, margins, margins + shift) > 0:
        added, train_margins, margins = [_constant(shift)], train_margins + shift, margins + shift

    params = model.booster_params(node.seed, node.device)
    trees = Grower(model, train, node.seed).trees(params, train_margins, max_trees, turn=0)
    gains = {0: 0.0}
    for count in range(len(trees), 0, -TREES_BETWEEN_CHECKS):
        change = margins_of(assemble(trees[:count], len(shared.inputs)), validation.x)
        gains[count] = _clear_gain(validation, margins, margins + change)
    added += trees[: max(gains, key=gains.__getitem__)]
    return shared.with_trees(added) if added else shared


def _fewest_in_a_class(rows: Rows) -> int:
    return min(len(np.unique(rows.person_id[rows.y == label])) for label in (0, 1))


def _calibrating_shift(rows: Rows, margins: Floats) -> float:
    """The change in log odds after which the risks add up to the number of positives."""

    def excess(shift: float) -> float:
        return float(rows.weight @ (expit(margins + shift, dtype=np.float64) - rows.y))

    return float(brentq(excess, -MAX_SHIFT, MAX_SHIFT))


def _clear_gain(rows: Rows, before: NDArray[Any], after: NDArray[Any]) -> float:
    """The fall in log loss, less its standard error over patients, whose rows are alike."""
    patients = np.unique(rows.person_id, return_inverse=True)[1]
    gains = np.bincount(patients, rows.log_losses(before) - rows.log_losses(after))
    return float(gains.sum() - gains.std() * np.sqrt(len(gains)))


def _constant(value: float) -> Tree:
    no_child, zero = np.array([NO_CHILD]), np.zeros(1, dtype=int)
    return tree_from_nodes(no_child, no_child, zero, np.array([value]), zero)
