"""Folds, thinning and deliberate leaks."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.arms import Leaks
from modeling.selection import Fold, Selection, Split
from tests.training.sites import TASK, run, scores, two_sites, windows

ROWS = windows(1000)
SEEDS = st.integers(0, 2**32 - 1)


def selection(**settings):
    return Selection(**{"task": TASK, "horizon_hours": 6, "seed": 1} | settings)


@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1), st.integers(2, 10), SEEDS)
def test_each_person_is_tested_in_one_fold_whoever_else_is_there(persons, count, seed):
    rows = pl.DataFrame({"person_id": persons})
    folds = [selection(fold=Fold(index=index, count=count, seed=seed)) for index in range(count)]
    splits = np.array([fold.splits(rows) for fold in folds])
    assert ((splits == Split.test).sum(axis=0) == 1).all()
    assert [fold.splits(rows.tail(1)).item() for fold in folds] == splits[:, -1].tolist()


@given(SEEDS)
def test_without_a_leak_only_eligible_rows_of_the_right_split_are_used(seed):
    train, validation = selection(seed=seed).sample(ROWS)
    assert ROWS[train.windows].equals(ROWS.filter(split="train", is_eligible=True))
    assert ROWS[validation.windows].equals(ROWS.filter(split="validation", is_eligible=True))


def test_thinning_keeps_every_positive_and_the_total_weight_in_any_row_order(monkeypatch):
    monkeypatch.setattr("modeling.selection.MIN_NEGATIVES", 1)
    thinned = selection(negatives_per_positive=2)
    train, _ = thinned.sample(ROWS)
    whole, kept = ROWS.filter(split="train", is_eligible=True), ROWS[train.windows]
    assert kept["label_6h"].sum() == whole["label_6h"].sum()
    assert kept["label_6h"].mean() == pytest.approx(1 / 3, abs=0.02)
    assert train.weights.sum() == pytest.approx(whole.height, rel=0.05)
    assert ROWS.reverse()[thinned.sample(ROWS.reverse())[0].windows].reverse().equals(kept)


@pytest.mark.parametrize(("unit", "torn_stays"), [("stay", False), ("window", True)])
def test_a_leaky_split_tears_its_unit_apart_and_keeps_the_shares(unit, torn_stays):
    rows = ROWS.with_columns(split=selection(leaks=Leaks(split_by=unit)).splits(ROWS))
    assert rows.n_unique(["person_id", "split"]) > rows.n_unique("person_id")
    assert (rows.n_unique(["stay_id", "split"]) > rows.n_unique("stay_id")) == torn_stays
    assert np.bincount(rows["split"]) / rows.height == pytest.approx([0.6, 0.2, 0.2], abs=0.03)


@pytest.mark.parametrize("fraction", [0.05, 0.5])
def test_contamination_trains_on_that_fraction_of_the_test_windows(fraction):
    train, _ = selection(leaks=Leaks(contamination=fraction)).sample(ROWS)
    is_train = np.isin(np.arange(ROWS.height), train.windows)
    is_test = ((ROWS["split"] == "test") & ROWS["is_eligible"]).to_numpy()
    assert is_train[is_test].mean() == pytest.approx(fraction, abs=0.025)
    assert "validation" not in ROWS.filter(is_train)["split"]


def test_leaky_arms_gain_from_their_leak_are_marked_and_are_not_saved(tmp_path):
    late = (pl.col("hours_since_admission") > 12).cast(pl.Int8)
    sites = two_sites(tmp_path, lambda rows: rows.with_columns(label_6h=late))
    honest = {
        "model": "xgboost",
        "training": "bagging",
        "params": {"rounds": 4, "colsample_bytree": 1},
    }
    run(sites, {"iculos": honest})
    arms = {
        "honest": honest,
        "iculos": honest | {"leaks": {"iculos": True}},
        "window": honest | {"leaks": {"split_by": "window"}},
    }
    summary, predictions = run(sites, arms)
    assert (
        scores(predictions, "iculos", label=1).min() > scores(predictions, "iculos", label=0).max()
    )
    assert "hours_since_admission" not in summary["honest"].importance
    assert set(predictions.filter("is_leaky")["arm"]) == {"iculos", "window"}
    assert [name for name, arm in summary.items() if arm.is_leaky] == ["iculos", "window"]
    assert [folder.name for folder in (tmp_path / "models").iterdir()] == ["honest"]
