"""A site grows trees, and cuts each down to a shape that describes no small group of patients."""

from collections import deque
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from modeling.federation.boosting.shapes import BELOW_EVERY_VALUE, GRID, Shape, Split
from modeling.models.xgboost import XGBoost
from modeling.rows import Floats, Rows
from modeling.trees import NO_CHILD, Tree, trees_of


class Grower:
    """Boosts on one part of a site's rows at a time, in place of XGBoost's `subsample`, which
    spends as long on a row that it leaves out as on one that it keeps."""

    def __init__(self, model: XGBoost, rows: Rows, seed: int) -> None:
        self._model, self._rows = model, rows
        self._count = min(int(1 / model.subsample), len(rows))
        self._parts = np.random.default_rng(seed).permutation(len(rows)) % self._count
        self._matrices: dict[int, xgboost.DMatrix] = {}

    def trees(self, params: dict[str, Any], margins: Floats, count: int, turn: int) -> list[Tree]:
        """Boost on from `margins`, with the part whose turn it is."""
        part = turn % self._count
        is_in_part = self._parts == part
        if part not in self._matrices:
            self._matrices[part] = self._model.matrix(self._rows[is_in_part])
        self._matrices[part].set_base_margin(margins[is_in_part])
        params = params | {"base_score": 0.5, "subsample": self._model.subsample * self._count}
        return trees_of(xgboost.train(params, self._matrices[part], count))


class Pruner:
    def __init__(self, rows: Rows, min_patients: int) -> None:
        self._columns, self._min_patients = rows.columns, min_patients
        self._patients = np.unique(rows.person_id, return_inverse=True)[1]
        self._allowed_by_input: dict[int, range] = {}

    def shapes(self, trees: list[Tree]) -> list[Shape]:
        """A tree with no split left after pruning is dropped."""
        return [shape for shape in map(self._pruned, trees) if shape.splits]

    def _pruned(self, tree: Tree) -> Shape:
        splits: list[Split] = []
        pending = deque([(0, 0, np.arange(len(self._patients)))])
        while pending:
            source, node, rows = pending.popleft()
            if tree["left_children"][source] == NO_CHILD:
                continue
            split = self._on_grid(tree, source, node)
            goes_right = split.goes_right(self._columns[split.input].take(rows))
            left, right = rows.compress(~goes_right), rows.compress(goes_right)
            if self._has_enough_patients(left) and self._has_enough_patients(right):
                pending.append((tree["left_children"][source], 2 * len(splits) + 1, left))
                pending.append((tree["right_children"][source], 2 * len(splits) + 2, right))
                splits.append(split)
            else:
                # The split is left out, and its larger side's subtree takes all of its rows.
                pending.append((self._larger_child(tree, source, rows), node, rows))
        return Shape(tuple(splits))

    def _larger_child(self, tree: Tree, source: int, rows: NDArray[np.intp]) -> int:
        """By the tree's own threshold, since the one on the grid may send every value right."""
        values = self._columns[tree["split_indices"][source]].take(rows)
        is_below = values < np.float32(tree["split_conditions"][source])
        goes_left = np.where(np.isnan(values), tree["default_left"][source], is_below)
        return int(tree["left_children" if goes_left.mean() > 0.5 else "right_children"][source])

    def _on_grid(self, tree: Tree, source: int, node: int) -> Split:
        """XGBoost's thresholds are patients' values, the site's extremes among them."""
        input, is_missing_left = tree["split_indices"][source], tree["default_left"][source]
        point = int(GRID.searchsorted(np.float32(tree["split_conditions"][source])))
        if point in self._allowed(input):
            return Split(node, input, point, is_missing_left)
        # Nearly all values lie on one side, so the split is as good as "was it measured?".
        return Split(node, input, BELOW_EVERY_VALUE, is_missing_left=True)

    def _allowed(self, input: int) -> range:
        """The points of the grid that have values of enough patients on both sides."""
        if input not in self._allowed_by_input:
            values = self._columns[input]
            low, high = self._outermost(values), -self._outermost(-values)
            self._allowed_by_input[input] = range(*GRID.searchsorted([low, high], side="right"))
        return self._allowed_by_input[input]

    def _outermost(self, values: Floats) -> np.float32:
        """The lowest value that enough patients reach."""
        lowest = np.full(self._patients.max() + self._min_patients, np.inf, dtype=np.float32)
        np.fmin.at(lowest, self._patients, values)
        return np.float32(np.sort(lowest)[self._min_patients - 1])

    def _has_enough_patients(self, rows: NDArray[np.intp]) -> bool:
        patients = np.count_nonzero(np.bincount(self._patients.take(rows)))
        return int(patients) >= self._min_patients
