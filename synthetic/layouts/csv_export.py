"""A hospital's own export, with German item names, SI units and the mapping that explains them."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, clock
from synthetic.simulation.cohort import Cohort

FIRST_CASE_NUMBER = 1_000_001
STAY_ID = pl.format("F{}", pl.col("stay") + FIRST_CASE_NUMBER).alias("stay_id")
CARE_UNITS = {
    "medical": "Internistische ITS",
    "surgical": "Operative ITS",
    "cardiac": "Kardiologische ITS",
    "neuro": "Neurologische ITS",
}
# The mapping's names for the cohort's variables, where they differ.
MAPPED_AS = {"sputum_culture": "other_culture"}
VENTILATION_STATES = {1.0: "invasive_ventilation", 0.0: "not_ventilated"}


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    if cohort.batch == 0:
        files.append("mapping", _mapping(scribe))
    files.append("stays", _stays(cohort))
    files.append("events", _events(cohort, scribe))
    files.append("drugs", _drugs(cohort, scribe))


def _mapping(scribe: Scribe) -> pl.DataFrame:
    """Every main item. The hospital has not mapped the others."""
    is_converted = (pl.col("table") == "events") & (pl.col("factor") != 1)
    states = scribe.codes.filter(variable="ventilator_mode")
    return (
        scribe.items.filter(role="main")
        .join(states, on="variable", how="left", maintain_order="left_right")
        .select(
            "item",
            variable=pl.coalesce(
                pl.col("score").replace_strict(VENTILATION_STATES, default=None),
                pl.col("variable").replace(MAPPED_AS),
            ),
            value="text",
            factor=pl.when(is_converted).then("factor"),
        )
    )


def _stays(cohort: Cohort) -> pl.DataFrame:
    return cohort.stays.with_columns(
        STAY_ID,
        pl.col("care_unit").replace_strict(CARE_UNITS),
        patient_id=pl.format("P{}", pl.col("person") + 500_001),
        discharged_at=clock("discharge_minute"),
        hospital=pl.format("Standort {}", "hospital"),
        hospital_admitted_at=clock("hospital_admit_minute"),
        died_at=clock("death_minute"),
    )


def _events(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    readings = scribe.measurements(cohort, missing_share=0.05)
    is_failed = (pl.col("panel") == "routine") & scribe.chance(readings, 0.003)
    readings = readings.with_columns(
        text=pl.when(is_failed).then(pl.lit("hämolytisch")).otherwise("text")
    )
    cultures = scribe.itemised(cohort.cultures).with_columns(text=pl.lit("abgenommen"))
    return pl.concat([readings, cultures], how="diagonal").with_columns(
        STAY_ID, time=clock("minute"), value="text", stored_at=clock("stored_minute")
    )


def _drugs(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    infusions = scribe.itemised(cohort.infusions).with_columns(rate="value")
    is_topical = pl.col("variable") == "topical_antibiotic"
    return pl.concat([infusions, scribe.itemised(cohort.antibiotics)], how="diagonal").with_columns(
        STAY_ID,
        started_at=clock("minute"),
        ended_at=clock("end_minute"),
        route=pl.when(is_topical).then(pl.lit("topical")).otherwise(pl.lit("IV")),
    )


LAYOUT = Layout(_write, lambda stay: f"F{FIRST_CASE_NUMBER + stay}")
