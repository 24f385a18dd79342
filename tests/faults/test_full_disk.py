"""Each command on a real disk that fills up: a small tmpfs that only the command can see."""

import mmap
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from flows.evaluate import evaluate_file
from synthetic.generate import write_source
from tests.evaluation.made_up import predictions
from tests.namespaces import isolated

ICUFED = Path(sys.executable).with_name("icufed")


@pytest.fixture
def fill(tmp_path, contents):
    def run_until_full(folder, command, room_kb):
        """Run in a copy of `folder` with little room, which must come out as it went in."""
        before, disk, after = contents(folder), tmp_path / "disk", tmp_path / "after"
        used = sum(-(-len(data) // mmap.PAGESIZE) for data in before.values()) * mmap.PAGESIZE
        disk.mkdir()
        mount = f"mount -t tmpfs -o size={used + room_kb * 1024} tmpfs {shlex.quote(str(disk))}"
        script = (
            f'cp -a "$1/." "$2"; cd "$2"; "$4" {command}; status=$?; cp -a . "$3"; exit $status'
        )
        done = subprocess.run(
            [*isolated(mount), "sh", "-c", script, "-", folder, disk, after, ICUFED],
            capture_output=True,
            text=True,
        )
        assert done.returncode == 1
        assert done.stderr.splitlines()[-1].startswith("Error: No space is left to write ")
        assert "Traceback" not in done.stderr
        assert contents(after) == before

    return run_until_full


def test_synth(fill, tmp_path):
    write_source("physionet2019", 2, 1, tmp_path / "own" / "files")
    fill(tmp_path / "own", "synth physionet2019 --stays 20 --out files", 16)


def test_evaluate(fill, tmp_path):
    (folder := tmp_path / "own").mkdir()
    predictions(60).write_parquet(folder / "scores.parquet")
    evaluate_file(folder / "scores.parquet", folder / "out")
    fill(folder, "evaluate scores.parquet --out out --alert-rate 0.1", 8)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "room_kb"),
    [
        (
            "build --source physionet2019 --input files --out out/sites/a --set lab_delay_hours=2",
            5000,
        ),
        ("run study.yml --out out", 8),
        ("predict out/models/pooled out/sites/a --out scores.parquet", 16),
        ("export out/sites/a --out cdm", 16),
    ],
    ids=["build", "run", "predict", "export"],
)
def test_commands_on_a_site(fill, finished, command, room_kb):
    fill(finished, command, room_kb)
