"""The command as typed: one message for a mistake, and an exit status that says what kind."""

import subprocess
import sys
from pathlib import Path

import pytest

from flows import cli
from icufed.errors import CheckError, IcufedError

ICUFED = Path(sys.executable).with_name("icufed")
STUDY = """
task: sepsis_vitals
horizon_huors: 6
sites: {a: {source: physionet2019, input: .}}
arms: {pooled: {model: xgboost, training: pooled}}
"""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build --source physionet2019 --input absent --out site", "absent does not exist"),
        ("build --source physionet2019 --input empty --out site", "no .psv files in empty"),
        ("build --source mimic_iv --input empty --out site", "chartevents"),
        ("build --source eicu --input empty --out site --set features", "KEY=VALUE"),
        ("run study.yml --out results", "Did you mean 'horizon_hours'"),
        ("biuld", "No such command 'biuld'. Did you mean 'build'?"),
        ("keys hbu", "Did you mean 'hub'?"),
        ("run study.yml --deplyo local", "'--deploy'"),
        ("evaluate scores.csv --out results --set date_ordre=day_first", "mean 'date_order'"),
        ("docs empty", "is not a site"),
        ("synth mimic --out files", "Did you mean 'mimic_iv'"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "study.yml").write_text(STUDY)
    done = subprocess.run(
        [ICUFED, *arguments.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert done.stderr.count("Did you mean") <= 1
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["empty", "study.yml"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (CheckError("a leak"), 3),
        (IcufedError("a node"), 1),
        (OSError("a disk"), 1),
        (KeyboardInterrupt, 130),
    ],
)
def test_the_exit_status_tells_a_failed_check_from_other_ends(monkeypatch, fault, status):
    def fail(*arguments):
        raise fault

    monkeypatch.setattr("synthetic.generate.write_source", fail)
    monkeypatch.setattr("sys.argv", ["icufed", "synth", "csv", "--out", "files"])
    with pytest.raises(SystemExit) as ended:
        cli.main()
    assert ended.value.code == status


def test_help_is_plain_text():
    assert "  [required]" in subprocess.check_output([ICUFED, "build", "--help"], text=True)


def test_help_imports_no_heavy_library():
    script = "import sys, flows.cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"dbt", "duckdb", "numpy", "polars", "prefect", "torch"} & set(imported)
