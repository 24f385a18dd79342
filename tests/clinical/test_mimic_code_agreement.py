"""The real MIMIC-IV demo, against the output of mimic-code's own queries."""

import duckdb
import pytest

from flows.build import build_site


@pytest.fixture(scope="module")
def warehouse(real_data, tmp_path_factory):
    site = build_site(
        "mimic_iv",
        real_data / "mimic-iv-demo-2.2",
        tmp_path_factory.mktemp("mimic") / "site",
        settings={"sepsis_definition": "mimic_code"},
    )
    with duckdb.connect(site.warehouse, read_only=True) as connection:
        for key in ("sofa", "sepsis3"):
            file = real_data / "answer-keys" / "mimic-code" / f"{key}.csv.gz"
            connection.execute(f"create temp table key_{key} as from read_csv(?)", [str(file)])
        yield connection


def test_hourly_sofa_agrees(warehouse):
    [(hours, equal)] = warehouse.sql("""
        select count(*), count(*) filter (where ours.sofa = key_sofa.sofa_24hours)
        from key_sofa
        left join clinical.sofa_hourly as ours
            on key_sofa.stay_id = ours.stay_id and key_sofa.endtime = ours.ends_at
    """).fetchall()
    assert hours == 12_255
    assert equal / hours >= 0.95


def test_sepsis_status_agrees(warehouse):
    [(stays, equal)] = warehouse.sql("""
        select count(*), count(*) filter (
            where (stay_id in (select stay_id from key_sepsis3))
                = (stay_id in (select stay_id from clinical.sepsis_onset))
        )
        from clinical.icu_stay
    """).fetchall()
    assert stays == 140
    assert equal >= 136
