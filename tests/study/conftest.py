"""A real Prefect server on loopback."""

import os
import socket

import httpx
import pytest

from tests.study.processes import BIN, running, wait_for


@pytest.fixture(scope="module")
def port():
    """Bound but not listened on, so that nobody else is given it before Prefect takes it."""
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory, port):
    home = tmp_path_factory.mktemp("prefect")
    url = f"http://127.0.0.1:{port}/api"
    environment = os.environ | {
        "PREFECT_HOME": str(home),
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2",
        "PREFECT_RUNNER_POLL_FREQUENCY": "2",
        "PREFECT_WORKER_QUERY_SECONDS": "2",
        "PREFECT_FLOWS_DEFAULT_RETRY_DELAY_SECONDS": "1",
        "no_proxy": "127.0.0.1",
    }
    command = [BIN / "prefect", "server", "start", "--no-ui", "--host=127.0.0.1", f"--port={port}"]
    with (
        running(command, home, environment) as process,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as api,
    ):
        wait_for(lambda: api.get("/health").is_success, process)
        yield api, environment, home
