"""Shards and sites, built by two real Prefect workers."""

import subprocess
from contextlib import ExitStack

import polars as pl
import pytest

from flows.build import build_site
from icufed.site import Site
from synthetic.generate import write_source
from tests.site.content import content
from tests.study.processes import BIN, STUDY, running, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def icufed(server, tmp_path_factory):
    """Runs the command, with the pool `icu` and its two workers ready."""
    api, environment, _ = server
    create = [BIN / "prefect", "work-pool", "create", "icu", "--type", "process"]
    subprocess.run(create, env=environment, check=True, capture_output=True)

    def run(line, folder):
        command = [BIN / "icufed", *line.split()]
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1200
        )

    with ExitStack() as workers:
        for name in ("one", "two"):
            start = [BIN / "prefect", "worker", "start", "-p", "icu", "--limit", "1", "-n", name]
            folder = tmp_path_factory.mktemp(name)
            worker = workers.enter_context(running(start, folder, environment))
        wait_for(lambda: len(api.post("/work_pools/icu/workers/filter").json()) == 2, worker)
        run.logs = [folder.with_name(f"{name}0") / "prefect.log" for name in ("one", "two")]
        yield run


def test_four_shards_by_two_workers_are_the_site_built_whole(icufed, tmp_path):
    write_source("eicu", 120, 5, tmp_path / "files")
    done = icufed(
        "build --source eicu --input files --out site --set stratify_splits=true "
        "--shards 4 --work-pool icu",
        tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert all("submitting flow run" in log.read_text() for log in icufed.logs)
    settings = {"stratify_splits": True}
    whole = build_site("eicu", tmp_path / "files", tmp_path / "whole", settings=settings)
    assert content(Site.open(tmp_path / "site")) == content(whole)


def test_a_study_trains_on_the_sites_that_the_pool_built(icufed, tmp_path):
    write_source("physionet2019", 250, 1, tmp_path / "files")
    (tmp_path / "study.yml").write_text(STUDY)
    done = icufed("run study.yml --out out --work-pool icu", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "site a is built" in done.stderr
    assert "Site a: unchanged, so not built again" in done.stderr
    assert "pooled" in pl.read_parquet(tmp_path / "out/metrics.parquet")["arm"]


def test_a_workers_error_reaches_the_user_and_not_the_server(icufed, server, tmp_path):
    write_source("physionet2019", 20, 1, tmp_path / "files")
    (tmp_path / "files" / "p987654.psv").write_text("HR|O2Sat\n80|99\n")
    done = icufed("build --source physionet2019 --input files --out site --work-pool icu", tmp_path)
    assert done.returncode == 2
    assert "p987654.psv lacks the columns" in done.stderr
    assert not any(b"p987654" in file.read_bytes() for file in server[2].glob("prefect.db*"))
    assert not list(tmp_path.glob(".job-*"))


def test_a_misspelt_pool_is_refused_before_any_work(icufed, tmp_path):
    write_source("physionet2019", 5, 1, tmp_path / "files")
    done = icufed("build --source physionet2019 --input files --out site --work-pool ico", tmp_path)
    assert done.returncode == 2
    assert "Unknown work pool 'ico'. Did you mean 'icu'?" in done.stderr
