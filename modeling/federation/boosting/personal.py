"""A site adapts the shared model to its own patients. Nothing here is sent anywhere."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit

from modeling.federation.method import Node
from modeling.models.xgboost import XGBoost
from modeling.rows import Floats, Rows
from modeling.trees import TreePredictor, assemble, margins_of, scaled, trees_of

MAX_SHIFT = 20


def personalised(
    shared: TreePredictor, model: XGBoost, node: Node, own_share: float, min_patients: int
) -> TreePredictor:
    """The shared model, blended with the site's own and recalibrated, each only if it helps."""
    data, validation = node.data, node.data.validation
    if min(_fewest_in_a_class(data.train), _fewest_in_a_class(validation)) < min_patients:
        return shared
    own = model.fit(data, node.seed, node.device).predictor if own_share else shared
    assert isinstance(own, TreePredictor)
    margins = (margins_of(one.booster, validation.x) for one in (shared, own))
    share, shift = adaptation(validation, *margins, own_share=own_share)
    if not share and not shift:
        return shared
    parts = [(one, weight) for one, weight in ((shared, 1 - share), (own, share)) if weight]
    trees = [scaled(tree, weight) for one, weight in parts for tree in trees_of(one.booster)]
    intercept = shift + sum(weight * logit(one.base_score) for one, weight in parts)
    return TreePredictor(assemble(trees, len(data.inputs), expit(intercept)), shared.inputs)


def adaptation(
    validation: Rows, shared: Floats, own: Floats, *, own_share: float
) -> tuple[float, float]:
    """The share of the site's own log odds, and a shift. Each is 0 unless validation favours it.

    Two models' errors partly cancel, so any gain is enough for the blend. The shift is fitted to
    these very rows, so its gain must be clear.
    """
    blend = shared + own_share * (own - shared)
    if validation.summed_log_loss(blend) >= validation.summed_log_loss(shared):
        own_share, blend = 0, shared
    shift = _calibrating_shift(validation, blend)
    return own_share, shift if _clear_gain(validation, blend, blend + shift) > 0 else 0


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
