"""What a site sends, and what it accepts."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.federation.boosting.method import Boosting
from modeling.federation.boosting.shapes import (
    BELOW_EVERY_VALUE,
    GRID,
    Shape,
    Split,
    pack_shapes,
    unpack_shapes,
)
from modeling.trees import NO_CHILD, assemble, load_booster, margins_of, trees_of
from tests.boosting.federations import INPUTS, MODEL, RecordingHub, federated, site

EAGER = MODEL.model_copy(update={"reg_lambda": 0, "min_child_weight": 0, "max_bin": 256})
STUMP = Shape((Split(0, 1, 9000, 1),))


def proposed(data, min_patients):
    hub = RecordingHub([data], Boosting(rounds=3, min_patients=min_patients), EAGER)
    hub.fit()
    packed = np.concatenate([replies["site 0"]["shapes"] for replies in hub.asked])
    return unpack_shapes(packed, len(INPUTS), hub.method.max_leaves)


@pytest.mark.parametrize("floor", [10, 30])
def test_every_leaf_holds_enough_patients_however_many_rows_one_has(floor):
    data = site(300, seed=1)
    x, y, persons = (values.copy() for values in (data.train.x, data.train.y, data.train.person_id))
    x[:200, 3], y[:200], persons[:200] = 50, 1, 0
    data = replace(data, train=replace(data.train, x=x, y=y, person_id=persons))

    def fewest(shapes):
        routes = [shape.route(x.T) for shape in shapes]
        return min(len(set(persons[route == leaf])) for route in routes for leaf in set(route))

    assert fewest(proposed(data, floor)) >= floor
    assert fewest(proposed(data, 1)) == 1


def test_no_threshold_tells_of_a_sites_extreme_values():
    data = site(300, seed=1)
    splits = [split for shape in proposed(data, 10) for split in shape.splits]
    assert len(splits) > 200
    for split in (split for split in splits if split.grid_point != BELOW_EVERY_VALUE):
        values, threshold = data.train.x[:, split.input], GRID[split.grid_point]
        for side in (values < threshold, values >= threshold):
            assert len(set(data.train.person_id[side])) >= 10


def test_the_models_thresholds_have_three_digits_and_are_no_patients_value():
    data = site(300, seed=1)
    thresholds = np.float32(
        [
            value
            for tree in trees_of(federated([data], rounds=2).predictor.booster)
            for value, left in zip(tree["split_conditions"], tree["left_children"], strict=True)
            if left != NO_CHILD and value != GRID[BELOW_EVERY_VALUE]
        ]
    )
    assert thresholds.tolist() == np.float32([f"{value:.3g}" for value in thresholds]).tolist()
    assert len(thresholds) > 100 and not np.isin(thresholds, data.train.x).any()


def test_only_shapes_travel_in_the_open_and_sums_have_one_size_at_every_site():
    hub = RecordingHub([site(400, seed=1), site(40, seed=2)], Boosting(rounds=2))
    hub.fit()
    assert hub.method.open_steps == ("propose",)
    for reply in (reply for replies in hub.asked for reply in replies.values()):
        assert list(reply) == ["shapes"]
        assert (reply["shapes"].dtype, reply["shapes"].shape[1]) == (np.uint16, 4)
    for replies in hub.totalled:
        large, small = ({name: sums.shape for name, sums in r.items()} for r in replies.values())
        assert large == small and set(large) == {"gradient", "hessian", "loss"}


@st.composite
def shapes(draw):
    leaves, splits = [0], []
    for index in range(draw(st.integers(1, 15))):
        node = leaves.pop(draw(st.integers(0, len(leaves) - 1)))
        point = draw(st.sampled_from([BELOW_EVERY_VALUE, *GRID.searchsorted([-1, 0, 1, 2])]))
        splits.append(Split(node, draw(st.integers(0, 2)), int(point), draw(st.integers(0, 1))))
        leaves += [2 * index + 1, 2 * index + 2]
    return Shape(tuple(splits))


@given(shapes())
def test_a_shape_survives_packing_and_routes_rows_as_xgboost_does(shape):
    x = np.random.default_rng(0).choice([np.nan, -1, 0, 0.5, 1, 2, 3], (200, 3)).astype("f4")
    assert unpack_shapes(pack_shapes([shape, STUMP]), 3, 16) == [shape, STUMP]
    booster = assemble([shape.tree(np.arange(len(shape.leaves)))], 3)
    assert margins_of(booster, x).tolist() == shape.route(x.T).tolist()


@pytest.mark.parametrize(
    "splits",
    [
        [[1, 0, 1, 0]],
        [[0, 3, 1, 0]],
        [[0, 0, len(GRID), 0]],
        [[0, 0, 1, 2]],
        [[0, 0, 1, 0], [3, 0, 1, 0]],
        [[0, 0, 1, 0], [1, 0, 1, 0], [1, 0, 1, 0]],
        [[node, 0, 1, 0] for node in range(4)],
        [[0, 0, 1]],
    ],
)
def test_a_broken_shape_is_refused(splits):
    with pytest.raises(ValueError, match=r"shape|split"):
        unpack_shapes(np.array(splits, np.uint16), width=3, max_leaves=4)


@pytest.mark.parametrize(
    "change",
    [
        {"left_children": [7, -1, -1]},
        {"left_children": [0, -1, -1]},
        {"parents": [2**31 - 1, 0, 9]},
        {"split_indices": [3, 0, 0]},
        {"split_type": [1, 0, 0]},
    ],
)
def test_a_broken_tree_never_reaches_xgboost(change):
    model = json.loads(assemble([STUMP.tree(np.ones(2))], 3).save_raw("json"))
    model["learner"]["gradient_booster"]["model"]["trees"][0] |= change
    with pytest.raises(ValueError, match="does not exist"):
        load_booster(json.dumps(model).encode())
