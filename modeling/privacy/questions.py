"""Random tree shapes, from public ranges. Each level of a tree asks all its rows one question."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.federation.boosting.shapes import BELOW_EVERY_VALUE, GRID, Shape, Split
from modeling.inputs import positions_by_variable
from modeling.privacy.ranges import public_ranges
from modeling.rows import Floats

Questions = NDArray[np.int64]
"""For one tree, a row per level: the input, the grid point, and whether missing values go left."""

_SHARE_ASKING_IF_MISSING = 0.15
# An input's gain is judged as if it had been tried this often more, with its variable's mean gain.
_PRIOR_TRIALS = 2


def leaves_of(questions: Questions, columns: Floats) -> NDArray[np.uint8]:
    """Each row's leaf: its answers, as binary digits. `columns` holds one input after another."""
    leaves = np.zeros(columns.shape[1], dtype=np.uint8)
    for question in questions.tolist():
        split = Split(0, *question)
        leaves += leaves + split.goes_right(columns[split.input])
    return leaves


def shape_of(questions: Questions) -> Shape:
    levels = [(node + 1).bit_length() - 1 for node in range(2 ** len(questions) - 1)]
    return Shape(tuple(Split(node, *questions[at].tolist()) for node, at in enumerate(levels)))


class Questioner:
    """Asks more often about inputs that have gained. It sees only noisy totals, so that is free."""

    def __init__(self, inputs: Sequence[str], seed: int) -> None:
        self._low, self._high = public_ranges(inputs)
        self._random = np.random.default_rng(seed)
        self._variables = np.zeros(len(inputs), dtype=int)
        for variable, positions in enumerate(positions_by_variable(inputs).values()):
            self._variables[positions] = variable
        self._gains, self._trials = np.zeros((2, len(inputs)))

    def draw(self, trees: int, depth: int) -> Questions:
        gains, trials = (np.bincount(self._variables, one) for one in (self._gains, self._trials))
        prior = ((gains + _PRIOR_TRIALS) / (trials + _PRIOR_TRIALS))[self._variables]
        odds = (self._gains + _PRIOR_TRIALS * prior) / (self._trials + _PRIOR_TRIALS)
        odds *= self._high > self._low
        inputs = self._random.choice(len(odds), (trees, depth), p=odds / odds.sum())
        points = GRID.searchsorted(self._random.uniform(self._low[inputs], self._high[inputs]))
        asks_if_missing = self._random.random(inputs.shape) < _SHARE_ASKING_IF_MISSING
        points[asks_if_missing] = BELOW_EVERY_VALUE
        is_missing_left = asks_if_missing | (self._random.random(inputs.shape) < 0.5)
        return np.stack([inputs, points, is_missing_left], axis=-1)

    def learn(self, batch: Questions, gradient: NDArray[Any], hessian: NDArray[Any]) -> None:
        """Credit each question with the gradient that it alone separates, the mean being 1."""
        for level in range(batch.shape[1]):
            sides, sizes = (
                sums.reshape(len(batch), 2**level, 2, -1).sum(axis=(1, 3))
                for sums in (gradient, hessian)
            )
            gains = (sides[:, 0] - sides.sum(axis=1) * sizes[:, 0] / sizes.sum(axis=1)) ** 2
            np.add.at(self._gains, batch[:, level, 0], gains / gains.mean())
            np.add.at(self._trials, batch[:, level, 0], 1)
