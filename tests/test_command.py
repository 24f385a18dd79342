"""The command as typed: one message for a mistake, and the demo from an installed copy."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import polars as pl
import pytest

ICUFED = Path(sys.executable).with_name("icufed")
CHECKOUT = Path(__file__).parents[1]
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
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["empty", "study.yml"]


def test_help_imports_no_heavy_library():
    script = "import sys, flows.cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"dbt", "duckdb", "numpy", "polars", "prefect", "torch"} & set(imported)


def installed(folder, requirement):
    """A new environment with our package in it. It borrows the dependencies of this one."""
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-deps", requirement], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def product_files(packages):
    return {
        file.relative_to(packages)
        for file in packages.rglob("*")
        if not {"__pycache__", "direct_url.json"} & set(file.parts)
    }


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_and_a_git_url_installs_the_same(tmp_path, open_offline):
    subprocess.run([sys.executable, "-m", "build", "-w", "-o", tmp_path, CHECKOUT], check=True)
    from_wheel = installed(tmp_path / "wheel", next(tmp_path.glob("*.whl")))
    from_git = installed(tmp_path / "git", f"git+{CHECKOUT.as_uri()}")
    assert product_files(from_git) == product_files(from_wheel)

    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [tmp_path / "wheel/bin/icufed", "demo", "--out", "demo", "--stays", "200"]
    said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert "synthetic" in said
    for results in (tmp_path / "demo", tmp_path / "demo/weaning"):
        metrics = pl.read_parquet(results / "metrics.parquet")
        assert set("abcde") <= set(metrics.filter(arm="federated", metric="auroc")["site"])
        assert "synthetic" in open_offline(results / "report.html").inner_text("body").lower()
