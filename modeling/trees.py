"""Tree ensembles in XGBoost's JSON format, whoever grew the trees."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from modeling.learning import Predictor
from modeling.rows import Floats

Tree = dict[str, Any]

NO_CHILD = -1
NO_PARENT = 2**31 - 1
STATISTICS = ("base_weights", "loss_changes", "sum_hessian")
"""What XGBoost keeps of each node for SHAP values and importance. Scoring needs none."""


class TreePredictor(Predictor):
    """An ordinary XGBoost model. It scores on the CPU, where the rows are."""

    file_name = "xgboost.json"

    def __init__(self, booster: xgboost.Booster, inputs: tuple[str, ...]) -> None:
        booster.set_param({"device": "cpu"})
        self.booster, self.inputs = booster, inputs

    def score(self, x: Floats) -> Floats:
        # A forest's sum of float32 leaves can pass 1 by rounding.
        return np.asarray(self.booster.inplace_predict(x)).clip(0, 1)

    def dump(self) -> bytes:
        return bytes(self.booster.save_raw("json"))

    @property
    def base_score(self) -> float:
        learner = json.loads(self.booster.save_config())["learner"]
        (base_score,) = json.loads(learner["learner_model_param"]["base_score"])
        return float(base_score)


def load_booster(dumped: bytes) -> xgboost.Booster:
    """XGBoost follows a model's indices unchecked, and a model may have come from elsewhere."""
    learner = json.loads(dumped)["learner"]
    booster, sizes = learner["gradient_booster"], learner["learner_model_param"]
    if booster["name"] != "gbtree" or any(booster["model"]["tree_info"]):
        raise ValueError("The model is not a sum of trees with one output.")
    for tree in booster["model"]["trees"]:
        _require_sound(tree, int(sizes["num_feature"]))
    return xgboost.Booster(model_file=bytearray(dumped))


def _require_sound(tree: Tree, width: int) -> None:
    left, right, parents, inputs = np.array(
        [tree[name] for name in ("left_children", "right_children", "parents", "split_indices")]
    )
    inner = np.flatnonzero(left != NO_CHILD)
    children = np.concatenate([left[inner], right[inner]])
    is_sound = (
        np.array_equal(np.sort(children), np.arange(1, len(left)))
        and np.array_equal(parents[children], np.tile(inner, 2))
        and parents[0] == NO_PARENT
        and (left[inner] > inner).all()
        and (right[inner] == left[inner] + 1).all()
        and ((inputs >= 0) & (inputs < width)).all()
        and not any(tree["split_type"])
    )
    if not is_sound:
        raise ValueError("A tree refers to a node or an input that does not exist.")


def margins_of(booster: xgboost.Booster, x: Floats) -> Floats:
    if not len(x):
        return np.empty(0, dtype=np.float32)
    return np.asarray(booster.inplace_predict(x, predict_type="margin"))


def trees_of(booster: xgboost.Booster) -> list[Tree]:
    return list(
        json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    )


def scaled(tree: Tree, factor: float) -> Tree:
    """The tree with its leaves multiplied. XGBoost keeps a leaf's value in place of a threshold."""
    nodes = zip(tree["split_conditions"], tree["left_children"], strict=True)
    return tree | {
        "split_conditions": [value * factor if left == NO_CHILD else value for value, left in nodes]
    }


def without_statistics(tree: Tree) -> Tree:
    return tree | dict.fromkeys(STATISTICS, [0.0] * len(tree["parents"]))


def tree_from_nodes(
    left: NDArray[Any],
    right: NDArray[Any],
    feature: NDArray[Any],
    threshold_or_value: NDArray[Any],
    is_missing_left: NDArray[Any],
    **statistics: NDArray[Any],
) -> Tree:
    """A tree from arrays over its nodes, root first. A value under the threshold goes left.

    `statistics` are any of `STATISTICS`.
    """
    # XGBoost needs each right child to directly follow its sibling.
    inner = np.flatnonzero(left != NO_CHILD)
    order = np.concatenate([[0], np.column_stack([left[inner], right[inner]]).ravel()])
    # NO_CHILD is -1, so it maps to itself.
    new_id = np.append(np.argsort(order), NO_CHILD)
    zeros = np.zeros(len(order))
    arrays = {
        "left_children": new_id[left[order]],
        "right_children": new_id[right[order]],
        "parents": np.concatenate([[NO_PARENT], new_id[inner].repeat(2)]),
        "split_indices": feature[order] * (left[order] != NO_CHILD),
        "split_conditions": threshold_or_value[order].astype(float),
        "default_left": is_missing_left[order].astype(int),
        "split_type": zeros.astype(int),
        **{name: statistics.get(name, zeros)[order] for name in STATISTICS},
        **dict.fromkeys(
            ["categories", "categories_nodes", "categories_segments", "categories_sizes"], zeros[:0]
        ),
    }
    return {name: values.tolist() for name, values in arrays.items()}


def assemble(
    trees: Sequence[Tree], width: int, base_score: float = 0.5, objective: str = "binary:logistic"
) -> xgboost.Booster:
    """One model of these trees over `width` inputs. The default base score adds 0 to the margin."""
    shape = {"num_deleted": "0", "num_feature": str(width), "size_leaf_vector": "1"}
    model = {
        "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": str(len(trees))},
        "iteration_indptr": list(range(len(trees) + 1)),
        "tree_info": [0] * len(trees),
        "trees": [
            tree | {"id": index, "tree_param": shape | {"num_nodes": str(len(tree["parents"]))}}
            for index, tree in enumerate(trees)
        ],
    }
    learner = {
        "attributes": {},
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": {
            "base_score": f"[{base_score:.9E}]",
            "num_feature": str(width),
            "num_class": "0",
            "num_target": "1",
            "boost_from_average": "0",
        },
        "objective": {"name": objective, "reg_loss_param": {"scale_pos_weight": "1"}},
    }
    return load_booster(json.dumps({"learner": learner, "version": [3, 2, 0]}).encode())
