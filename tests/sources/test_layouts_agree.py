"""One simulated cohort, written in each layout by code that has never seen our mappings."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from dbt_project.runner import run_dbt
from dbt_project.settings import validated
from icufed.database import connect
from icufed.site import Site
from synthetic.generate import source_stay_id, write_source
from synthetic.simulation.cohort import simulate

SEED = 7
SOFA = """select source_stay_id, date_diff('minute', admitted_at, ends_at) as minute,
    respiration, coagulation, liver, cardiovascular, cns, renal
    from clinical.sofa_hourly join clinical.icu_stay using (stay_id)"""
EPISODES = """select source_stay_id, date_diff('minute', admitted_at, reduced_at) as minute,
    peep_before, peep_after, is_success
    from clinical.peep_episode join clinical.icu_stay using (stay_id)"""


def built(source, stays, folder):
    """Hourly SOFA and PEEP episodes, by the cohort's number of the stay and minutes into it."""
    write_source(source, stays, SEED, folder / "files", is_clean=True)
    site = Site(folder, source, ["weaning"], validated(source, {}), True, "", {})
    only_what_is_compared = ["--select", "+sofa_hourly", "+peep_episode"]
    without_tests = ["--resource-type", "model", "--resource-type", "seed"]
    run_dbt(site, ["build", *only_what_is_compared, *without_tests], input_folder=folder / "files")
    numbers = {source_stay_id(source, stay): stay for stay in range(stays)}
    stay = pl.col("source_stay_id").replace_strict(numbers).alias("stay")
    with connect(site.warehouse) as warehouse:
        return [
            warehouse.sql(query)
            .pl()
            .select(stay, pl.exclude("source_stay_id"))
            .sort("stay", "minute")
            for query in (SOFA, EPISODES)
        ]


def assert_agree(source, stays, expected, folder):
    (sofa, episodes), (expected_sofa, expected_episodes) = built(source, stays, folder), expected
    if source == "hirid":  # which has no dopamine
        (cohort,) = simulate(stays, SEED, is_clean=True)
        treated = cohort.infusions.filter(variable="dopamine")["stay"].to_list()
        others = pl.when(~pl.col("stay").is_in(treated)).then("cardiovascular")
        sofa, expected_sofa = sofa.with_columns(others), expected_sofa.with_columns(others)
    assert all(expected_sofa.drop("stay", "minute").max().row(0)), "an organ never scores"
    assert set(expected_episodes["is_success"]) == {True, False}
    assert_frame_equal(sofa, expected_sofa)
    assert_frame_equal(episodes, expected_episodes)


def test_the_two_european_layouts_agree_on_a_small_cohort(tmp_path):
    assert_agree("hirid", 40, built("aumc", 40, tmp_path / "aumc"), tmp_path / "hirid")


@pytest.fixture(scope="module")
def in_mimic_iv(tmp_path_factory):
    return built("mimic_iv", 250, tmp_path_factory.mktemp("mimic_iv"))


@pytest.mark.slow
@pytest.mark.parametrize("source", ["eicu", "hirid", "aumc", "csv", "omop"])
def test_each_layout_gives_the_sofa_and_episodes_of_mimic_iv(source, in_mimic_iv, tmp_path):
    assert_agree(source, 250, in_mimic_iv, tmp_path)
