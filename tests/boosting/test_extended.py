"""The extended inputs: their values, and that none looks back more than 24 hours."""

import re

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from dbt_project.loading.layout import declared_tables
from flows.build import build_site
from synthetic.generate import write_source

COLUMNS = list(declared_tables("physionet2019")[0].types)[1:]
MEASURED = COLUMNS[: COLUMNS.index("age")]
USUAL = {
    **dict.fromkeys(MEASURED, 3),
    **dict.fromkeys(["hr", "o2sat", "sbp", "map", "dbp", "sao2", "chloride", "glucose"], 90),
    **dict.fromkeys(["temp", "resp", "etco2", "hco3", "paco2", "hct", "ptt"], 37),
    **{"fio2": 0.5, "ph": 7.3, "calcium": 9, "hgb": 9, "fibrinogen": 300, "platelets": 200},
}
EXTENDED = {"features": "extended"}


def hours(count, seed):
    random = np.random.default_rng(seed)
    values = np.array([USUAL[name] for name in MEASURED]) * random.uniform(0.97, 1.03, (count, 1))
    # Some variables are charted so seldom that their last value is over a day old.
    is_charted = random.random(values.shape) < np.linspace(0.8, 0.01, len(MEASURED))
    return pl.DataFrame(np.where(is_charted, values, np.nan), MEASURED, orient="row")


LAST_HOURS = hours(30, seed=0)
# The same last 30 hours, after pasts of different lengths.
PASTS = [0, 1, 40, 200]


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    (folder / "files").mkdir()
    for number, past in enumerate(PASTS):
        rows = pl.concat([hours(past + 1, seed=number + 1)[:past], LAST_HOURS])
        hour = pl.row_index() + 1
        rows = rows.with_columns(age=60, gender=1, unit1=1, unit2=0, hospadmtime=-5, iculos=hour)
        rows = rows.with_columns(sepsislabel=(hour > 225).cast(pl.Int8))
        rows.write_csv(folder / f"files/p{number:06}.psv", separator="|")
    site = build_site("physionet2019", folder / "files", folder / "site", settings=EXTENDED)
    stays = pl.read_parquet(site.features("sepsis_vitals")).partition_by("stay_id")
    return [stay.select("^x_.*$") for stay in sorted(stays, key=len)]


def test_patients_with_the_same_last_24_hours_have_the_same_inputs(twins):
    first, *others = twins
    for other in others:
        assert_frame_equal(other.tail(7), first.tail(7))
    # An hour sooner, the window still holds one hour of their pasts.
    assert not others[-1].tail(8).equals(first.tail(8))


def summary(values, kind, span):
    """`values` are hourly, the latest first."""
    ages = np.flatnonzero(~np.isnan(values[:span]))
    seen = values[ages]
    if kind == "count" or not len(seen):
        return len(seen) if kind == "count" else np.nan
    return {
        "last": seen[0],
        "age_hours": ages[0],
        "mean": seen.mean(),
        "min": seen.min(),
        "max": seen.max(),
        "trend": seen[0] - seen.mean(),
    }[kind]


def assert_summaries(row, variable, values):
    pattern = rf"x_{variable}_(last|age_hours|mean|min|max|trend|count)(?:_(\d+)h)?"
    found = [match for name in row if (match := re.fullmatch(pattern, name))]
    assert len(found) >= 5
    expected = [summary(values, match[1], int(match[2] or 24)) for match in found]
    np.testing.assert_allclose(np.float64([row[m[0]] for m in found]), expected, 1e-5, 1e-4)


def test_summaries_and_indices_match_a_plain_calculation(twins):
    row, day = twins[-1].row(-1, named=True), LAST_HOURS.reverse().head(24).fill_nan(None)
    for variable, column in {"heart_rate": "hr", "lactate": "lactate", "wbc": "wbc"}.items():
        assert_summaries(row, variable, day[column].to_numpy())
    last = day.select(pl.all().drop_nulls().first()).row(0, named=True)
    assert row["x_shock_index"] == pytest.approx(last["hr"] / last["sbp"])
    assert row["x_ph_frequency_24h"] == pytest.approx(day["ph"].count() / day["hr"].count())
    labs = day.select(pl.sum_horizontal(pl.col(MEASURED[8:]).is_not_null())).to_series()
    assert (row["x_lab_values_3h"], row["x_lab_values_max_24h"]) == (labs[:3].sum(), labs.max())


@pytest.mark.slow
def test_the_other_tasks_summarise_the_same_24_hours(tmp_path):
    write_source("mimic_iv", 40, 1, tmp_path / "files")
    site = build_site("mimic_iv", tmp_path / "files", tmp_path / "site", settings=EXTENDED)
    vitals, sofa, weaning = (
        pl.read_parquet(site.features(task)) for task in ("sepsis_vitals", "sepsis_sofa", "weaning")
    )
    history = [name for name in vitals.columns if re.fullmatch(r"x_.*(?<!_lag\d)", name)]
    assert len(history) > 200
    assert_frame_equal(sofa.select(history), vitals.select(history))

    variables = [name[2:-5] for name in weaning.columns if name.endswith("_lag0")]
    assert len(variables) == 39 and weaning.height > 20
    for row in weaning.iter_rows(named=True):
        for name in variables:
            assert_summaries(row, name, np.float64([row[f"x_{name}_lag{n}"] for n in range(24)]))
