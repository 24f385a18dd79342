"""The sums that a site sends for a batch of shapes, and the trees that their totals yield."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from modeling.federation.boosting.shapes import Shape
from modeling.learning import Arrays
from modeling.models.xgboost import XGBoost
from modeling.rows import Floats, Rows
from modeling.trees import Tree

_LEAST_CURVATURE = 1e-6


def leaf_sums(shapes: Sequence[Shape], rows: Rows, margins: Floats) -> Arrays:
    """The log loss's `gradient` summed in each leaf, and its `hessian` in each pair of leaves.

    Leaves are numbered through the batch. The Hessian matrix travels as its upper triangle.
    """
    risk = expit(margins, dtype=np.float64)
    row_gradients, row_hessians = rows.weight * (risk - rows.y), rows.weight * risk * (1 - risk)
    starts, routes = _starts(shapes), [shape.route(rows.columns) for shape in shapes]
    sizes, spans = np.diff(starts), list(map(slice, starts, starts[1:], strict=False))
    gradient, hessian = np.zeros(starts[-1]), np.zeros((starts[-1], starts[-1]))
    for span, route, size in zip(spans, routes, sizes, strict=True):
        gradient[span] = np.bincount(route, row_gradients, size)
    for one, other in combinations_with_replacement(range(len(shapes)), 2):
        pairs = routes[one] * sizes[other] + routes[other]
        block = np.bincount(pairs, row_hessians, sizes[one] * sizes[other])
        hessian[spans[one], spans[other]] = block.reshape(sizes[one], sizes[other])
    return {"gradient": gradient, "hessian": hessian[np.triu_indices_from(hessian)].astype("f4")}


def boosted(shapes: Sequence[Shape], totals: Arrays, model: XGBoost) -> list[Tree]:
    """Give each shape in turn the leaf values that XGBoost would, on all sites' rows."""
    starts, gradient = _starts(shapes), totals["gradient"].astype(np.float64)
    hessian = np.zeros((starts[-1], starts[-1]))
    hessian[np.triu_indices_from(hessian)] = totals["hessian"]
    trees = []
    for shape, span in zip(shapes, map(slice, starts, starts[1:], strict=False), strict=True):
        slope, cover = shape.node_sums(gradient[span]), shape.node_sums(hessian.diagonal()[span])
        steps = -slope / np.maximum(cover + model.reg_lambda, _LEAST_CURVATURE)
        values = model.learning_rate * steps[shape.leaves]
        gains = _split_gains(shape, -slope * steps)
        trees.append(shape.tree(values, base_weights=steps, loss_changes=gains, sum_hessian=cover))
        # The later shapes' gradients, once this tree is added.
        gradient += values @ hessian[span]
    return trees


def _split_gains(shape: Shape, scores: NDArray[np.float64]) -> NDArray[np.float64]:
    inner, gains = [split.node for split in shape.splits], np.zeros_like(scores)
    gains[inner] = scores[1::2] + scores[2::2] - scores[inner]
    return gains


def _starts(shapes: Sequence[Shape]) -> NDArray[np.intp]:
    """The number of each shape's first leaf, and last the number of leaves."""
    return np.cumsum([0, *(len(shape.leaves) for shape in shapes)])
