"""A random forest, grown by scikit-learn and stored as XGBoost trees, which need no pickle."""

from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from modeling.learning import Fit, Model, Search
from modeling.rows import Dataset, Rows
from modeling.trees import NO_CHILD, Tree, TreePredictor, assemble, load_booster, tree_from_nodes


class RandomForest(Model):
    family = "forest"
    can_use_cuda = False

    trees: PositiveInt = 200
    max_depth: Annotated[PositiveInt, Search(4, 20)] = 12
    min_leaf_share: Annotated[float, Field(gt=0, lt=0.5), Search(0.0002, 0.05)] = 0.001
    """The least share of the training rows that a leaf may hold."""

    def fit(self, data: Dataset, seed: int, device: str) -> Fit:
        forest = RandomForestClassifier(
            self.trees,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf_share,
            random_state=seed,
            n_jobs=-1,
        ).fit(data.train.x, data.train.y)
        trees = [converted(tree, data.train, 1 / self.trees) for tree in forest.estimators_]
        booster = assemble(trees, len(data.inputs), base_score=0, objective="reg:squarederror")
        predictor = TreePredictor(booster, data.inputs)
        loss = None
        if data.census.can_validate:
            loss = predictor.summed_log_loss(data.validation) / data.census.validation_size
        return Fit(predictor, loss, trees=self.trees)

    def load(self, dumped: bytes, inputs: tuple[str, ...], device: str) -> TreePredictor:
        return TreePredictor(load_booster(dumped), inputs)


def converted(grown: DecisionTreeClassifier, rows: Rows, share: float) -> Tree:
    """The tree with, in each leaf, `share` times the weighted rate of positives that reach it."""
    nodes = grown.tree_
    leaves = nodes.apply(rows.x)
    positives = np.bincount(leaves, rows.weight * rows.y, nodes.node_count)
    totals = np.bincount(leaves, rows.weight, nodes.node_count)
    # scikit-learn goes left at x <= t, XGBoost at x < t: take the least float32 above t.
    # t is infinite where a split only separates the missing values.
    limit = np.finfo(np.float32).max
    nearest = nodes.threshold.clip(max=limit).astype(np.float32)
    thresholds = np.where(nearest > nodes.threshold, nearest, np.nextafter(nearest, limit))
    is_leaf = nodes.children_left == NO_CHILD
    thresholds[is_leaf] = share * positives[is_leaf] / totals[is_leaf]
    return tree_from_nodes(
        nodes.children_left,
        nodes.children_right,
        nodes.feature,
        thresholds,
        nodes.missing_go_to_left,
    )


MODEL = RandomForest
