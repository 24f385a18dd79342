import json
import os
import subprocess
import sys

import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from flows.run import run_study
from flows.study import load_study
from icufed.errors import InputError
from synthetic.generate import write_source

STUDY = """\
task: sepsis_vitals
device: cpu
evaluation: {bootstrap_draws: 100}
sites:
  a: {source: physionet2019, input: a}
  b: {source: physionet2019, input: b}
arms:
  federated: {model: xgboost, training: federated, params: {rounds: 2}}
  local: {model: xgboost, training: local, params: {rounds: 10}}
"""
# PhysioNet 2019 has no SOFA inputs, so training refuses the second study.
TWO_RUNS = """
from pathlib import Path
from flows.run import run_study
from flows.study import load_study
from icufed.errors import InputError

print(run_study(load_study(Path("study.yml")), Path("out")))
try:
    run_study(load_study(Path("refused.yml")), Path("out"), print)
except InputError as error:
    print("Refused:", error)
"""


def test_a_study_runs_quietly_and_a_failed_rerun_leaves_its_results(tmp_path):
    for seed, site in enumerate("ab"):
        write_source("physionet2019", 250, seed, tmp_path / site)
    (tmp_path / "study.yml").write_text(STUDY)
    (tmp_path / "refused.yml").write_text(STUDY + "  sofa: {model: sofa}\n")
    out, home = tmp_path / "out", tmp_path / "home"
    home.mkdir()

    ran = subprocess.run(
        [sys.executable, "-c", TWO_RUNS],
        cwd=tmp_path,
        env=os.environ | {"PREFECT_HOME": str(home)},
        capture_output=True,
        text=True,
    )

    assert (ran.returncode, ran.stderr) == (0, "")
    assert "Synthetic data." in ran.stdout
    assert ran.stdout.count("unchanged, so not built again") == 2
    assert "Refused:" in ran.stdout
    assert not any(home.iterdir())
    manifest = json.loads((out / "run.json").read_text())
    assert manifest["is_finished"]
    assert list(manifest["study"]["arms"]) == ["federated", "local"]
    assert all((out / name).exists() for name in [*manifest["results"], "report.html"])

    metrics = pl.read_parquet(out / "metrics.parquet").filter(arm="federated", site="a")
    reported = dict(metrics.select("metric", "value").rows())
    test = pl.read_parquet(out / "sites" / "a" / "predictions.parquet").filter(
        arm="federated", split="test", is_eligible=True
    )
    assert reported["auroc"] == pytest.approx(roc_auc_score(test["label"], test["score"]), abs=1e-9)
    model = json.loads((out / "models" / "federated" / "model.json").read_text())
    assert model["threshold"] == reported["threshold"]


def test_a_missing_folder_is_refused_before_anything_starts(tmp_path):
    (tmp_path / "study.yml").write_text(STUDY)
    with pytest.raises(InputError, match="Site a: "):
        run_study(load_study(tmp_path / "study.yml"), tmp_path / "out")
    assert not (tmp_path / "out").exists()
