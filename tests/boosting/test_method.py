"""The shared model: what it is, how well it learns, and what may not change it."""

import json
from dataclasses import replace

import numpy as np
import pytest
import xgboost

from icufed.errors import InputError
from modeling.arms import Arm
from modeling.federation.boosting.leaves import boosted, leaf_sums
from modeling.federation.boosting.method import Boosting
from modeling.federation.boosting.shapes import GRID, Shape, Split
from modeling.federation.refusals import Refusal
from modeling.federation.updates import summed
from modeling.jobs import Recipe
from modeling.rows import Dataset, Rows
from modeling.trees import assemble, margins_of
from tests.boosting.federations import INPUTS, MODEL, RecordingHub, federated, patients, site

TEST = patients(2000, seed=50)
WHOLE = site(900, seed=1)


def loss(fit):
    return fit.predictor.summed_log_loss(TEST) / len(TEST)


def divided(data, shares):
    """The same patients, at several sites."""

    def part(rows, number):
        place = rows.person_id / (rows.person_id.max() + 1)
        return rows[np.digitize(place, np.cumsum(shares)) == number]

    return [
        Dataset(INPUTS, part(data.train, number), part(data.validation, number))
        for number in range(len(shares))
    ]


@pytest.fixture(scope="module")
def two_sites():
    return federated(divided(WHOLE, [0.5, 0.5]))


def test_it_is_what_federated_means_for_xgboost():
    assert isinstance(Recipe.of(Arm(model="xgboost", training="federated")).method(), Boosting)


def test_plain_xgboost_loads_and_explains_the_model(two_sites, tmp_path):
    (tmp_path / "model.json").write_bytes(two_sites.predictor.dump())
    booster, matrix = xgboost.Booster(model_file=tmp_path / "model.json"), xgboost.DMatrix(TEST.x)
    assert booster.num_boosted_rounds() == two_sites.trees
    np.testing.assert_allclose(booster.predict(matrix), two_sites.predictor.score(TEST.x), 1e-6)
    shares = booster.predict(matrix.slice(range(200)), pred_contribs=True)
    np.testing.assert_allclose(shares.sum(axis=1), margins_of(booster, TEST.x[:200]), atol=1e-4)
    assert np.abs(shares[:, 0]).mean() > 5 * np.abs(shares[:, 3]).mean()


def test_eight_small_sites_match_pooling_and_beat_each_alone():
    sites = divided(WHOLE, [1 / 8] * 8)
    shared = loss(federated(sites))
    assert shared < loss(MODEL.fit(WHOLE, 1, "cpu")) + 0.003
    assert shared < min(loss(MODEL.fit(one, 1, "cpu")) for one in sites) - 0.005


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.05, 0.05], [0.1] * 10])
def test_the_step_does_not_depend_on_the_number_or_sizes_of_sites(shares):
    method = Boosting(rounds=3, shapes_per_round=8)
    alone, several = RecordingHub([WHOLE], method), RecordingHub(divided(WHOLE, shares), method)
    expected = alone.fit().predictor.score(TEST.x)
    several.ask = lambda step, arrays: alone.asked.pop(0)
    np.testing.assert_allclose(several.fit().predictor.score(TEST.x), expected, rtol=1e-4)


def test_many_sites_do_not_make_more_trees_in_a_round():
    assert federated(divided(WHOLE, [0.1] * 10), rounds=1).trees == 8


def test_leaves_are_those_of_boosting_the_same_shapes_on_the_pooled_rows():
    def shape(*questions):
        return Shape(tuple(Split(n, at, GRID.searchsorted(cut), 0) for n, at, cut in questions))

    shapes = [shape((0, 0, 90), (2, 1, 2.5)), shape((0, 2, 37), (1, 0, 80)), shape((0, 0, 95))] * 3
    sums = {
        str(at): leaf_sums(shapes, one.train, np.full(len(one.train), -1.5))
        for at, one in enumerate(divided(WHOLE, [0.7, 0.2, 0.1]))
    }
    actual = margins_of(assemble(boosted(shapes, summed(sums), MODEL), 4), WHOLE.train.x)

    expected = np.zeros(len(WHOLE.train))
    for leaves in (one.route(WHOLE.train.x.T) for one in shapes):
        risk = 1 / (1 + np.exp(1.5 - expected))
        gradient = np.bincount(leaves, risk - WHOLE.train.y)
        expected -= (0.1 * gradient / (np.bincount(leaves, risk * (1 - risk)) + 10))[leaves]
    # Within a round the loss is taken as quadratic, so they agree closely but not exactly.
    assert np.abs(actual - expected).max() < 0.12 * np.abs(expected).max()


@pytest.mark.parametrize(
    "extra",
    [
        site(4, seed=2, intercept=3, lactate_effect=-3),
        site(30, seed=2, intercept=-50),
        Dataset(INPUTS, TEST[:0], TEST[:0]),
    ],
    ids=["tiny and misleading", "no positives", "no rows"],
)
def test_a_weak_site_proposes_nothing_and_does_no_harm(two_sites, extra):
    hub = RecordingHub([*divided(WHOLE, [0.5, 0.5]), extra], Boosting(shapes_per_round=8))
    fit = hub.fit()
    assert not any(len(replies["site 2"]["shapes"]) for replies in hub.asked)
    assert loss(fit) < loss(two_sites) + 0.003
    assert hub.method.personalise(MODEL, hub.nodes["site 2"], fit.predictor) is fit.predictor


def test_it_keeps_the_round_with_the_least_summed_validation_loss():
    sites, method = divided(WHOLE, [0.5, 0.5]), Boosting(shapes_per_round=8)
    hub = RecordingHub(sites, method)
    fit = hub.fit()
    losses = [summed(replies)["loss"].item() for replies in hub.totalled]
    assert fit.chosen_round == np.argmin(losses) == len(losses) - 1 - method.patience
    assert fit.predictor.summed_log_loss(WHOLE.validation) == pytest.approx(min(losses), rel=1e-5)


def test_every_round_is_run_when_validation_lacks_a_class_and_trips_stay_within_60():
    blind = replace(site(60, seed=1), validation=TEST[:0])
    hub = RecordingHub([blind], Boosting(shapes_per_round=1))
    fit = hub.fit()
    assert (fit.chosen_round, fit.validation_loss) == (hub.method.rounds, None)
    census = 1
    assert census + len(hub.asked) + len(hub.totalled) <= 60


def test_the_same_replies_give_the_same_model(two_sites):
    again = federated(divided(WHOLE, [0.5, 0.5]))
    assert json.loads(again.predictor.dump()) == json.loads(two_sites.predictor.dump())


def test_sites_too_small_to_propose_get_a_clear_message():
    with pytest.raises(InputError, match="No client could grow a tree with 10 of its patients"):
        federated([site(8, seed, intercept=0) for seed in range(3)])


def test_a_site_that_sends_a_broken_shape_is_named():
    hub = RecordingHub([WHOLE], Boosting())
    hub.ask = lambda step, arrays: {"north": {"shapes": np.array([[0, 4, 1, 0]], np.uint16)}}
    with pytest.raises(Refusal, match="north"):
        hub.fit()


def test_weights_count_as_repeated_rows():
    rows, shapes = patients(50, seed=3), [Shape((Split(0, 0, GRID.searchsorted(85), 1),))] * 2
    twice, heavy = Rows.joined([rows, rows]), replace(rows, weight=rows.weight * 2)
    one, other = (leaf_sums(shapes, r, np.zeros(len(r))) for r in (twice, heavy))
    assert all(np.allclose(one[name], other[name]) for name in one)
