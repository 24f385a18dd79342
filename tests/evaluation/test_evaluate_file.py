import json
import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from flows.evaluate import evaluate_file
from icufed.errors import InputError
from icufed.site import Site
from modeling.evaluation.score_file import read_scores
from tests.evaluation.made_up import predictions

ROWS = predictions(60, skills={"mine": 3.0}).drop("sex", "age_years", "care_unit")
FIRST_ROW = pl.int_range(pl.len()) == 0
WITHOUT_AN_ONSET = ROWS.with_columns(
    pl.when(pl.col("stay_id") != ROWS.filter(label=1)["stay_id"][0]).then("onset_at")
)


def first_row_has(column, value):
    return ROWS.with_columns(pl.when(FIRST_ROW).then(pl.lit(value)).otherwise(column).alias(column))


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="scores.csv"):
        path = tmp_path / name
        rows.write_csv(path) if name.endswith(".csv") else rows.write_parquet(path)
        return path

    return save


def test_a_spreadsheets_csv_gives_the_metrics_of_the_parquet_file(tmp_path, saved):
    sheet = (
        ROWS.with_columns(pl.col("split").str.to_uppercase())
        .rename(str.title)
        .write_csv(separator=";", decimal_comma=True, datetime_format="%d.%m.%Y %H:%M")
    )
    (tmp_path / "sheet.csv").write_text(f"Scores of my model\n\n{sheet}", encoding="utf-8-sig")
    evaluate_file(tmp_path / "sheet.csv", tmp_path / "from_csv", 0.1)
    outcome = evaluate_file(saved(ROWS, "scores.parquet"), tmp_path / "from_parquet", 0.1)

    metrics = pl.read_parquet(tmp_path / "from_parquet" / "metrics.parquet")
    assert_frame_equal(pl.read_parquet(tmp_path / "from_csv" / "metrics.parquet"), metrics)
    assert metrics.columns[:6] == ["arm", "site", "metric", "value", "low", "high"]
    assert metrics["metric"].is_unique().all()
    assert not metrics["is_synthetic"].any()
    rate = metrics.filter(metric="validation_alert_rate")["value"].item()
    assert rate == pytest.approx(0.1, abs=0.002)
    assert f"{metrics.filter(metric='auroc')['value'].item():.3f}" in str(outcome)


@pytest.mark.parametrize("is_in_site", [True, False])
def test_scores_of_simulated_patients_stay_marked(tmp_path, saved, is_in_site):
    if is_in_site:
        Site(tmp_path, "csv", [], {}, True, "", {}).save()
    rows = ROWS if is_in_site else ROWS.with_columns(is_synthetic=True)
    assert "Synthetic data." in str(evaluate_file(saved(rows), tmp_path / "out"))
    assert pl.read_parquet(tmp_path / "out" / "metrics.parquet")["is_synthetic"].all()


def test_optional_columns_have_defaults(saved):
    [(site, rows)] = read_scores(
        saved(ROWS.drop("arm", "client", "person_id", "is_eligible"))
    ).items()
    assert (site, rows["arm"][0]) == ("all", "model")
    assert rows["is_eligible"].equals(ROWS["is_eligible"])
    assert rows["person_id"].equals(rows["stay_id"])


def test_each_client_is_a_site_whose_ids_are_its_own(saved):
    swapped = pl.col("split").replace({"test": "validation", "validation": "test"})
    both = pl.concat([ROWS, ROWS.with_columns(client=pl.lit("other"), split=swapped)])
    assert list(read_scores(saved(both))) == ["main", "other"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (first_row_has("score", float("nan")), "score is NaN in data row 1"),
        (first_row_has("score", None), "score is empty in data row 1"),
        (first_row_has("label", 2), "label is '2' in data row 1. A label is 0 or 1"),
        (first_row_has("split", "holdout"), "split is 'holdout'"),
        (first_row_has("predicted_at", None), "predicted_at is empty"),
        (first_row_has("split", "train"), "person 100 is in more than one split"),
        (first_row_has("person_id", 102), "stay 5 belongs to more than one person"),
        (first_row_has("onset_at", ROWS["predicted_at"][0]), "more than one onset_at"),
        (WITHOUT_AN_ONSET, "A stay with a positive label needs its onset"),
        (pl.concat([ROWS, ROWS.head(1)]), "stay 5 is scored twice"),
        (ROWS.filter(split="validation"), "no row with split = test"),
        (ROWS.drop("score"), "no column score"),
        (ROWS.clear(), "no rows"),
    ],
)
@pytest.mark.parametrize("name", ["scores.csv", "scores.parquet"])
def test_a_faulty_file_gets_one_message_and_no_output(tmp_path, saved, name, rows, message):
    with pytest.raises(InputError, match=re.escape(message)):
        evaluate_file(saved(rows, name), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pl.col("predicted_at").dt.replace_time_zone("Asia/Tokyo"), "only predicted_at has a time"),
        (pl.col("predicted_at").dt.hour(), "wrong type"),
        (pl.concat_list("score", "score"), "wrong type"),
    ],
)
def test_parquet_types_that_would_be_misread_are_refused(saved, column, message):
    with pytest.raises(InputError, match=message):
        read_scores(saved(ROWS.with_columns(column), "scores.parquet"))


def test_an_arm_that_lacks_a_site_has_no_mean_to_be_ranked_by(tmp_path, saved):
    others = [
        ROWS.with_columns(client=pl.lit("other"), arm=pl.lit(arm)) for arm in ("mine", "part")
    ]
    outcome = evaluate_file(saved(pl.concat([ROWS, *others])), tmp_path / "out")
    means = dict(row[:2] for row in outcome.table)
    assert (means["part"], means["mine"][:2]) == ("undefined", "0.")


def test_a_missing_file_a_false_parquet_file_and_a_percentage_are_refused(tmp_path, saved):
    with pytest.raises(InputError, match="No such file"):
        evaluate_file(tmp_path / "absent.parquet", tmp_path / "out")
    with pytest.raises(InputError, match="Cannot read"):
        evaluate_file(saved(ROWS).rename(tmp_path / "text.parquet"), tmp_path / "out")
    with pytest.raises(InputError, match="between 0 and 1"):
        evaluate_file(saved(ROWS), tmp_path / "out", 5)


def test_an_outcome_without_onsets_has_no_detection(tmp_path, saved):
    evaluate_file(saved(ROWS.drop("onset_at")), tmp_path)
    names = set(pl.read_parquet(tmp_path / "metrics.parquet")["metric"])
    assert "f1" in names
    assert "detection_rate" not in names
    assert json.loads((tmp_path / "run.json").read_text())["is_finished"]
