"""A shared ensemble as it travels: one batch of trees per round, on top of an intercept."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from modeling.federation.method import Node
from modeling.learning import Arrays
from modeling.rows import Floats
from modeling.trees import Tree, TreePredictor, assemble, margins_of

Packed = NDArray[np.uint8]


def pack(trees: Sequence[Tree]) -> Packed:
    return np.frombuffer(zlib.compress(json.dumps(trees).encode()), dtype=np.uint8)


def unpack(packed: Packed) -> list[Tree]:
    return list(json.loads(zlib.decompress(packed.tobytes())))


@dataclass(frozen=True)
class Ensemble:
    intercept: float
    batches: tuple[Packed, ...] = ()

    def with_batch(self, trees: Sequence[Tree]) -> Self:
        return type(self)(self.intercept, (*self.batches, pack(trees)))

    def arrays(self) -> Arrays:
        batches = {f"batch {index}": batch for index, batch in enumerate(self.batches)}
        return {"intercept": np.array([self.intercept]), **batches}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        count = sum(name.startswith("batch ") for name in arrays)
        batches = tuple(arrays[f"batch {index}"] for index in range(count))
        return cls(arrays["intercept"].item(), batches)

    def predictor(self, inputs: tuple[str, ...]) -> TreePredictor:
        trees = [tree for batch in self.batches for tree in unpack(batch)]
        return TreePredictor(assemble(trees, len(inputs), expit(self.intercept)), inputs)

    def margins(self, node: Node) -> list[Floats]:
        """Of the node's training and validation rows. Only batches new to its cache are applied."""
        splits = (node.data.train, node.data.validation)
        history = [self.intercept, *(batch.tobytes() for batch in self.batches)]
        applied, margins = node.cache.get("margins", ([], []))
        if not applied or applied != history[: len(applied)]:
            applied = history[:1]
            margins = [np.full(len(rows), self.intercept, dtype=np.float32) for rows in splits]
        for batch in self.batches[len(applied) - 1 :]:
            booster = assemble(unpack(batch), len(node.data.inputs))
            margins = [
                before + margins_of(booster, rows.x)
                for before, rows in zip(margins, splits, strict=True)
            ]
        node.cache["margins"] = history, margins
        return list(margins)
