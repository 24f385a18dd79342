"""The simulated patients, before any layout."""

from dataclasses import fields

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from synthetic.simulation.cohort import BATCH_STAYS, Cohort, simulate

TABLES = [field.name for field in fields(Cohort) if field.name != "batch"]
MINUTE, VALUE = pl.col("minute"), pl.col("value")


def whole(stays, seed, **options):
    batches = list(simulate(stays, seed, **options))
    return {name: pl.concat(getattr(batch, name) for batch in batches) for name in TABLES}


@pytest.fixture(scope="module", params=[1, 2])
def site(request):
    return whole(500, request.param)


def hourly(site, variables):
    """The last value of each variable by the end of each hour."""
    return (
        site["measurements"]
        .filter(pl.col("variable").is_in(variables))
        .with_columns(hour=MINUTE // 60)
        .pivot("variable", index=["stay", "hour"], values="value", aggregate_function="last")
        .with_columns(pl.col(variables).forward_fill().over("stay"))
    )


def aurocs(rows, inputs):
    """On odd stays: that of a logistic model fitted on even stays, and the best single input's."""
    rows = rows.drop_nulls(inputs)
    train, test = (rows.filter(pl.col("stay") % 2 == side) for side in (0, 1))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(train[inputs].to_numpy(), train["label"])
    scores = model.predict_proba(test[inputs].to_numpy())[:, 1]
    singles = [abs(roc_auc_score(test["label"], test[name]) - 0.5) + 0.5 for name in inputs]
    return roc_auc_score(test["label"], scores), max(singles)


def peep_changes(site):
    """Each change of set PEEP, with its size and how long the new value held."""
    return (
        site["measurements"]
        .filter(variable="peep")
        .filter(VALUE.ne_missing(VALUE.shift().over("stay")))
        .with_columns(step=VALUE.diff().over("stay"), held=-MINUTE.diff(-1).over("stay"))
    )


def test_a_smaller_cohort_is_the_start_of_a_larger_one():
    size = BATCH_STAYS + 10
    small, large = whole(size, 3), whole(size + BATCH_STAYS, 3)
    assert large["stays"]["stay"].to_list() == list(range(size + BATCH_STAYS))
    for name in TABLES:
        assert_frame_equal(small[name], large[name].filter(pl.col("stay") < size))


def test_other_batches_and_other_seeds_hold_other_patients():
    lengths = [batch.stays["discharge_minute"] for seed in (3, 4) for batch in simulate(500, seed)]
    for index, first in enumerate(lengths):
        for second in lengths[:index]:
            assert (first == second).mean() < 0.1


def test_a_site_has_enough_of_every_kind_of_stay(site):
    stays = site["stays"]
    assert 0.15 < (stays["onset_minute"] > 6 * 60).sum() / 500 < 0.28
    assert 0.02 < (stays["onset_minute"] < 60).sum() / 500 < 0.12
    assert 0.03 < stays["dies_in_icu"].mean() < 0.15
    assert 0.02 < (stays["visit_number"] > 1).mean() < 0.1
    assert site["ventilation"]["stay"].is_duplicated().sum() >= 10
    assert stays["care_unit"].n_unique() == 4
    assert stays["hospital"].n_unique() > 1


def test_all_59_variables_are_charted(site):
    charted = {*site["measurements"]["variable"], *site["infusions"]["variable"]}
    assert len(charted - {"airway", "ventilator_mode", "propofol"}) == 59


def test_nothing_happens_after_discharge_or_death(site):
    stays = site["stays"]
    for name in set(TABLES) - {"stays"}:
        events = site[name].join(stays.select("stay", "discharge_minute"), on="stay")
        last = events["end_minute" if "end_minute" in events.columns else "minute"]
        assert (last <= events["discharge_minute"]).all(), name
    died = stays.filter("dies_in_icu")
    assert died["is_last_visit"].all()
    assert (died["death_minute"] == died["discharge_minute"]).all()


def test_peep_is_charted_under_ventilation_only(site):
    peep = site["measurements"].filter(variable="peep")
    inside = peep.join(site["ventilation"], on="stay").filter(
        MINUTE.is_between("minute_right", "end_minute", closed="none")
    )
    assert inside.height == peep.height


def test_peep_has_brief_excursions_and_breathing_trials(site):
    changes = peep_changes(site)
    assert changes.filter(pl.col("step") > 0, held=30).height > 20
    assert changes.filter(pl.col("step") < 0, held=90).height > 20


def test_sepsis_can_be_foreseen_but_not_surely(site):
    inputs = ["heart_rate", "temperature", "resp_rate", "map", "spo2", "wbc"]
    lead_hours = pl.col("onset_minute") // 60 - pl.col("hour")
    rows = (
        hourly(site, inputs)
        .join(site["stays"], on="stay")
        .filter(pl.col("hour") >= 5, (lead_hours > 0).fill_null(True))
        .with_columns(label=(lead_hours <= 6).fill_null(False))
    )
    model, best_single = aurocs(rows, inputs)
    assert 0.72 < model < 0.9
    assert best_single < 0.83


def test_failed_reductions_can_be_foreseen_but_not_surely(site):
    inputs = ["resp_rate", "paco2", "plateau_pressure", "tidal_volume", "albumin", "fio2"]
    step = VALUE.diff().over("stay")
    reductions = (
        peep_changes(site)
        .filter((pl.col("held") > 120).fill_null(True))
        .with_columns(step=step, label=~(step > 0).cum_max(reverse=True).over("stay"))
        .filter(pl.col("step") < 0)
        .select("stay", "label", hour=MINUTE // 60 - 1)
    )
    assert reductions.height > 300
    assert 0.3 < reductions["label"].mean() < 0.75
    model, best_single = aurocs(reductions.join(hourly(site, inputs), on=["stay", "hour"]), inputs)
    assert 0.68 < model < 0.9
    assert best_single < 0.83


def test_a_clean_cohort_keeps_clear_of_what_layouts_round():
    clean = whole(BATCH_STAYS, 1, is_clean=True)
    assert set(clean["stays"]["admitted_at"].dt.minute()) == {0}
    assert set(clean["stays"]["weight"]) <= {50, 65, 75, 85, 95, 105, 120}
    cutoffs = {
        "creatinine": {1.2, 2, 3.5, 5},
        "bilirubin_total": {1.2, 2, 6, 12},
        "platelets": {20, 50, 100, 150},
        "map": {70},
    }
    for variable, values in cutoffs.items():
        assert not values & set(clean["measurements"].filter(variable=variable)["value"])
