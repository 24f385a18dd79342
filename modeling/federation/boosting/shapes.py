"""A tree without its leaf values: what it asks of a row, and nothing about any row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.rows import Floats
from modeling.trees import NO_CHILD, Tree, tree_from_nodes

_MAGNITUDES = [digits * 10.0**power for power in range(-5, 4) for digits in range(100, 1000)]
_NEGATIVES = [np.finfo(np.float32).min, *(-value for value in reversed(_MAGNITUDES))]
GRID = np.array([*_NEGATIVES, 0, *_MAGNITUDES], dtype=np.float32)
"""The only thresholds that a shape can hold: three significant digits, from 0.001 to 999,000."""
BELOW_EVERY_VALUE = 0
"""The point of the grid at which a split only asks whether the input is missing."""


class Split(NamedTuple):
    node: int
    input: int
    grid_point: int
    is_missing_left: int

    def goes_right(self, values: Floats) -> NDArray[np.bool_]:
        threshold = GRID[self.grid_point]
        return np.asarray(values >= threshold if self.is_missing_left else ~(values < threshold))


@dataclass(frozen=True)
class Shape:
    splits: tuple[Split, ...]
    """Node 0 is the root, and split `i` makes nodes `2i + 1` (left) and `2i + 2`."""

    @property
    def leaves(self) -> NDArray[np.intp]:
        """The nodes that are not split."""
        return np.delete(np.arange(2 * len(self.splits) + 1), [split.node for split in self.splits])

    def route(self, columns: Floats) -> NDArray[np.intp]:
        """Each row's place in `leaves`. `columns` holds one input after another."""
        last_node = 2 * len(self.splits)
        nodes = np.zeros(columns.shape[1], dtype=np.min_scalar_type(last_node))
        for index, split in enumerate(self.splits):
            descent = nodes.dtype.type(2 * index + 1 - split.node)
            nodes += (nodes == split.node) * (descent + split.goes_right(columns[split.input]))
        return np.searchsorted(self.leaves, np.arange(last_node + 1)).take(nodes)

    def node_sums(self, by_leaf: NDArray[Any]) -> NDArray[np.float64]:
        """For each node, the sum over the leaves under it."""
        sums = np.zeros(2 * len(self.splits) + 1)
        sums[self.leaves] = by_leaf
        for index, split in reversed(list(enumerate(self.splits))):
            sums[split.node] = sums[2 * index + 1] + sums[2 * index + 2]
        return sums

    def tree(self, leaf_values: NDArray[Any], **statistics: NDArray[Any]) -> Tree:
        inner, inputs, grid_points, is_missing_left = np.array(self.splits).T
        size = 2 * len(inner) + 1
        left, values = np.full(size, NO_CHILD), np.zeros(size, dtype=np.float32)
        features, defaults = np.zeros((2, size), dtype=int)
        left[inner] = np.arange(1, size, 2)
        features[inner], defaults[inner] = inputs, is_missing_left
        values[inner], values[self.leaves] = GRID[grid_points], leaf_values
        right = left + (left != NO_CHILD)
        return tree_from_nodes(left, right, features, values, defaults, **statistics)


def pack_shapes(shapes: Sequence[Shape]) -> NDArray[np.uint16]:
    """One row per split. A new shape starts at each root."""
    splits = [split for shape in shapes for split in shape.splits]
    return np.array(splits, dtype=np.uint16).reshape(-1, len(Split._fields))


def unpack_shapes(packed: NDArray[Any], width: int, max_leaves: int) -> list[Shape]:
    """Shapes over `width` inputs. They come from other parties, so anything else is refused."""
    if packed.dtype != np.uint16 or packed.shape[1:] != (len(Split._fields),):
        raise ValueError("These are not packed shapes.")
    rootless, *parts = np.split(packed, np.flatnonzero(packed[:, 0] == 0))
    if len(rootless) or (packed[:, 1:] >= [width, len(GRID), 2]).any():
        raise ValueError("A split has no root, or an unknown input or threshold.")
    for nodes in (part[:, 0] for part in parts):
        are_made = (nodes <= 2 * np.arange(len(nodes))).all()
        if len(nodes) >= max_leaves or not are_made or len(set(nodes)) < len(nodes):
            raise ValueError(f"A shape is not a tree of at most {max_leaves} leaves.")
    return [Shape(tuple(Split(*split) for split in part.tolist())) for part in parts]
