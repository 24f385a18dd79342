"""SIGKILL at each stage, and between any two changes to the disk while results are published."""

import json
import os
import signal
import subprocess
import sys
from itertools import count

import polars as pl
import pytest

from flows.results_folder import results_folder
from icufed.publishing import exclusive

KILLED_AT_A_CHANGE = """
import os, signal, sys
from pathlib import Path
from flows.results_folder import results_folder
from icufed.publishing import exclusive, replacing

out, changes = Path("out"), iter(range(int(sys.argv[1]), -1, -1))

def count_down(event, arguments):
    is_write = event == "open" and arguments[1] == "w"
    if is_write or event in ("os.mkdir", "os.remove", "os.rename", "os.rmdir"):
        if not next(changes):
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count_down)
"""
PUBLISH_A_SITE = """
with exclusive(out), replacing(out, "first") as draft:
    for name in ("first", "second"):
        (draft / name).write_text("new")
"""
PUBLISH_RESULTS = """
with results_folder(out, "run", ["metrics", "report.html"]) as results:
    for name in results.results:
        (results.draft / name).write_text("new")
    results.retire_earlier_run()
    results.publish({})
"""
KILLED_AT_A_STAGE = """
import os, signal, sys
from pathlib import Path
from flows.run import run_study
from flows.study import load_study

def progress(stage):
    if sys.argv[1] in stage:
        os.killpg(0, signal.SIGKILL)

run_study(load_study(Path("study.yml")), Path("out"), progress)
"""


def is_killed(script, when, folder):
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, str(when)],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder.parent)},
        start_new_session=True,
    )
    assert done.returncode in (0, -signal.SIGKILL)
    return done.returncode != 0


def killed_at_each_change(script, tmp_path, files):
    for change in count():
        (out := tmp_path / str(change) / "out").mkdir(parents=True)
        for name, text in files.items():
            (out / name).write_text(text)
        if not is_killed(KILLED_AT_A_CHANGE + script, change, out.parent):
            return
        yield out


def test_a_site_is_the_old_or_the_new_with_the_users_files(tmp_path, contents):
    found = set()
    earlier = {"first": "old", "second": "old", "notes": "mine"}
    for out in killed_at_each_change(PUBLISH_A_SITE, tmp_path, earlier):
        with exclusive(out):
            found.add(tuple(data for _, data in sorted(contents(out).items())))
    assert found == {(b"old", b"mine", b"old"), (b"new", b"mine", b"new")}


def test_a_report_never_stands_beside_another_runs_metrics(tmp_path, contents):
    found, names = set(), ["metrics", "report.html"]
    manifest = {"format_version": 1, "command": "run", "results": names, "is_finished": True}
    earlier = dict.fromkeys(names, "old") | {"run.json": json.dumps(manifest), "notes": "mine"}
    for out in killed_at_each_change(PUBLISH_RESULTS, tmp_path, earlier):
        with results_folder(out, "run", names):
            left = contents(out)
        assert left["notes"] == b"mine"
        if "report.html" in left or json.loads(left["run.json"])["is_finished"]:
            found.add((left["metrics"], left["report.html"]))
    assert found == {(b"old", b"old"), (b"new", b"new")}


@pytest.mark.slow
def test_a_run_that_is_killed_at_each_stage_in_turn_still_ends_as_the_first_did(finished, contents):
    out, study = finished / "out", finished / "study.yml"
    before, metrics, text = (
        contents(out),
        pl.read_parquet(out / "metrics.parquet"),
        study.read_text(),
    )

    study.write_text(text + "features: extended")
    assert is_killed(KILLED_AT_A_STAGE, "checking", finished)
    study.write_text(text)
    for stage in ("Training", "Scoring"):
        assert is_killed(KILLED_AT_A_STAGE, stage, finished)
        assert contents(out).items() >= before.items()
    for stage in ("Evaluating", "Writing the report"):
        assert is_killed(KILLED_AT_A_STAGE, stage, finished)
        assert not (out / "report.html").exists()
        assert not json.loads((out / "run.json").read_text())["is_finished"]

    assert not is_killed(KILLED_AT_A_STAGE, "no such stage", finished)
    assert pl.read_parquet(out / "metrics.parquet").equals(metrics)
    assert (out / "notes.txt").read_text() == "mine"
    patient_rows = [out / "sites/a/predictions.parquet", out / "sites/a/warehouse.duckdb"]
    assert [file.stat().st_mode & 0o077 for file in patient_rows] == [0, 0]
