"""AmsterdamUMCdb 1.0.2: seven Windows-1252 files, timed in ms from the person's first admission."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, doses
from synthetic.simulation.cohort import Cohort
from synthetic.simulation.measurements import LABORATORY_PANELS

DAY_MS = 24 * 60 * 60_000
SPECIALTIES = {
    "medical": "Inwendig",
    "surgical": "Heelkunde Gastro-enterologie",
    "cardiac": "Cardiochirurgie",
    "neuro": "Neurochirurgie",
}
SYRINGE_ML_PER_HOUR = 4.0


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    files.append("admissions", _admissions(cohort, scribe))
    measurements = scribe.measurements(
        cohort,
        missing_share=0.02,
        has_monitor_feed=True,
        has_ventilator_feed=True,
        has_venous_gases=True,
    )
    tables = {
        "numericitems": _numericitems(measurements.filter(table="numericitems")),
        "listitems": _listitems(measurements.filter(table="listitems"), cohort, scribe),
        "freetextitems": _sample_sites(measurements.filter(variable="pao2")),
        "drugitems": _drugitems(cohort, scribe),
        "processitems": _as_period(scribe.itemised(cohort.ventilation)),
        "procedureorderitems": _culture_orders(cohort, scribe),
    }
    for table, rows in tables.items():
        files.append(
            table, rows.with_columns(admissionid=pl.col("stay") + 1, itemid="item", item="label")
        )


def _ms(minute: str | pl.Expr) -> pl.Expr:
    minutes = pl.col(minute) if isinstance(minute, str) else minute
    return (pl.col("minutes_since_first") + minutes) * 60_000


def _band(column: str, lowest: int, highest: int, below: str) -> pl.Expr:
    """Bands of ten, such as 70-79, between two open ones."""
    start = pl.col(column).cast(pl.Int64) // 10 * 10
    return (
        pl.when(start < lowest)
        .then(pl.lit(below))
        .when(start >= highest)
        .then(pl.lit(f"{highest}+"))
        .otherwise(pl.format("{}-{}", start, start + 9))
    )


def _admissions(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    stays = cohort.stays
    death = _ms("death_minute")
    sex = pl.col("sex").replace_strict({"F": "Vrouw", "M": "Man"})
    return stays.with_columns(
        patientid=pl.col("person") + 1,
        admissionid=pl.col("stay") + 1,
        admissioncount="visit_number",
        location=pl.when(scribe.chance(stays, 0.05)).then(pl.lit("IC&MC")).otherwise(pl.lit("IC")),
        urgency=(pl.col("admission_type") != "elective").cast(pl.Int8),
        admittedat=_ms(pl.lit(0)),
        admissionyeargroup=pl.lit("2010-2016"),
        dischargedat=_ms("discharge_minute"),
        lengthofstay=pl.col("discharge_minute") // 60,
        destination=pl.when("dies_in_icu").then(pl.lit("Overleden")).otherwise(pl.lit("15")),
        gender=pl.when(~scribe.chance(stays, 0.02)).then(sex),
        agegroup=_band("age", 40, 80, "18-39"),
        dateofdeath=death if scribe.is_clean else death // DAY_MS * DAY_MS,
        weightgroup=pl.when(~scribe.chance(stays, 0.04)).then(_band("weight", 60, 110, "59-")),
        heightgroup=pl.when(~scribe.chance(stays, 0.06)).then(_band("height", 160, 190, "159-")),
        specialty=pl.col("care_unit").replace_strict(SPECIALTIES),
    )


def _as_record(rows: pl.DataFrame) -> pl.DataFrame:
    """A laboratory result is registered at its draw, so only `updatedat` shows its release."""
    is_result = pl.col("panel").is_in(LABORATORY_PANELS)
    return rows.with_columns(
        measuredat=_ms("minute"),
        registeredat=_ms(pl.when(is_result).then("minute").otherwise("stored_minute")),
        registeredby=pl.when(is_result).then(pl.lit("Systeem")),
        updatedat=_ms("stored_minute"),
        islabresult=is_result.cast(pl.Int8),
    )


def _as_period(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        start=_ms("minute"),
        stop=_ms("end_minute"),
        duration=pl.col("end_minute") - pl.col("minute"),
    )


def _numericitems(readings: pl.DataFrame) -> pl.DataFrame:
    value = pl.col("value")
    return _as_record(readings).with_columns(
        tag=pl.when(value < 0).then(pl.lit("-")).otherwise(pl.lit("NUL")),
        value=value.abs(),
        unitid="category",
        fluidout=pl.when(variable="urine_output").then(value).otherwise(0),
    )


def _listitems(readings: pl.DataFrame, cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    # The release's one value with a byte that Latin-1 lacks. Even the smallest cohort gets it.
    rare = cohort.measurements.filter(pl.col("stay") % 500 == 0, variable="weight").with_columns(
        item=pl.lit("16606"),
        label=pl.lit("Rotem Ondernomen actie"),
        code=pl.lit(2, pl.Int64),
        text=pl.lit("FFP\N{RIGHT SINGLE QUOTATION MARK}s"),
    )
    rows = pl.concat([readings, scribe.some(rare, 1)], how="diagonal")
    return _as_record(rows).with_columns(valueid="code", value="text")


def _sample_sites(gases: pl.DataFrame) -> pl.DataFrame:
    return _as_record(gases).with_columns(
        item=pl.lit("11646"),
        label=pl.lit("Afname (bloed)"),
        value=pl.when("is_venous").then(pl.lit("VEN.")).otherwise(pl.lit("ART.")),
    )


def _drugitems(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    hours = (pl.col("end_minute") - pl.col("minute")) / 60
    pumps = scribe.itemised(cohort.infusions).with_columns(
        ordercategoryid=65,
        ordercategory=pl.lit("2. Spuitpompen"),
        # The pump's volume says nothing of the dose.
        rate=SYRINGE_ML_PER_HOUR,
        rateunit=pl.lit("ml/uur"),
        doserateunit=pl.lit("uur"),
        administered=(pl.col("value") * hours).round(6),
        fluidin=SYRINGE_ML_PER_HOUR * hours,
        iscontinuous=1,
    )
    is_topical = pl.col("variable") == "topical_antibiotic"
    single = doses(scribe.itemised(cohort.antibiotics)).with_columns(
        end_minute=pl.col("minute") + 1,
        ordercategoryid=pl.when(is_topical).then(21).otherwise(15),
        ordercategory=pl.when(is_topical)
        .then(pl.lit("Niet iv Antimicrobiele middelen"))
        .otherwise(pl.lit("Injecties Antimicrobiele middelen")),
        administered="value",
        iscontinuous=0,
    )
    rows = scribe.numbered(pl.concat([pumps, single], how="diagonal"), "orderid")
    return _as_period(rows).with_columns(
        isadditive=0,
        isconditional=0,
        doserateperkg=0,
        dose="value",
        doseunit="unit",
        administeredunit="unit",
    )


def _culture_orders(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    return scribe.numbered(scribe.itemised(cohort.cultures), "orderid").with_columns(
        ordercategoryid=74,
        ordercategoryname=pl.lit("Opdr. Kweken afnemen"),
        registeredat=_ms("minute"),
    )


LAYOUT = Layout(_write, lambda stay: str(stay + 1), encoding="cp1252")
