"""Each model against an independent tool or a value worked out beforehand."""

import subprocess
import sys

import numpy as np
import pytest
import torch
import xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from modeling.inputs import positions_by_variable
from modeling.jobs import Recipe
from modeling.learning import Fit
from modeling.models import model_class
from modeling.models.random_forest import converted
from modeling.networks.encoding import Encoding, moments
from modeling.reading import Reader
from modeling.rows import Dataset
from modeling.saved import load_predictor
from modeling.trees import assemble
from modeling.tuning import tuned
from tests.training.sites import job_and_clients, run, scores, two_sites, windows, write_site

NAN = np.nan


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    job, clients = job_and_clients(two_sites(tmp_path_factory.mktemp("models")), "xgboost", "local")
    return Reader().dataset(clients[0], job.selection)


def test_a_network_sees_scaled_values_carried_forward_and_when_they_were_measured():
    inputs = ("x_temp_lag0", "x_temp_lag1", "x_temp_lag2", "x_map_lag0", "x_weight")
    train = np.array([[36, NAN, 38, 60, 70], [NAN, NAN, NAN, 80, 70]], dtype=np.float32)
    encoding = Encoding(inputs, with_masks=True).fit(moments(train))
    (encoded,) = encoding.encode(np.array([[NAN, 39, NAN, 900, 90]], dtype=np.float32))
    two_hours_ago, an_hour_ago, now, weight = encoded.split(6)
    # Temperature and MAP: their values, whether each was just measured, and how fresh each is.
    assert two_hours_ago.tolist() == [0, 0, 0, 0, 0, 0]
    assert an_hour_ago.tolist() == [2, 0, 1, 0, 1, 0]
    assert now.tolist() == pytest.approx([2, 5, 0, 1, 2 / 3, 1])
    # Weight never varied in training, so nothing was learnt about another value.
    assert weight.tolist() == pytest.approx([0, 1])


def test_summaries_belong_to_their_variable():
    inputs = ["x_rate_lag0", "x_rate_set_lag0", "x_rate_set_last", "x_rate_last", "x_rated"]
    assert positions_by_variable(inputs) == {"rate": [0, 3], "rate_set": [1, 2], "rated": [4]}


def test_logistic_regression_agrees_with_scikit_learn(data):
    model = model_class("logistic")(
        rounds=1, local_epochs=150, batch_size=10_000, learning_rate=0.1, weight_decay=0
    )
    network = model.fit(data, 1, "cpu").predictor
    encoded = network.encoding.encode(data.train.x).numpy()
    reference = LogisticRegression(alpha=0, tol=1e-8).fit(encoded, data.train.y)
    np.testing.assert_allclose(
        network.score(data.train.x), reference.predict_proba(encoded)[:, 1], atol=2e-3
    )


def test_xgboost_stops_where_its_own_early_stopping_does(data):
    model = model_class("xgboost")(learning_rate=0.5, patience=5, subsample=1, colsample_bytree=1)
    fit = model.fit(data, 1, "cpu")
    reference = xgboost.train(
        model.booster_params(1, "cpu"),
        xgboost.DMatrix(data.train.x, data.train.y, weight=data.train.weight),
        model.rounds,
        evals=[(xgboost.DMatrix(data.validation.x, data.validation.y), "validation")],
        early_stopping_rounds=5,
        verbose_eval=False,
    )
    assert fit.trees == fit.predictor.booster.num_boosted_rounds() == reference.best_iteration + 1
    assert fit.validation_loss == pytest.approx(reference.best_score, rel=1e-4)


def test_a_converted_tree_scores_as_scikit_learn_does(data):
    rows = data.train
    grown = DecisionTreeClassifier(min_samples_leaf=3, random_state=0).fit(rows.x, rows.y)
    booster = assemble([converted(grown, rows, 1)], len(data.inputs), 0, "reg:squarederror")
    on_thresholds = grown.tree_.threshold[np.isfinite(grown.tree_.threshold)].astype(np.float32)
    x = np.concatenate([data.validation.x, on_thresholds[:, None].repeat(len(data.inputs), 1)])
    np.testing.assert_allclose(booster.inplace_predict(x), grown.predict_proba(x)[:, 1], atol=1e-6)


@pytest.mark.parametrize("model", ["lstm", "transformer"])
def test_sequence_models_take_inputs_that_have_no_hours(data, model):
    plain = Dataset(tuple(f"x_{index}" for index in range(7)), data.train, data.validation)
    fit = model_class(model)(rounds=3, learning_rate=0.02).fit(plain, 1, "cpu")
    uninformed = data.validation.summed_log_loss(
        np.full(len(data.validation), data.census.log_odds)
    )
    assert fit.validation_loss < 0.85 * uninformed / data.census.validation_size


def test_a_network_leaves_the_callers_random_numbers_alone(data):
    before = torch.get_rng_state()
    model_class("lstm")(rounds=1).fit(data, 1, "cpu")
    assert torch.equal(before, torch.get_rng_state())


def test_scores_stay_calibrated_when_most_negatives_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr("modeling.selection.MIN_NEGATIVES", 1)
    site = write_site(tmp_path / "a", windows(2000, intercept=-4))
    arms = {
        "logistic": {"model": "logistic", "training": "fedavg", "params": {"learning_rate": 0.03}},
        "xgboost": {"model": "xgboost", "training": "pooled", "params": {"learning_rate": 0.3}},
        "forest": {
            "model": "random_forest",
            "training": "pooled",
            "params": {"trees": 10, "min_leaf_share": 0.02},
        },
    }
    _, predictions = run({"a": site}, arms, negatives_per_positive=3)
    rate = predictions["label"].mean()
    assert rate < 0.07
    for arm in arms:
        assert scores(predictions, arm).mean() == pytest.approx(rate, rel=0.2), arm


def test_tuning_spends_its_budget_keeps_the_best_trial_and_leaves_given_parameters():
    tried = []

    def fit(recipe):
        tried.append(recipe.all_params())
        return Fit(None, abs(tried[-1]["mu"] - 0.3))

    recipe = Recipe(model="lstm", training="fedprox", params={"hidden_size": 8})
    best, _ = tuned(recipe, fit, trials=8, seed=1)
    assert len(tried) == 8
    assert tried[0] == recipe.all_params()
    assert {params["hidden_size"] for params in tried} == {8}
    assert best.all_params() == min(tried, key=lambda params: abs(params["mu"] - 0.3)) != tried[0]
    assert tuned(recipe, fit, trials=8, seed=1)[0] == best


def test_a_tuned_arm_is_saved_with_the_parameters_that_won(tmp_path):
    sites = two_sites(tmp_path)
    arms = {"arm": {"model": "lstm", "training": "fedavg", "params": {"rounds": 1}}}
    untuned, _ = run(sites, arms)
    summary, _ = run(sites, arms, tuning_trials=4)
    (fit,) = summary["arm"].fits
    assert summary["arm"].round_trips == 4 * untuned["arm"].round_trips
    assert fit.validation_loss < untuned["arm"].fits[0].validation_loss
    assert (
        load_predictor(tmp_path / "models" / "arm").body[-1].in_features
        == fit.params["hidden_size"]
    )


def test_imports_stay_light():
    program = (
        "import sys, modeling.arms; assert not {'torch', 'xgboost', 'flwr'} & set(sys.modules); "
        "import modeling.models.lstm, modeling.models.transformer, modeling.models.logistic; "
        "assert not {'dbt', 'prefect', 'flwr'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
