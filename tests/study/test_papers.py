"""The ready studies, as a user runs them, on data that is at hand."""

import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import yaml
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from synthetic.generate import write_source

pytestmark = pytest.mark.slow

ICUFED = Path(sys.executable).with_name("icufed")
STUDIES = Path(__file__).parents[2] / "studies"


def run(name, folder, sites, **changes):
    study = yaml.safe_load((STUDIES / name).read_text()) | changes
    study["sites"] = {site: {"source": one, "input": str(at)} for site, (one, at) in sites.items()}
    (folder / name).write_text(yaml.safe_dump(study, sort_keys=False))
    command = [ICUFED, "run", folder / name, "--out", folder / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    metrics = pl.read_parquet(folder / "out" / "metrics.parquet")
    assert set(study["arms"]) <= set(metrics["arm"])
    assert metrics.filter(pl.col("value").is_null(), pl.col("reason").is_null()).is_empty()
    return metrics


def mean_auroc(metrics, arm):
    return metrics.filter(arm=arm, metric="auroc")["value"].mean()


def test_the_main_job_on_physionet_2019(challenge_2019, tmp_path):
    sites = {name: ("physionet2019", challenge_2019 / f"training_set{name}") for name in "AB"}
    arms = {"pooled": {"model": "xgboost", "training": "pooled"}}
    metrics = run("physionet2019.yml", tmp_path, sites, arms=arms)
    assert mean_auroc(metrics, "pooled") >= 0.70
    for name, counts in {"A": (672_839, 7_800), "B": (652_555, 4_705)}.items():
        site = tmp_path / "out" / "sites" / name
        windows = pl.scan_parquet(site / "features" / "sepsis_vitals.parquet")
        assert windows.select(pl.col("is_eligible", "label_6h").sum()).collect().row(0) == counts
        scores = pl.read_parquet(site / "predictions.parquet")
        test = scores.filter(arm="pooled", split="test", is_eligible=True)
        reported = dict(metrics.filter(arm="pooled", site=name).select("metric", "value").rows())
        for metric, function in [
            ("auroc", roc_auc_score),
            ("auprc", average_precision_score),
            ("brier", brier_score_loss),
        ]:
            expected = function(test["label"], test["score"])
            assert reported[metric] == pytest.approx(expected, abs=1e-9)


def test_stage_2_on_a_synthetic_site(tmp_path):
    write_source("mimic_iv", 500, 1, tmp_path / "files")
    metrics = run("sepsis_stage2.yml", tmp_path, {"mimic": ("mimic_iv", tmp_path / "files")})
    assert metrics["is_synthetic"].all()
    assert mean_auroc(metrics, "xgboost") > mean_auroc(metrics, "control_random")


def test_weaning_on_synthetic_sites(tmp_path):
    sites = {source: (source, tmp_path / source) for source in ("mimic_iv", "aumc")}
    for seed, (source, folder) in enumerate(sites.values()):
        write_source(source, 300, seed, folder)
    metrics = run("weaning.yml", tmp_path, sites, tuning_trials=0)
    assert mean_auroc(metrics, "federated") > 0.6


def test_stage_2_on_the_mimic_iv_demo(real_data, tmp_path):
    run("sepsis_stage2.yml", tmp_path, {"mimic": ("mimic_iv", real_data / "mimic-iv-demo-2.2")})


def test_weaning_on_both_demos(real_data, tmp_path):
    sites = {
        "mimic": ("mimic_iv", real_data / "mimic-iv-demo-2.2"),
        "eicu": ("eicu", real_data / "eicu-crd-demo-2.0.1"),
    }
    run("weaning.yml", tmp_path, sites, tuning_trials=0)
