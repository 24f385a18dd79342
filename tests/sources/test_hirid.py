"""Small stories in HiRID's layout, one stay each. Times are minutes from admission."""

from datetime import datetime, timedelta

import polars as pl
import pytest

from dbt_project.loading.layout import locate
from dbt_project.loading.load import load_source
from flows.build import build_site
from icufed.database import connect
from icufed.errors import InputError
from tests.sources.small_release import Built, Release

FILE_NAMES = {
    "general_table": "reference_data/General_Table.csv",
    "observation_tables": "Observation_Tables/CSV/Part-0.csv.gz",
    "pharma_records": "pharma_records/csv/part-0.csv",
}
ADMITTED = datetime(2150, 3, 1, 8)
HEART_RATE, OXYGEN, WEIGHT, CREATININE, URINE_RATE = 200, 2010, 10000400, 20000600, 10020000
MODE, SET_PEEP, MEASURED_PEEP, NORADRENALINE = 3845, 2600, 2610, 1000657
BREATHS = METRONIDAZOLE = 300
FIO2, INFUSED, BOLUS, REVISED, URINE, VENTILATED, SHARED_ID, DEAD = range(1, 9)


def at(minute):
    return ADMITTED + timedelta(minutes=minute)


def stories():
    release = Release("hirid")

    def observe(stay, minute, item, value, entered=None, status=8):
        row = {"datetime": at(minute), "entertime": at(entered or minute), "status": status}
        release.add(
            "observation_tables", patientid=stay, variableid=item, value=float(value), **row
        )

    def give(stay, minute, item, dose, status):
        row = {"givenat": at(minute), "givendose": dose, "doseunit": "µg", "recordstatus": status}
        release.add("pharma_records", patientid=stay, pharmaid=item, infusionid=stay, **row)

    for stay in range(1, 9):
        status = "dead" if stay == DEAD else "alive"
        row = {"admissiontime": ADMITTED, "sex": "F", "age": 60, "discharge_status": status}
        release.add("general_table", patientid=stay, **row)
        observe(stay, -1, WEIGHT, 50)
        observe(stay, 420, HEART_RATE, 80)

    for minute, value in enumerate([0.4, 40, 4, 140]):
        observe(FIO2, minute, OXYGEN, value)

    give(INFUSED, 60, NORADRENALINE, 0, status=524)
    give(INFUSED, 120, NORADRENALINE, 9000, status=522)
    give(INFUSED, 180, NORADRENALINE, 1200, status=776)
    give(BOLUS, 60, NORADRENALINE, 50, status=780)

    observe(REVISED, 120, CREATININE, 450, entered=210)
    observe(REVISED, 120, CREATININE, 130, entered=390)
    observe(REVISED, 60, CREATININE, 900, status=10)

    observe(URINE, 120, URINE_RATE, 50)
    observe(URINE, 300, URINE_RATE, 20)

    observe(VENTILATED, 0, MODE, 2)
    for minute in range(0, 360, 60):
        observe(VENTILATED, minute, SET_PEEP, 10 if minute < 120 else 8)
        observe(VENTILATED, minute, MEASURED_PEEP, 14 - minute / 60)
    observe(VENTILATED, 360, MODE, 1)
    observe(VENTILATED, 400, SET_PEEP, 5)

    observe(SHARED_ID, 30, BREATHS, 18)
    give(SHARED_ID, 60, METRONIDAZOLE, 200_000, status=780)

    observe(DEAD, 600, HEART_RATE, 80, status=10)
    return release


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return stories().write(tmp_path_factory.mktemp("hirid"), FILE_NAMES)


@pytest.fixture(scope="module")
def site(files, tmp_path_factory):
    return Built("hirid", files, tmp_path_factory.mktemp("site"))


def test_fio2_is_read_as_a_fraction_or_in_percent_and_nothing_between(site):
    assert site.values(FIO2, "fio2") == [(0, 0, 40), (1, 1, 40)]
    assert site.rejected(OXYGEN) == {"implausible value": 2}


def test_a_start_and_a_stop_are_one_infusion_whose_rate_only_the_stop_reveals(site):
    assert site.doses(INFUSED) == [("norepinephrine", 60, 180, 0.2)]
    assert site.scores(INFUSED, "cardiovascular")[1] == 4
    assert site.scores(INFUSED, "cardiovascular", clock="known")[:3] == [0, 0, 4]


def test_a_single_dose_is_a_bolus_with_no_rate(site):
    assert site.doses(BOLUS) == [("norepinephrine", 60, 60, None)]
    assert set(site.scores(BOLUS, "cardiovascular")) == {0}


def test_a_label_uses_the_last_entry_and_an_input_each_one_once_entered(site):
    assert site.scores(REVISED, "renal") == [0, 1, 1, 1, 1, 1, 1]
    assert site.scores(REVISED, "renal", clock="known") == [0, 0, 0, 4, 4, 4, 4]
    assert site.rejected(CREATININE) == {"invalidated": 1}


def test_a_value_from_before_admission_is_kept_there(site):
    assert site.values(FIO2, "weight") == [(-1, -1, 50)]


def test_a_urine_rate_becomes_the_volume_since_the_last_record(site):
    assert site.values(URINE, "urine_output") == [(120, 120, 100), (300, 300, 60)]


def test_only_set_peep_before_stand_by_makes_an_episode(site):
    episodes = site.rows("select stay_id, peep_before, peep_after from clinical.peep_episode")
    assert episodes == [(VENTILATED, 10, 8)]


def test_an_id_that_both_tables_use_means_one_thing_in_each(site):
    assert site.values(SHARED_ID, "resp_rate") == [(30, 30, 18)]
    assert site.doses(SHARED_ID) == [("metronidazole", 60, 60, None)]


def test_a_stay_and_a_life_end_with_the_last_valid_record(site):
    query = (
        "select stay_id, discharged_at, died_at from clinical.icu_stay where died_at is not null"
    )
    assert site.rows(query) == [(DEAD, at(420), at(420))]


def test_parquet_parts_load_as_csv_parts_do(files, site, tmp_path):
    for table, name in FILE_NAMES.items():
        rows = pl.read_csv(files / name, try_parse_dates=True)
        rows = rows.with_columns(pl.selectors.datetime().dt.cast_time_unit("ns"))
        folder = tmp_path / table / ("" if table == "general_table" else "parquet")
        for part in (0, 1):
            half = rows.filter(pl.col("PATIENTID") % 2 == part)
            half.write_parquet(folder / f"part-{part}.parquet", mkdir=True)
    with connect() as warehouse:
        load_source(warehouse, "hirid", str(tmp_path))
        for table in FILE_NAMES:
            query = f"from raw.{table} order by all"
            assert warehouse.sql(query).fetchall() == site.rows(query)


def test_a_missing_part_is_refused_by_name(tmp_path):
    stories().write(tmp_path, FILE_NAMES)
    (tmp_path / "Observation_Tables/CSV/Part-1.csv.gz").touch()
    with pytest.raises(InputError, match="part-1"):
        locate("hirid", tmp_path)


@pytest.mark.slow
def test_the_benchmarks_sample_files_build_although_they_lack_routes_and_units(real_data, tmp_path):
    site = build_site("hirid", real_data / "hirid-simulated", tmp_path / "site")
    with connect(site.warehouse) as warehouse:
        read = warehouse.sql("select source_table, file_rows from quality.row_counts").fetchall()
        rates = warehouse.sql("select count(rate_ug_kg_min) from omop.drug_exposure").fetchall()
    assert read == [
        ("general_table", 10),
        ("observation_tables", 100_000),
        ("pharma_records", 5000),
    ]
    assert rates == [(0,)]
    assert pl.read_parquet(site.features("sepsis_vitals"))["stay_id"].n_unique() == 10
