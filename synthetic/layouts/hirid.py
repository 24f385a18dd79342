"""HiRID 1.1.1: general_table.csv, and the raw tables in numbered parts, one for each batch."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, clock, doses, repeated, with_infusion_ends
from synthetic.simulation.cohort import Cohort
from synthetic.simulation.measurements import LABORATORY_PANELS

PATIENT_ID = (pl.col("stay") + 1).cast(pl.Int32).alias("patientid")
# Sums of the release's status bits.
OBSERVED, INVALIDATED = 8, 10
STARTED, RUNNING, STOPPED, SINGLE_DOSE, INVALIDATED_DOSE = 524, 520, 776, 780, 782
PUMP_RECORD_MINUTES = 15


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    stays = cohort.stays.with_columns(PATIENT_ID)
    files.append("general_table", _general_table(stays, scribe))
    files.append("observation_tables_index", stays.with_columns(part=cohort.batch))
    files.write_part("observation_tables", cohort.batch, _observations(cohort, scribe))
    files.write_part("pharma_records", cohort.batch, _pharma_records(cohort, scribe))


def _time(minute: str | pl.Expr) -> pl.Expr:
    """The release moves every date into the next century, keeping the weekday."""
    return (clock(minute) + pl.duration(weeks=6000)).dt.cast_time_unit("ns")


def _in_fives(number: pl.Expr) -> pl.Expr:
    return (number / 5).round() * 5


def _general_table(stays: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    status = pl.when("dies_in_icu").then(pl.lit("dead")).otherwise(pl.lit("alive"))
    return stays.with_columns(
        admissiontime=_time(pl.lit(0)),
        age=_in_fives(pl.col("age")).clip(20, 90).cast(pl.Int32),
        discharge_status=pl.when(~scribe.chance(stays, 0.007)).then(status),
    )


def _observations(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    rows = scribe.measurements(
        cohort, missing_share=0.02, has_monitor_feed=True, has_ventilator_feed=True
    )
    value, minute = pl.col("value"), pl.col("minute")
    hours_since_previous = (minute - minute.shift(1, fill_value=0).over("stay", "item")) / 60
    rows = rows.with_columns(
        value=pl.when(variable="urine_output")
        .then(value / hours_since_previous)
        .when(pl.col("variable").is_in(["weight", "height"]))
        .then(_in_fives(value))
        .otherwise(pl.coalesce("code", value)),
        status=OBSERVED,
    )
    results = rows.filter(pl.col("panel").is_in(LABORATORY_PANELS))
    entered_again = scribe.some(results, 0.3).with_columns(pl.col("stored_minute") + 45)
    withdrawn = scribe.some(results, 0.01).with_columns(value * 3, status=INVALIDATED)
    return (
        pl.concat([rows, entered_again, withdrawn])
        .sort("stay", "minute", maintain_order=True)
        .with_columns(
            PATIENT_ID,
            datetime=_time("minute"),
            entertime=_time("stored_minute"),
            stringvalue=pl.lit(""),
            variableid=pl.col("item").cast(pl.Int32),
        )
    )


def _pharma_records(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    given = doses(scribe.itemised(cohort.antibiotics)).with_columns(recordstatus=SINGLE_DOSE)
    withdrawn = scribe.some(given, 0.02).with_columns(recordstatus=INVALIDATED_DOSE)
    single = scribe.numbered(pl.concat([given, withdrawn]), "infusionid")
    return (
        pl.concat([_pump_records(cohort, scribe), single], how="diagonal")
        .sort("stay", "minute", maintain_order=True)
        .with_columns(
            PATIENT_ID,
            pl.col("infusionid").cast(pl.Int32),
            pharmaid=pl.col("item").cast(pl.Int32),
            givenat=_time("minute"),
            enteredentryat=_time(pl.col("minute") + 1),
            givendose="value",
            cumulativedose=pl.col("value").cum_sum().over("infusionid"),
            fluidamount_calc=pl.lit(None, pl.Float64),
            cumulfluidamount_calc=pl.lit(None, pl.Float64),
            doseunit="unit",
            typeid=1,
            subtypeid=pl.lit(None, pl.Float64),
        )
    )


def _pump_records(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    """A start record, then records that each hold the amount given since the one before."""
    segments = with_infusion_ends(scribe.itemised(cohort.infusions))
    segments = scribe.numbered(segments, "infusionid").with_columns(
        pl.when("is_start").then("infusionid").forward_fill().over("stay", "variable")
    )
    starts = segments.filter("is_start").with_columns(value=0.0, recordstatus=STARTED)
    step = PUMP_RECORD_MINUTES
    is_last = pl.col("is_stop") & (pl.col("minute") == pl.col("end_minute"))
    later = repeated(
        segments, pl.col("minute") + step, pl.col("end_minute") + 1, step
    ).with_columns(
        pl.col("value") * step, recordstatus=pl.when(is_last).then(STOPPED).otherwise(RUNNING)
    )
    return pl.concat([starts, later])


LAYOUT = Layout(_write, lambda stay: str(stay + 1))
