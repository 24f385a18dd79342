import json
import os
import subprocess

import polars as pl
import pytest

from icufed.publishing import exclusive
from synthetic.generate import write_source
from tests.deployment.rig import ICUFED, largest_difference

STUDY = """\
task: weaning
device: cpu
folds: 2
evaluation: {bootstrap_draws: 100}
sites:
  north side: {source: mimic_iv, input: north}
  south: {source: mimic_iv, input: south}
arms:
  federated: {model: xgboost, training: federated, params: {rounds: 2}}
  bagged: {model: xgboost, training: paper_bagging, params: {rounds: 2}}
  pooled: {model: xgboost, training: pooled, params: {rounds: 5}}
  local: {model: xgboost, training: local, params: {rounds: 5}}
  private: {model: logistic, training: federated, privacy: {epsilon: 8}, params: {rounds: 2}}
"""


@pytest.mark.slow
def test_a_cross_validated_weaning_study_scores_as_in_one_process_and_cleans_up(tmp_path):
    for seed, site in enumerate(["north", "south"]):
        write_source("mimic_iv", 300, seed, tmp_path / site)
    (tmp_path / "study.yml").write_text(STUDY)
    out, scratch = tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()

    def scores(*options):
        ran = subprocess.run(
            [*ICUFED, "run", "study.yml", "--out", "out", *options],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(scratch), "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0 and "Traceback" not in ran.stderr, ran.stderr
        rows = pl.read_parquet(out / "sites" / "*" / "predictions.parquet")
        return rows.filter(pl.col("split") == "test", pl.col("arm") != "private")

    deployed = scores("--deploy", "local")
    with exclusive(out / "sites" / "south" / "federation" / "sent.jsonl"):  # a live node holds it
        assert list(scratch.rglob("*.key")) == []
    assert "sums were not masked" in (out / "report.html").read_text()
    assert json.loads((out / "models/private/model.json").read_text())["privacy"]["epsilon"] <= 8
    assert (out / "sites" / "south" / "federation" / "ledger.sqlite").exists()
    assert largest_difference(deployed, scores()) < 1e-6
