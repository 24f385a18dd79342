"""FedAvg and FedProx, against what their equations imply."""

import numpy as np
import pytest
from scipy.special import expit

from modeling.clients import pooled_client
from modeling.federation.apps import client_app
from modeling.federation.grid import InProcessGrid
from modeling.reading import Reader
from tests.training.sites import federate, job_and_clients, two_sites

FULL_BATCH = {
    "optimizer": "sgd",
    "learning_rate": 0.5,
    "weight_decay": 0,
    "batch_size": 10_000,
    "min_steps": 1,
    "rounds": 1,
}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    return two_sites(tmp_path_factory.mktemp("averaging"))


def alone(job, client):
    data = Reader().dataset(client, job.selection)
    return job.recipe.learner().fit(data, job.selection.seed, "cpu")


def assert_same_weights(one, other, atol=0):
    expected = other.predictor.weights()
    for name, weights in one.predictor.weights().items():
        np.testing.assert_allclose(weights, expected[name], rtol=atol, atol=atol, err_msg=name)


@pytest.mark.parametrize("model", ["logistic", "lstm", "transformer"])
def test_fedavg_with_one_client_is_local_training(sites, model):
    job, (_, client) = job_and_clients(sites, model, "fedavg", rounds=3, learning_rate=1e-3)
    federated, local = federate(job, [client]), alone(job, client)
    assert_same_weights(federated, local)
    assert federated.chosen_round == local.chosen_round > 1
    assert federated.validation_loss == local.validation_loss


@pytest.mark.parametrize(
    ("model", "params"),
    [("logistic", {}), ("lstm", {"dropout": 0}), ("transformer", {"dropout": 0})],
)
def test_one_full_batch_step_is_the_pooled_step(sites, model, params, monkeypatch):
    # The sites differ in size, and now also in the share of negatives that they keep.
    monkeypatch.setattr("modeling.selection.MIN_NEGATIVES", 600)
    job, clients = job_and_clients(sites, model, "fedavg", **FULL_BATCH, **params)
    thinned = job.selection.model_copy(update={"negatives_per_positive": 0.1})
    job = job.model_copy(update={"selection": thinned})
    assert_same_weights(federate(job, clients), alone(job, pooled_client(sites)), atol=1e-6)


def test_fedprox_without_mu_is_fedavg(sites):
    fedavg = federate(*job_and_clients(sites, "lstm", "fedavg", rounds=2))
    fedprox = federate(*job_and_clients(sites, "lstm", "fedprox", rounds=2, mu=0))
    assert_same_weights(fedprox, fedavg)


def test_fedprox_descends_the_proximal_objective(sites):
    job, (client, _) = job_and_clients(
        sites, "logistic", "fedprox", **FULL_BATCH, local_epochs=3, mu=0.8
    )
    network = federate(job, [client]).predictor
    data = Reader().dataset(client, job.selection)
    x = np.column_stack([network.encoding.encode(data.train.x), np.ones(len(data.train))])
    theta = np.zeros(x.shape[1])
    for _ in range(3):
        errors = expit(x @ theta + data.census.log_odds) - data.train.y
        theta -= 0.5 * (x.T @ errors / len(x) + 0.8 * theta)
    weights = network.weights()
    np.testing.assert_allclose(
        [*weights["body.weight"][0], *weights["body.bias"]], theta, atol=1e-6
    )


def test_the_round_is_chosen_on_the_validation_loss_of_all_clients(sites):
    params = {"learning_rate": 0.05, "learning_rate_decay": 1, "patience": 2}
    job, clients = job_and_clients(sites, "lstm", "fedavg", **params)
    grid = InProcessGrid(client_app(Reader()), clients, "cpu")
    fit = grid.run_job(job)
    everyone = Reader().dataset(pooled_client(sites), job.selection)
    loss = fit.predictor.summed_log_loss(everyone.validation) / everyone.census.validation_size
    assert fit.validation_loss == pytest.approx(loss, rel=1e-5)
    # The census, the moments, the rounds up to the best, two that were no better, and a validation.
    assert grid.round_trips == 2 + fit.chosen_round + 2 + 1 < 20
