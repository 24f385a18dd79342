"""Schedules, against a real Prefect server on loopback."""

import os
import subprocess

import pytest

from synthetic.generate import write_source
from tests.study.processes import BIN, STUDY, running, wait_for

EVERY_TEN_SECONDS = "* * * * * */10"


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
