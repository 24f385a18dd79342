"""The example in the manual, built as it is written there."""

import re
from datetime import datetime
from pathlib import Path

import pytest

from flows.build import build_site
from icufed.database import connect

MANUAL = Path(__file__).parents[2] / "docs" / "adding-a-hospital.md"


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    example = re.findall(r"```csv title=(\w+\.csv)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    for name, text in example:
        (folder / name).write_text(text, encoding="windows-1252")
    settings = {"encoding": "windows-1252", "time_zone": "Europe/Berlin"}
    site = build_site("csv", folder, tmp_path_factory.mktemp("site"), settings=settings)
    with connect(site.warehouse) as warehouse:
        yield lambda sql: warehouse.sql(sql).fetchall()


def test_the_stay_keeps_its_id_and_its_times_become_utc(query):
    assert query("select source_stay_id, admitted_at, sex, age_years from clinical.icu_stay") == [
        ("0042", datetime(2024, 1, 30, 7), "female", 61)
    ]


def test_values_are_converted_and_known_once_stored(query):
    values = query("""select variable, value, hour(available_at) from clinical.measured_value
        where variable in ('creatinine', 'troponin_i', 'temperature', 'gcs_verbal') order by 1""")
    assert values == [
        ("creatinine", 1.0181, 9),
        ("gcs_verbal", 1, 8),
        ("temperature", 38.5, 8),
        ("troponin_i", 0.1, 9),
    ]


def test_a_rate_is_divided_by_the_charted_weight(query):
    assert query("select rate_ug_kg_min from clinical.drug_span where kind = 'pressor'") == [(0.2,)]


def test_the_culture_antibiotic_and_pressor_make_sepsis(query):
    assert query("select suspected_at, onset_at, sofa from clinical.sepsis_onset") == [
        (datetime(2024, 1, 30, 19), datetime(2024, 1, 30, 22), 4)
    ]


def test_the_fall_of_peep_is_an_episode(query):
    assert query("select peep_before, peep_after, is_success from clinical.peep_episode") == [
        (10, 5, True)
    ]


def test_what_was_left_out_is_counted(query):
    assert query("select item, row_count from quality.unmapped_items") == [("CVP", 1)]
    assert query("select item, reason from quality.rejected_rows") == [("Crea", "no number")]
