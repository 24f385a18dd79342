"""Somebody else's OMOP CDM 5.4, as CSV with the standard columns only."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, clock, doses
from synthetic.simulation.cohort import Cohort
from synthetic.simulation.measurements import LABORATORY_PANELS
from synthetic.simulation.traits import CARE_UNITS

EHR, LAB, ADMINISTRATION_RECORD = 32817, 32856, 32818
INPATIENT_VISIT, EMERGENCY_AND_INPATIENT_VISIT, INTENSIVE_CARE = 9201, 262, 32037
INTRAVENOUS, TOPICAL = 4171047, 4263689
POSITIVE, NEGATIVE = 9191, 9189
GENDERS = {"M": 8507, "F": 8532}
IDS = {
    "person_id": pl.col("person") + 1,
    "visit_occurrence_id": pl.col("person") + 1,
    "visit_detail_id": pl.col("stay") + 1,
}
CARE_SITE_ID = pl.col("care_unit").cast(pl.Enum(CARE_UNITS)).to_physical() + 1


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    if cohort.batch == 0:
        files.append("care_site", _care_site())
    persons = cohort.stays.filter(visit_number=1)
    tables = {
        "person": _person(persons),
        "observation_period": _observation_period(persons),
        "visit_occurrence": _visit_occurrence(persons),
        "visit_detail": _visit_detail(cohort.stays),
        "measurement": _measurement(cohort, scribe),
        "drug_exposure": _drug_exposure(cohort, scribe),
        "procedure_occurrence": _procedure_occurrence(cohort, scribe),
        "death": persons.drop_nulls("death_minute").with_columns(
            *_dated("death", "death_minute"), death_type_concept_id=EHR
        ),
    }
    for table, rows in tables.items():
        files.append(table, rows.with_columns(**IDS))


def _dated(prefix: str, minute: str | pl.Expr) -> list[pl.Expr]:
    time = clock(minute)
    return [time.dt.date().alias(f"{prefix}_date"), time.alias(f"{prefix}_datetime")]


def _care_site() -> pl.DataFrame:
    return pl.DataFrame({"care_unit": CARE_UNITS}).with_columns(
        care_site_id=CARE_SITE_ID,
        care_site_name=pl.col("care_unit").str.to_titlecase() + " ICU",
        place_of_service_concept_id=INTENSIVE_CARE,
    )


def _person(persons: pl.DataFrame) -> pl.DataFrame:
    return persons.with_columns(
        gender_concept_id=pl.col("sex").replace_strict(GENDERS),
        year_of_birth=pl.col("admitted_at").dt.year() - pl.col("age"),
        race_concept_id=0,
        ethnicity_concept_id=0,
        gender_source_value="sex",
    )


def _observation_period(persons: pl.DataFrame) -> pl.DataFrame:
    return persons.with_columns(
        *_dated("observation_period_start", "hospital_admit_minute"),
        *_dated("observation_period_end", "hospital_discharge_minute"),
        observation_period_id=IDS["person_id"],
        period_type_concept_id=EHR,
    )


def _visit_occurrence(persons: pl.DataFrame) -> pl.DataFrame:
    return persons.with_columns(
        *_dated("visit_start", "hospital_admit_minute"),
        *_dated("visit_end", "hospital_discharge_minute"),
        visit_concept_id=pl.when(admission_type="emergency")
        .then(EMERGENCY_AND_INPATIENT_VISIT)
        .otherwise(INPATIENT_VISIT),
        visit_type_concept_id=EHR,
    )


def _visit_detail(stays: pl.DataFrame) -> pl.DataFrame:
    return stays.with_columns(
        *_dated("visit_detail_start", pl.lit(0)),
        *_dated("visit_detail_end", "discharge_minute"),
        visit_detail_concept_id=INTENSIVE_CARE,
        visit_detail_type_concept_id=EHR,
        care_site_id=CARE_SITE_ID,
    )


def _measurement(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    is_result = pl.col("panel").is_in(LABORATORY_PANELS)
    readings = scribe.measurements(cohort, missing_share=0.05).with_columns(
        measurement_type_concept_id=pl.when(is_result).then(LAB).otherwise(EHR)
    )
    cultures = scribe.itemised(cohort.cultures).with_columns(
        measurement_type_concept_id=LAB,
        value_as_concept_id=pl.when("is_positive").then(POSITIVE).otherwise(NEGATIVE),
    )
    rows = scribe.numbered(pl.concat([readings, cultures], how="diagonal"), "measurement_id")
    return rows.with_columns(
        *_dated("measurement", "minute"),
        measurement_concept_id="item",
        value_as_number="value",
        unit_concept_id="category",
        measurement_source_value="label",
        unit_source_value="unit",
    )


def _drug_exposure(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    """The CDM has no rate, so an infusion is the amount given between its start and its end."""
    minutes = pl.col("end_minute") - pl.col("minute")
    infusions = scribe.itemised(cohort.infusions).with_columns((pl.col("value") * minutes).round(9))
    single = doses(scribe.itemised(cohort.antibiotics)).with_columns(end_minute="minute")
    rows = scribe.numbered(pl.concat([infusions, single], how="diagonal"), "drug_exposure_id")
    return rows.with_columns(
        *_dated("drug_exposure_start", "minute"),
        *_dated("drug_exposure_end", "end_minute"),
        drug_concept_id="item",
        drug_type_concept_id=ADMINISTRATION_RECORD,
        quantity="value",
        route_concept_id=pl.when(variable="topical_antibiotic")
        .then(TOPICAL)
        .otherwise(INTRAVENOUS),
        drug_source_value="label",
        dose_unit_source_value="unit",
    )


def _procedure_occurrence(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    rows = scribe.numbered(scribe.itemised(cohort.ventilation), "procedure_occurrence_id")
    return rows.with_columns(
        *_dated("procedure", "minute"),
        *_dated("procedure_end", "end_minute"),
        procedure_concept_id="item",
        procedure_type_concept_id=EHR,
        procedure_source_value="label",
    )


LAYOUT = Layout(_write, lambda stay: str(stay + 1))
