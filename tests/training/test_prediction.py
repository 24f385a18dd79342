"""Saved models, and scoring other sites with them."""

import json
import shutil

import numpy as np
import polars as pl
import pytest
import xgboost

from icufed.errors import InputError
from modeling.prediction import predict
from modeling.saved import record_threshold
from tests.training.sites import run, two_sites, windows, write_site

ARMS = {
    training: {"model": "xgboost", "training": training, "params": {"rounds": 3}}
    for training in ("local", "pooled", "paper_bagging")
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prediction")
    run(two_sites(folder), ARMS)
    return folder / "models"


@pytest.fixture
def models(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "models")


@pytest.fixture
def site(tmp_path):
    return write_site(tmp_path / "new", windows(30, seed=9), seed=7, peep_min_fall=2.0).folder


def test_a_new_site_is_scored_by_a_plain_xgboost_model_and_alerts_at_its_threshold(models, site):
    plain = xgboost.Booster(model_file=models / "pooled" / "xgboost.json")
    expected = plain.inplace_predict(windows(30, seed=9).select("^x_.*$").to_numpy())
    threshold = float(np.sort(expected)[-30])
    record_threshold(models, "pooled", threshold, 0.1)
    summary = predict(models / "pooled", site, site / "scores.parquet")
    rows = pl.read_parquet(site / "scores.parquet")
    assert np.array_equal(rows["score"], expected)
    assert rows["is_alert"].to_list() == (expected >= threshold).tolist()
    assert 30 <= summary.alerts == rows["is_alert"].sum() < summary.rows == 300
    assert summary.is_synthetic
    assert (site / "scores.parquet").stat().st_mode & 0o077 == 0


def test_inputs_are_matched_by_name(models, site, tmp_path):
    rows = windows(30, seed=9)
    reordered = write_site(tmp_path / "reordered", rows.select(rows.columns[::-1])).folder
    for folder in (site, reordered):
        predict(models / "pooled", folder, folder / "scores.parquet")
    one, other = (pl.read_parquet(folder / "scores.parquet") for folder in (site, reordered))
    assert one["score"].equals(other["score"])


def test_csv_output_holds_no_formula_and_no_alert_without_a_threshold(models, tmp_path):
    site = write_site(tmp_path / "new", windows(2).with_columns(care_unit=pl.lit("=1+1"))).folder
    assert predict(models / "pooled", site, tmp_path / "scores.csv").alerts is None
    rows = pl.read_csv(tmp_path / "scores.csv")
    assert set(rows["care_unit"]) == {"'=1+1"}
    assert rows["is_alert"].is_null().all()


def test_a_model_says_where_it_came_from(models):
    manifest = json.loads((models / "local" / "b" / "model.json").read_text())
    assert (manifest["format_version"], manifest["arm"]) == (1, "local@b")
    assert manifest["sites"]["b"]["settings"]["sepsis_definition"] == "sepsis3"
    assert manifest["job"]["inputs"][0] == "x_heart_rate_lag0"
    assert manifest["job"]["recipe"]["params"]["rounds"] == 3


def test_a_site_that_took_no_part_gets_the_shared_model_and_its_threshold(models, site):
    record_threshold(models, "paper_bagging", 0.3, 0.05)
    record_threshold(models, "paper_bagging@shared", 0.6, 0.05)
    summary = predict(models / "paper_bagging", site, site / "scores.parquet")
    assert (summary.arm, summary.threshold) == ("paper_bagging@shared", 0.6)


def test_a_site_that_took_no_part_must_choose_among_local_models(models, site):
    with pytest.raises(InputError, match=r"Choose one: .*local/a, .*local/b"):
        predict(models / "local", site, site / "scores.parquet")
    assert predict(models / "local" / "a", site, site / "scores.parquet").arm == "local@a"


def test_a_site_that_was_split_otherwise_gets_no_split(models, site, tmp_path):
    same = write_site(tmp_path / "same", windows(30, seed=9)).folder
    assert predict(models / "pooled", same, tmp_path / "same.parquet").split_settings == {}
    assert "test" in pl.read_parquet(tmp_path / "same.parquet")["split"]
    assert set(predict(models / "pooled", site, tmp_path / "other.parquet").split_settings) == {
        "seed"
    }
    assert pl.read_parquet(tmp_path / "other.parquet")["split"].is_null().all()


def test_other_definitions_are_refused(models, tmp_path):
    site = write_site(tmp_path / "new", windows(2), sepsis_definition="sofa_rise").folder
    with pytest.raises(InputError, match="--set sepsis_definition=sepsis3"):
        predict(models / "pooled", site, tmp_path / "scores.parquet")


def test_other_inputs_are_refused(models, tmp_path):
    site = write_site(tmp_path / "new", windows(2).drop("x_temp_lag1")).folder
    with pytest.raises(InputError, match=r"other inputs .* x_temp_lag1"):
        predict(models / "pooled", site, tmp_path / "scores.parquet")


def test_the_features_cannot_be_overwritten(models, site):
    with pytest.raises(InputError, match="Name a file outside"):
        predict(models / "pooled", site, site / "features" / "sepsis_vitals.parquet")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("xgboost.json", "{}", "has changed since training"),
        ("model.json", "[]", "not a saved model"),
        ("model.json", '{"format_version": 2}', "later icufed"),
    ],
)
def test_a_damaged_or_later_model_is_refused(models, site, file, content, message):
    (models / "pooled" / file).write_text(content)
    with pytest.raises(InputError, match=message):
        predict(models / "pooled", site, site / "scores.parquet")


def test_a_folder_of_the_users_is_never_replaced_by_a_model(tmp_path):
    notes = tmp_path / "models" / "pooled" / "notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    with pytest.raises(InputError, match="not a saved model"):
        run(two_sites(tmp_path), {"pooled": ARMS["pooled"]})
    assert notes.read_text() == "mine"
