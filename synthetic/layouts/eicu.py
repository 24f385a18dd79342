"""eICU-CRD 2.0: gzipped CSV in one folder, timed in minutes from unit admission."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, as_text, clock, repeated, with_infusion_ends
from synthetic.simulation.cohort import Cohort

FIRST_STAY_ID = 140_000
UNIT_TYPES = {"medical": "MICU", "surgical": "SICU", "cardiac": "Cardiac ICU", "neuro": "Neuro ICU"}
ADMIT_SOURCES = {
    "emergency": "Emergency Department",
    "urgent": "Floor",
    "elective": "Operating Room",
}
OUTPUT_PATH = "flowsheet|Flowsheet Cell Labels|I&O|Output (ml)|"
VENTILATION_TREATMENT = "pulmonary|ventilation and oxygenation|mechanical ventilation"
LOST_CULTURE_SHARE = 0.93


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    measurements = scribe.measurements(cohort, missing_share=0.06, has_monitor_feed=True)

    def charted(table: str) -> pl.DataFrame:
        return measurements.filter(table=table)

    stay_id = (pl.col("stay") + FIRST_STAY_ID).alias("patientunitstayid")
    files.append("patient", _patient(cohort, scribe).with_columns(stay_id))
    for table, id_column, rows in (
        ("lab", "labid", _lab(charted("lab"), scribe)),
        ("vitalPeriodic", "vitalperiodicid", _wide(charted("vitalPeriodic"))),
        ("vitalAperiodic", "vitalaperiodicid", _wide(charted("vitalAperiodic"))),
        ("nurseCharting", "nursingchartid", _nurse_charting(charted("nurseCharting"))),
        ("respiratoryCharting", "respchartid", _resp(charted("respiratoryCharting"), scribe)),
        ("intakeOutput", "intakeoutputid", _intake_output(charted("intakeOutput"))),
        ("carePlanGeneral", "cplgeneralid", _care_plan(charted("carePlanGeneral"))),
        ("respiratoryCare", "respcareid", _respiratory_care(cohort)),
        ("treatment", "treatmentid", _treatment(cohort)),
        ("infusionDrug", "infusiondrugid", _infusion_drug(cohort, scribe)),
        ("medication", "medicationid", _medication(cohort, scribe)),
        ("microLab", "microlabid", _micro_lab(cohort, scribe)),
    ):
        files.append(table, scribe.numbered(rows, id_column).with_columns(stay_id))


def _patient(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    def time_of_day(minute: str | pl.Expr) -> pl.Expr:
        return clock(minute).dt.strftime("%H:%M:%S")

    def either(has_died: pl.Expr, dead: str, alive: str) -> pl.Expr:
        return pl.when(has_died).then(pl.lit(dead)).otherwise(pl.lit(alive))

    died_in_unit, died = pl.col("dies_in_icu"), pl.col("death_minute").is_not_null()
    is_first = pl.col("visit_number") == 1
    source = pl.col("admission_type").replace_strict(ADMIT_SOURCES)
    return cohort.stays.with_columns(
        patienthealthsystemstayid=pl.col("person") + 120_000,
        uniquepid=pl.format("00{}-{}", "hospital", pl.col("person") + 1000),
        gender=pl.col("sex").replace_strict({"F": "Female", "M": "Male"}),
        age=pl.when(pl.col("age") > 89).then(pl.lit("> 89")).otherwise(pl.col("age").cast(str)),
        hospitalid="hospital",
        wardid=pl.col("hospital") * 10
        + pl.col("care_unit").cast(pl.Enum(list(UNIT_TYPES))).to_physical(),
        admissionheight="height",
        admissionweight=pl.when(~scribe.chance(cohort.stays, 0.03)).then("weight"),
        hospitaladmittime24=time_of_day("hospital_admit_minute"),
        hospitaladmitoffset="hospital_admit_minute",
        hospitaladmitsource=source,
        hospitaldischargeyear=2014 + pl.col("person") % 2,
        hospitaldischargetime24=time_of_day("hospital_discharge_minute"),
        hospitaldischargeoffset="hospital_discharge_minute",
        hospitaldischargelocation=either(died, "Death", "Home"),
        hospitaldischargestatus=either(died, "Expired", "Alive"),
        unittype=pl.col("care_unit").replace_strict(UNIT_TYPES),
        unitadmittime24=time_of_day(pl.lit(0)),
        unitadmitsource=pl.when(is_first).then(source).otherwise(pl.lit("Floor")),
        unitvisitnumber="visit_number",
        unitstaytype=pl.when(is_first).then(pl.lit("admit")).otherwise(pl.lit("readmit")),
        unitdischargetime24=time_of_day("discharge_minute"),
        unitdischargeoffset="discharge_minute",
        unitdischargelocation=either(died_in_unit, "Death", "Floor"),
        unitdischargestatus=either(died_in_unit, "Expired", "Alive"),
    )


def _lab(results: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    revisions = scribe.some(results, 0.01).with_columns(pl.col("stored_minute") + 180)
    return pl.concat([results, revisions]).with_columns(
        labresultoffset="minute",
        labtypeid="category",
        labname="item",
        labresult="value",
        labresulttext="text",
        labmeasurenamesystem="unit",
        labmeasurenameinterface="unit",
        labresultrevisedoffset="stored_minute",
    )


def _wide(readings: pl.DataFrame) -> pl.DataFrame:
    return readings.with_columns(
        pl.col("value").round().cast(pl.Int64), observationoffset="minute"
    ).pivot("item", index=["stay", "observationoffset"], values="value")


def _nurse_charting(readings: pl.DataFrame) -> pl.DataFrame:
    scales = readings.filter(variable="rass").with_columns(
        item=pl.lit("Sedation Scale"), text=pl.lit("RASS")
    )
    return pl.concat([readings, scales]).with_columns(
        nursingchartoffset="minute",
        nursingchartentryoffset="stored_minute",
        nursingchartcelltypecat="category",
        nursingchartcelltypevallabel="label",
        nursingchartcelltypevalname="item",
        nursingchartvalue="text",
    )


def _resp(readings: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    is_percent = (pl.col("variable") == "fio2") & (pl.col("value") > 1)
    has_sign = is_percent & scribe.chance(readings, 0.1)
    return readings.with_columns(
        respchartoffset="minute",
        respchartentryoffset="stored_minute",
        respcharttypecat="category",
        respchartvaluelabel="item",
        respchartvalue=pl.when(has_sign).then(pl.col("text") + "%").otherwise("text"),
    )


def _intake_output(volumes: pl.DataFrame) -> pl.DataFrame:
    total = pl.col("value").sum().over("stay", "minute").round(4)
    return volumes.with_columns(
        intakeoutputoffset="minute",
        intaketotal=0,
        outputtotal=total,
        dialysistotal=0,
        nettotal=-total,
        intakeoutputentryoffset="stored_minute",
        cellpath=OUTPUT_PATH + pl.col("item"),
        celllabel="item",
        cellvaluenumeric="value",
        cellvaluetext="text",
    )


def _care_plan(statements: pl.DataFrame) -> pl.DataFrame:
    is_last = pl.col("minute") == pl.col("minute").max().over("stay")
    return statements.with_columns(
        activeupondischarge=is_last.cast(pl.String).str.to_titlecase(),
        cplitemoffset="minute",
        cplgroup="item",
        cplitemvalue="text",
    )


def _respiratory_care(cohort: Cohort) -> pl.DataFrame:
    # The release never fills in when ventilation ended.
    return cohort.ventilation.with_columns(
        respcarestatusoffset="minute",
        currenthistoryseqnum=pl.col("minute").cum_count().over("stay"),
        airwaytype=pl.lit("Oral ETT"),
        ventstartoffset="minute",
        ventendoffset=0,
        priorventstartoffset=0,
        priorventendoffset=0,
    )


def _treatment(cohort: Cohort) -> pl.DataFrame:
    return cohort.ventilation.with_columns(
        treatmentoffset="minute",
        treatmentstring=pl.lit(VENTILATION_TREATMENT),
        activeupondischarge=pl.lit("False"),
    )


def _infusion_drug(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    """A snapshot of each running rate every hour, and one of 0 when the drug stops."""
    segments = with_infusion_ends(scribe.itemised(cohort.infusions))
    running = repeated(segments, pl.col("minute"), pl.col("end_minute"), 60)
    stops = segments.filter("is_stop").with_columns(minute="end_minute", value=0.0)
    rows = pl.concat([running, stops]).sort("stay", "minute", maintain_order=True)
    is_garbled = scribe.chance(rows, 0.002)
    # The factor of the ml/hr item stands for this dilution.
    is_volume = pl.col("item").str.ends_with("(ml/hr)")
    return rows.with_columns(
        infusionoffset="minute",
        drugname="item",
        drugrate=pl.when(is_garbled).then(pl.lit("ERROR")).otherwise(as_text(pl.col("value"))),
        drugamount=pl.when(is_volume).then(4),
        volumeoffluid=pl.when(is_volume).then(250),
    )


def _medication(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    cancelled = scribe.some(cohort.stays, 0.05).select(
        "stay",
        minute=pl.col("discharge_minute") // 2,
        end_minute="discharge_minute",
        item=pl.lit("VANCOCIN"),
        drugordercancelled=pl.lit("Yes"),
    )
    orders = pl.concat([scribe.itemised(cohort.antibiotics), cancelled], how="diagonal")
    return orders.with_columns(
        pl.col("drugordercancelled").fill_null("No"),
        drugorderoffset=pl.col("minute") - 10,
        drugstartoffset="minute",
        drugivadmixture=pl.lit("No"),
        drugname="item",
        dosage=as_text(pl.col("value")) + " mg",
        routeadmin=pl.col("category").fill_null("IV"),
        frequency=pl.format("Q{}H", pl.col("every_minutes") // 60),
        prn=pl.lit("No"),
        drugstopoffset="end_minute",
        gtc=0,
    )


def _micro_lab(cohort: Cohort, scribe: Scribe) -> pl.DataFrame:
    cultures = scribe.itemised(cohort.cultures)
    return cultures.filter(~scribe.chance(cultures, LOST_CULTURE_SHARE)).with_columns(
        culturetakenoffset="minute",
        culturesite="item",
        organism=pl.when("is_positive")
        .then(pl.lit("gram positive cocci"))
        .otherwise(pl.lit("no growth")),
    )


LAYOUT = Layout(_write, lambda stay: str(FIRST_STAY_ID + stay))
