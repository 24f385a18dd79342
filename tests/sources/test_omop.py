"""Somebody else's CDM 5.3, with its own concepts, units and ids."""

import re
from datetime import datetime

import pytest

from dbt_project.loading.layout import locate
from dbt_project.loading.load import load_source
from flows.build import build_site
from icufed.database import connect
from icufed.errors import InputError

PERSON = -9127810274408915713  # more digits than a double holds
DAY = "2020-01-01"
CDM = {
    "person": f"person_id,gender_concept_id,year_of_birth\n{PERSON},8532,1959",
    "visit_occurrence": f"""visit_occurrence_id,person_id,visit_concept_id,visit_source_value
        1,{PERSON},9201,MRN 123""",
    "visit_detail": f"""visit_detail_id,person_id,visit_occurrence_id,visit_detail_concept_id,\
visit_detail_start_datetime,visit_detail_end_datetime,visit_detail_parent_id
        10,{PERSON},1,9203,{DAY} 00:00,{DAY} 02:00,NULL
        11,{PERSON},1,32037,{DAY} 02:00,{DAY} 23:00,NULL
        12,{PERSON},1,32037,{DAY} 02:00,{DAY} 12:00,11
        13,{PERSON},1,2000000001,2020-02-01 02:00,2020-02-01 12:00,NULL""",
    "measurement": f"""person_id,measurement_concept_id,measurement_datetime,value_as_number,\
unit_concept_id,value_as_concept_id,measurement_source_value
        {PERSON},3025315,{DAY} 02:00,110.2311,8739,,weight in pounds
        {PERSON},21490852,{DAY} 03:00,75,8876,,invasive mean pressure
        {PERSON},3020891,{DAY} 03:00,101.3,9289,,degrees Fahrenheit
        {PERSON},3020564,{DAY} 03:00,90,8749,,creatinine in moles
        {PERSON},3047181,{DAY} 03:00,18,8840,,lactate in mg/dL
        {PERSON},3009094,{DAY} 03:00,,0,36311192,intubated
        {PERSON},2000000002,{DAY} 03:00,1.5,0,,platelets in lakh
        {PERSON},0,{DAY} 03:00,88,0,,Pulse
        {PERSON},3027018,{DAY} 03:00,300,8541,,switched off by the mapping
        {PERSON},4107893,{DAY} 10:00,,,9189,blood culture""",
    "drug_exposure": f"""person_id,drug_concept_id,drug_exposure_start_datetime,\
drug_exposure_end_datetime,quantity,dose_unit_source_value,route_concept_id,drug_source_value
        {PERSON},2000000003,{DAY} 12:30,{DAY} 14:30,1.2,mg,4171047,00001
        {PERSON},2000000004,{DAY} 11:00,{DAY} 11:00,1,g,4171047,Vancomycin 1 g
        {PERSON},1746940,{DAY} 04:00,{DAY} 04:00,1,g,4263689,on the skin""",
    "concept_ancestor": """ancestor_concept_id,descendant_concept_id
        1321341,2000000003
        2000000005,2000000003""",
    "mapping": """item,variable,factor
        2000000001,icu_stay,
        2000000002,platelets,100
        Pulse,heart_rate,
        3027018,,""",
}


def write_cdm(folder, form="csv"):
    folder.mkdir(exist_ok=True)
    (folder / "mapping.csv").write_text(CDM["mapping"])
    with connect(folder / "cdm.duckdb" if form == "duckdb" else None, read_only=False) as database:
        database.execute('create schema "My CDM"')
        for name in CDM.keys() - {"mapping"}:
            header, *rows = (line.strip() for line in CDM[name].splitlines())
            file = folder / f"{name.upper()}.csv"
            file.write_text("\n".join([header.upper(), *rows]))
            if form == "csv":
                continue
            table = database.read_csv(str(file), na_values=["NULL", ""])
            if form == "duckdb":
                table.query("saved", f'create table "My CDM".{name.upper()} as from saved')
            else:
                table.write_parquet(str(file.with_suffix(".parquet")))
            file.unlink()
    return folder


def loaded(path, **reading):
    with connect() as warehouse:
        load_source(warehouse, "omop", str(path), reading)
        return {name: warehouse.sql(f"from raw.{name} order by all").fetchall() for name in CDM}


@pytest.fixture(scope="module")
def cdm(tmp_path_factory):
    return write_cdm(tmp_path_factory.mktemp("cdm"))


@pytest.fixture(scope="module")
def query(cdm, tmp_path_factory):
    site = build_site("omop", cdm, tmp_path_factory.mktemp("site"), tasks=["sepsis_sofa"])
    with connect(site.warehouse) as warehouse:
        yield lambda sql: warehouse.sql(sql).fetchall()


def test_icu_stays_are_those_of_our_concepts_and_the_sites(query):
    stays = "select stay_id, sex, floor(age_years), admission_type from clinical.icu_stay"
    assert sorted(query(stays)) == [(11, "female", 60, None), (13, "female", 60, None)]


def test_equivalent_and_local_concepts_are_read_in_our_units(query):
    assert sorted(query("select variable, value, is_intubated from clinical.measured_value")) == [
        ("creatinine", 1.0181, False),
        ("gcs_verbal", 1, True),
        ("heart_rate", 88, False),
        ("map", 75, False),
        ("platelets", 150, False),
        ("temperature", 38.5, False),
        ("weight", 50, False),
    ]


def test_an_unknown_unit_and_a_local_route_are_rejected_with_the_reason(query):
    assert sorted(query("select variable, reason from quality.rejected_rows")) == [
        ("erythromycin", "not a systemic route"),
        ("lactate", "no conversion from unit concept 8840"),
    ]
    assert query("select item from quality.unmapped_items") == [("3027018",)]


def test_a_product_is_read_as_its_ingredient_or_else_by_its_name(query):
    assert sorted(query("select variable, rate_ug_kg_min from clinical.drug_span")) == [
        ("norepinephrine", 0.2),
        ("vancomycin", None),
    ]


def test_a_blood_culture_among_the_measurements_makes_a_suspicion(query):
    assert query("select stay_id, suspected_at, onset_at from clinical.sepsis_onset") == [
        (11, datetime(2020, 1, 1, 10), datetime(2020, 1, 1, 13))
    ]


@pytest.mark.parametrize("form", ["parquet", "duckdb"])
def test_each_form_loads_as_csv_does(cdm, tmp_path, form):
    rows = loaded(write_cdm(tmp_path, form))
    assert rows["person"][0][0] == PERSON
    assert rows == loaded(cdm)


def test_the_input_may_be_the_database_itself_and_must_hold_a_cdm(tmp_path):
    database = write_cdm(tmp_path, "duckdb") / "cdm.duckdb"
    assert len(loaded(database)["visit_detail"]) == 4
    with connect(database, read_only=False) as connection:
        connection.execute('drop table "My CDM".measurement')
    with pytest.raises(InputError, match=r"cdm\.duckdb has no table measurement"):
        loaded(database)


def in_parts(folder, *names):
    whole = write_cdm(folder) / "MEASUREMENT.csv"
    header, *rows = whole.read_text().splitlines()
    whole.unlink()
    for part, name in enumerate(names):
        (folder / f"measurement_{name}").write_text("\n".join([header, *rows[part :: len(names)]]))
    return folder


@pytest.mark.parametrize("names", [("001.csv", "002.tsv"), ("201912.csv", "202001.csv")])
def test_a_table_may_come_in_numbered_files_of_any_form(cdm, tmp_path, names):
    assert loaded(in_parts(tmp_path, *names)) == loaded(cdm)


def test_a_missing_part_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="measurement lacks measurement_002 in"):
        locate("omop", in_parts(tmp_path, "001.csv", "003.csv"))


@pytest.mark.parametrize("zone", ["as_written", "Europe/Berlin"])
def test_a_cdm_that_dates_every_measurement_at_midnight_is_refused(tmp_path, zone):
    file = write_cdm(tmp_path) / "MEASUREMENT.csv"
    assert loaded(tmp_path, time_zone=zone)["measurement"]
    file.write_text(re.sub(r"\d\d:00", "00:00", file.read_text()))
    with pytest.raises(InputError, match="No measurement has a time of day"):
        loaded(tmp_path, time_zone=zone)


def test_a_cdm_without_measurements_is_refused_by_name(real_data):
    with pytest.raises(InputError, match="Found no measurement files in"):
        locate("omop", real_data / "mimic-iv-demo-omop-0.9")
