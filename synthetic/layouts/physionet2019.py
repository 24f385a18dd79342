"""PhysioNet/CinC Challenge 2019: one pipe-separated file for each stay, one row for each hour."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, as_text
from synthetic.simulation.cohort import Cohort

LABEL_LEAD_HOURS = 6
HOURS_KEPT_AFTER_ONSET = 3


def _stay_id(stay: int) -> str:
    return f"p{stay + 1:06}"


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    values = (
        scribe.measurements(cohort, missing_share=0.1)
        .with_columns(ICULOS=_hour("minute").clip(1))
        .pivot("item", index=["stay", "ICULOS"], values="text", aggregate_function="last")
    )
    rows = _hours(cohort, scribe).join(
        values, on=["stay", "ICULOS"], how="left", maintain_order="left"
    )
    for (stay,), record in rows.partition_by("stay", as_dict=True).items():
        files.arranged("psv", record).write_csv(
            files.folder / f"{_stay_id(stay)}.psv", separator="|", null_value="NaN"
        )


def _hours(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    onset, last_hour = _hour("onset_minute"), _hour("discharge_minute") - 1
    if not scribe.is_clean:
        # Like the Challenge's, septic records stop soon after onset, but have 8 rows or more.
        last_hour = pl.min_horizontal(last_hour, (onset + HOURS_KEPT_AFTER_ONSET).clip(8))
    unit, age = pl.col("care_unit"), pl.col("age")
    is_flagged = unit.is_in(["medical", "surgical"])
    return (
        cohort.stays.select(
            "stay",
            Age=pl.when(age >= 90).then(100).otherwise(age),
            Gender=(pl.col("sex") == "M").cast(pl.Int8),
            Unit1=pl.when(is_flagged).then(unit == "medical").cast(pl.Int8),
            Unit2=pl.when(is_flagged).then(unit == "surgical").cast(pl.Int8),
            HospAdmTime=as_text((pl.col("hospital_admit_minute") / 60).round(2)),
            ICULOS=pl.int_ranges(1, last_hour + 1),
            first_positive=onset - LABEL_LEAD_HOURS,
        )
        .explode("ICULOS")
        .with_columns(
            SepsisLabel=(pl.col("ICULOS") >= pl.col("first_positive"))
            .fill_null(False)
            .cast(pl.Int8)
        )
    )


def _hour(minute: str) -> pl.Expr:
    return pl.col(minute) // 60 + 1


LAYOUT = Layout(_write, _stay_id)
