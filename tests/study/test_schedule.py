"""Schedules, against a real Prefect server on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from synthetic.generate import write_source

BIN = Path(sys.executable).parent
STUDY = """\
task: sepsis_vitals
device: cpu
evaluation: {bootstrap_draws: 100}
sites: {a: {source: physionet2019, input: files}}
arms: {pooled: {model: xgboost, training: pooled, params: {rounds: 5}}}
"""
EVERY_TEN_SECONDS = "* * * * * */10"


@contextmanager
def running(command, folder, environment):
    with (
        (folder / f"{Path(command[0]).name}.log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(find, process):
    for _ in range(900):
        assert process.poll() is None
        with suppress(httpx.TransportError):
            if found := find():
                return found
        time.sleep(1)
    pytest.fail("it never happened")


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


@pytest.mark.slow
def test_a_cron_run_fires_and_the_next_finds_nothing_to_do(server, tmp_path):
    api, environment, _ = server
    write_source("physionet2019", 250, 1, tmp_path / "files")
    (tmp_path / "study.yml").write_text(STUDY)

    def two_summaries():
        wanted = {"artifacts": {"key": {"any_": ["icufed-study"]}}, "sort": "CREATED_DESC"}
        found = api.post("/artifacts/filter", json=wanted).json()
        return len(found) >= 2 and found[::-1]

    command = [BIN / "icufed", "schedule", "study.yml", "--cron", EVERY_TEN_SECONDS]
    with running(command, tmp_path, environment) as serving:
        first, second, *_ = wait_for(two_summaries, serving)
    assert "pooled" in first["data"]
    assert "Synthetic data." in first["data"]
    assert "Nothing has changed" in second["data"]
    assert (tmp_path / "out" / "study" / "report.html").exists()
    assert (tmp_path / "icufed.log").read_text().count("Training pooled") == 1


@pytest.mark.slow
def test_a_failed_build_is_retried_and_its_cause_stays_at_the_site(server, tmp_path):
    api, environment, home = server
    write_source("physionet2019", 20, 1, tmp_path / "files")
    (tmp_path / "files" / "p987654.psv").write_text("HR|O2Sat\n80|99\n")

    def failed_runs():
        wanted = {"flow_runs": {"state": {"type": {"any_": ["FAILED"]}}}}
        return api.post("/flow_runs/filter", json=wanted).json()

    build = ["build", "--source", "physionet2019", "--input", "files", "--out", "site"]
    command = [BIN / "icufed", *build, "--cron", EVERY_TEN_SECONDS, "--retries", "1"]
    with running(command, tmp_path, environment) as serving:
        run, *_ = wait_for(failed_runs, serving)
    assert run["run_count"] == 2
    assert "Step 'build' failed with InputError" in run["state"]["message"]
    assert "p987654.psv" in (tmp_path / "icufed.log").read_text()
    assert not any(b"p987654" in file.read_bytes() for file in home.glob("prefect.db*"))


@pytest.mark.parametrize(
    ("cron", "message"),
    [("every night", "not a cron expression"), ("0 3 * * *", "needs a Prefect server")],
)
def test_a_schedule_that_cannot_run_is_refused(tmp_path, cron, message):
    write_source("physionet2019", 5, 1, tmp_path / "files")
    (tmp_path / "study.yml").write_text(STUDY)
    environment = {name: value for name, value in os.environ.items() if "PREFECT" not in name}
    done = subprocess.run(
        [BIN / "icufed", "schedule", "study.yml", "--cron", cron],
        cwd=tmp_path,
        env=environment | {"PREFECT_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert message in done.stderr
