"""Bagging, with the faults that other implementations have had, and as the weaning paper ran it."""

import numpy as np
import pytest
from scipy.special import logit

from modeling.reading import Reader
from modeling.trees import trees_of
from tests.training.sites import federate, job_and_clients, two_sites, windows, write_site

EXACT = {"subsample": 1, "colsample_bytree": 1, "colsample_bynode": 1}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bagging")
    return {
        "a": write_site(folder / "a", windows(400, seed=1, intercept=-3.5)),
        "b": write_site(folder / "b", windows(200, seed=2, intercept=-1)),
    }


@pytest.fixture(scope="module")
def x():
    return windows(20, seed=3).select("^x_.*$").to_numpy()


def test_two_clients_and_three_local_rounds_make_six_trees_in_either_order(sites):
    job, clients = job_and_clients(sites, "xgboost", "bagging", rounds=1, local_rounds=3)
    fit, reversed_fit = federate(job, clients), federate(job, clients[::-1])
    assert fit.trees == len(trees_of(fit.predictor.booster)) == 6
    assert fit.predictor.dump() == reversed_fit.predictor.dump()


def test_the_step_is_not_multiplied_by_the_number_of_clients(sites, x):
    job, (client, _) = job_and_clients(
        sites, "xgboost", "bagging", rounds=2, local_rounds=3, **EXACT
    )
    copies = [client.model_copy(update={"name": name}) for name in "xyz"]
    data = Reader().dataset(client, job.selection)
    plain = job.recipe.learner().model_copy(update={"rounds": 6}).fit(data, 1, "cpu")
    assert plain.trees == 6
    np.testing.assert_allclose(
        federate(job, copies).predictor.score(x), plain.predictor.score(x), rtol=1e-4
    )


def test_the_intercept_is_the_rate_over_all_clients(sites, x):
    job, clients = job_and_clients(sites, "xgboost", "bagging", rounds=1, learning_rate=1e-9)
    labels = np.concatenate([Reader().dataset(one, job.selection).train.y for one in clients])
    np.testing.assert_allclose(federate(job, clients).predictor.score(x), labels.mean(), rtol=1e-5)


def test_a_tiny_client_counts_for_its_size(tmp_path, x):
    sites = two_sites(tmp_path) | {"c": write_site(tmp_path / "c", windows(1, intercept=9))}
    job, clients = job_and_clients(sites, "xgboost", "bagging", rounds=1, reg_lambda=1, **EXACT)
    with_tiny, without = (federate(job, some).predictor.score(x) for some in (clients, clients[:2]))
    assert np.median(np.abs(with_tiny - without)) < 0.005


def test_the_papers_bagging_adds_nine_whole_trees_per_client_and_then_boosts_locally(sites, x):
    job, clients = job_and_clients(sites, "xgboost", "paper_bagging", rounds=1)
    fit = federate(job, clients)
    assert fit.trees == 18
    assert [len(trees_of(own.booster)) for own in fit.personalised.values()] == [27, 27]
    alone = [logit(federate(job, [client]).predictor.score(x)) for client in clients]
    np.testing.assert_allclose(logit(fit.predictor.score(x)), sum(alone), atol=1e-5)


def test_the_papers_bagging_balances_each_clients_classes(sites):
    params = {"rounds": 1, "learning_rate": 1, "min_child_weight": 600, **EXACT}
    job, (client, _) = job_and_clients(sites, "xgboost", "paper_bagging", **params)
    data = Reader().dataset(client, job.selection)
    assert data.train.y.mean() < 0.1
    # No split is possible, so the score is the weighted rate of positives.
    np.testing.assert_allclose(
        federate(job, [client]).predictor.score(data.train.x), 0.5, atol=1e-4
    )
