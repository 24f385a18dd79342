"""What holds for every federated method."""

import pytest

from icufed.errors import IcufedError
from modeling import reading
from modeling.federation import METHODS
from modeling.federation.apps import client_app
from modeling.federation.grid import InProcessGrid
from modeling.reading import Reader
from tests.training.sites import federate, job_and_clients, two_sites, windows, write_site

MODELS = {"network": "lstm", "boosted trees": "xgboost"}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    return two_sites(tmp_path_factory.mktemp("federation"))


@pytest.mark.parametrize("method", METHODS)
def test_a_client_that_restarts_for_each_message_reads_only_its_site_and_gives_the_same_model(
    sites, method, monkeypatch
):
    job, clients = job_and_clients(sites, MODELS[METHODS[method][0]], method, rounds=2)
    steady = federate(job, clients)
    opened, read_inputs = [], reading.read_inputs
    monkeypatch.setattr(
        reading, "read_inputs", lambda file, *rest: opened.append(file) or read_inputs(file, *rest)
    )

    def restarted(message, context):
        opened.clear()
        reply = client_app(Reader())(message, context)
        assert opened == [list(sites.values())[context.node_id - 1].features(job.selection.task)]
        return reply

    x = windows(5).select("^x_.*$").to_numpy()
    fit = InProcessGrid(restarted, clients, "cpu").run_job(job)
    assert fit.predictor.score(x).tolist() == steady.predictor.score(x).tolist()


def test_fedavgs_traffic_does_not_grow_with_the_rows(tmp_path):
    traffic = []
    for persons in (50, 500):
        site = write_site(tmp_path / str(persons), windows(persons))
        job, clients = job_and_clients({"a": site}, "logistic", "fedavg", rounds=2)
        grid = InProcessGrid(client_app(Reader()), clients, "cpu")
        grid.run_job(job)
        traffic.append(grid.bytes_sent)
    assert traffic[0] == traffic[1] > 0


def test_two_clients_with_one_name_are_refused(sites):
    job, (client, _) = job_and_clients(sites, "logistic", "fedavg")
    with pytest.raises(IcufedError, match="needs 2 clients with different names"):
        federate(job, [client, client])
