"""MIMIC-IV 2.2 and 3.1: gzipped CSV under hosp/ and icu/."""

import polars as pl

from synthetic.layouts.files import Files
from synthetic.layouts.layout import Layout
from synthetic.layouts.scribe import Scribe, clock, doses, with_infusion_ends
from synthetic.simulation.cohort import Cohort

FIRST_STAY_ID = 30_000_000
IDS = {
    "subject_id": pl.col("person") + 10_000_000,
    "hadm_id": pl.col("person") + 20_000_000,
    "stay_id": pl.col("stay") + FIRST_STAY_ID,
}
CARE_UNITS = {
    "medical": "Medical Intensive Care Unit (MICU)",
    "surgical": "Surgical Intensive Care Unit (SICU)",
    "cardiac": "Coronary Care Unit (CCU)",
    "neuro": "Neuro Surgical Intensive Care Unit (Neuro SICU)",
}
ADMISSION_TYPES = {"emergency": "EW EMER.", "urgent": "URGENT", "elective": "ELECTIVE"}
SPECIMEN_TYPE = {"item": "52033", "label": "Specimen Type"}
E_COLI = {"org_itemid": 80002, "org_name": "ESCHERICHIA COLI"}


def _write(cohort: Cohort, scribe: Scribe, files: Files) -> None:
    if cohort.batch == 0:
        _write_dictionaries(scribe, files)
    measurements = scribe.measurements(cohort, missing_share=0.04, has_venous_gases=True)
    measurements = measurements.with_columns(
        charttime=_time("minute"), storetime=_time("stored_minute")
    )
    antibiotics = scribe.itemised(cohort.antibiotics)
    tables = {
        "patients": _patients(cohort),
        "admissions": _admissions(cohort),
        "icustays": _icustays(cohort),
        "chartevents": _chartevents(measurements.filter(table="chartevents")),
        "outputevents": measurements.filter(table="outputevents"),
        "labevents": _labevents(measurements.filter(table="labevents"), scribe),
        "inputevents": _inputevents(scribe.itemised(cohort.infusions), antibiotics, scribe),
        "procedureevents": _procedureevents(scribe.itemised(cohort.ventilation), scribe),
        "prescriptions": _prescriptions(antibiotics, scribe),
        "microbiologyevents": _microbiologyevents(scribe.itemised(cohort.cultures), scribe),
    }
    for table, rows in tables.items():
        named = rows.rename({"item": "itemid", "unit": "valueuom"}, strict=False)
        files.append(table, named.with_columns(**IDS))


def _time(minute: str | pl.Expr) -> pl.Expr:
    """The release moves every date into the next century."""
    return clock(minute) + pl.duration(weeks=7000)


def _write_dictionaries(scribe: Scribe, files: Files) -> None:
    items = scribe.items.drop_nulls("item").unique("item", keep="first", maintain_order=True)
    laboratory = pl.concat(
        [items.filter(table="labevents").select("item", "label"), pl.DataFrame(SPECIMEN_TYPE)]
    )
    files.append("d_labitems", laboratory.with_columns(itemid="item", fluid=pl.lit("Blood")))
    bedside = items.filter(~pl.col("table").is_in(["labevents", "microbiologyevents"]))
    files.append("d_items", bedside.with_columns(itemid="item", linksto="table", unitname="unit"))


def _patients(cohort: Cohort) -> pl.DataFrame:
    return cohort.stays.filter(visit_number=1).with_columns(
        gender="sex",
        anchor_age=pl.when(pl.col("age") > 89).then(91).otherwise("age"),
        anchor_year=_time("hospital_admit_minute").dt.year(),
        anchor_year_group=pl.lit("2017 - 2019"),
        dod=_time("death_minute").dt.date(),
    )


def _admissions(cohort: Cohort) -> pl.DataFrame:
    died = pl.col("death_minute").is_not_null()
    return cohort.stays.filter(visit_number=1).with_columns(
        pl.col("admission_type").replace_strict(ADMISSION_TYPES),
        admittime=_time("hospital_admit_minute"),
        dischtime=_time("hospital_discharge_minute"),
        deathtime=_time("death_minute"),
        discharge_location=pl.when(died).then(pl.lit("DIED")).otherwise(pl.lit("HOME")),
        insurance=pl.lit("Other"),
        race=pl.lit("UNKNOWN"),
        hospital_expire_flag=died.cast(pl.Int8),
    )


def _icustays(cohort: Cohort) -> pl.DataFrame:
    unit = pl.col("care_unit").replace_strict(CARE_UNITS)
    return cohort.stays.with_columns(
        first_careunit=unit,
        last_careunit=unit,
        intime=_time(pl.lit(0)),
        outtime=_time("discharge_minute"),
        los=pl.col("discharge_minute") / (24 * 60),
    )


def _chartevents(rows: pl.DataFrame) -> pl.DataFrame:
    is_text_only = pl.col("variable").is_in(["airway", "ventilator_mode"])
    return rows.with_columns(value="text", valuenum=pl.when(~is_text_only).then("value"), warning=0)


def _labevents(results: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    specimen_types = results.filter(variable="pao2").with_columns(
        item=pl.lit(SPECIMEN_TYPE["item"]),
        text=pl.when("is_venous").then(pl.lit("VEN.")).otherwise(pl.lit("ART.")),
        value=pl.lit(None, pl.Float64),
        unit=pl.lit(None, pl.String),
    )
    rows = pl.concat([results, specimen_types]).sort("stay", "minute", maintain_order=True)
    return scribe.numbered(rows, "labevent_id").with_columns(
        specimen_id=pl.col("labevent_id").first().over("stay", "minute"),
        value="text",
        valuenum="value",
        priority=pl.lit("ROUTINE"),
    )


def _inputevents(
    infusions: pl.DataFrame, antibiotics: pl.DataFrame, scribe: Scribe
) -> pl.DataFrame:
    minutes = pl.col("end_minute") - pl.col("minute")
    drips = scribe.numbered(with_infusion_ends(infusions), "orderid").with_columns(
        amount=(pl.col("value") * pl.col("weight") * minutes / 1000).round(6),
        amountuom=pl.lit("mg"),
        rate="value",
        rateuom="unit",
        linkorderid=pl.when("is_start").then("orderid").forward_fill().over("stay", "variable"),
        ordercategoryname=pl.lit("01-Drips"),
        ordercategorydescription=pl.lit("Continuous Med"),
        statusdescription=pl.when("is_stop")
        .then(pl.lit("Stopped"))
        .otherwise(pl.lit("ChangeDose/Rate")),
    )
    pushes = scribe.numbered(doses(antibiotics.drop_nulls("item")), "orderid").with_columns(
        end_minute=pl.col("minute") + 1,
        amount=1.0,
        amountuom=pl.lit("dose"),
        linkorderid="orderid",
        ordercategoryname=pl.lit("08-Antibiotics (IV)"),
        ordercategorydescription=pl.lit("Drug Push"),
        statusdescription=pl.lit("FinishedRunning"),
    )
    return _as_orders(pl.concat([drips, pushes], how="diagonal")).with_columns(
        storetime=_time(pl.col("minute") + 4),
        ordercomponenttypedescription=pl.lit("Main order parameter"),
        originalamount="amount",
        originalrate="rate",
    )


def _procedureevents(ventilation: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    return _as_orders(scribe.numbered(ventilation, "orderid")).with_columns(
        storetime=_time("end_minute"),
        value=pl.col("end_minute") - pl.col("minute"),
        linkorderid="orderid",
        ordercategoryname=pl.lit("Ventilation"),
        ordercategorydescription=pl.lit("ContinuousProcess"),
        statusdescription=pl.lit("FinishedRunning"),
    )


def _as_orders(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        starttime=_time("minute"),
        endtime=_time("end_minute"),
        patientweight="weight",
        isopenbag=0,
        continueinnextdept=0,
    )


def _prescriptions(antibiotics: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    is_topical = pl.col("variable") == "topical_antibiotic"
    orders = scribe.numbered(antibiotics, "pharmacy_id").with_columns(
        starttime=_time("minute"),
        stoptime=_time("end_minute"),
        drug_type=pl.lit("MAIN"),
        drug="label",
        dose_val_rx=pl.col("value").cast(pl.Int64),
        dose_unit_rx=pl.lit("mg"),
        doses_per_24_hrs=24 * 60 // pl.col("every_minutes"),
        route=pl.when(is_topical).then(pl.lit("BOTH EYES")).otherwise(pl.lit("IV")),
    )
    diluents = scribe.some(orders.filter(~is_topical), 0.7).with_columns(
        drug_type=pl.lit("BASE"),
        drug=pl.lit("0.9% Sodium Chloride"),
        dose_val_rx=pl.lit(100, pl.Int64),
        dose_unit_rx=pl.lit("mL"),
    )
    return pl.concat([orders, diluents])


def _microbiologyevents(cultures: pl.DataFrame, scribe: Scribe) -> pl.DataFrame:
    specimens = scribe.numbered(cultures, "micro_specimen_id")
    # A specimen that grows is repeated for each antibiotic tested.
    tested = scribe.some(specimens.filter("is_positive"), 1).with_columns(
        ab_name=pl.lit("MEROPENEM"), interpretation=pl.lit("S")
    )
    rows = scribe.numbered(pl.concat([specimens, tested], how="diagonal"), "microevent_id")
    reported = _time(pl.col("minute") + 3 * 24 * 60)
    return rows.with_columns(
        **{name: pl.when("is_positive").then(pl.lit(value)) for name, value in E_COLI.items()},
        chartdate=_time("minute").dt.truncate("1d"),
        charttime=_time("minute"),
        spec_itemid="item",
        spec_type_desc="label",
        test_seq=1,
        storedate=reported.dt.truncate("1d"),
        storetime=reported,
    )


LAYOUT = Layout(_write, lambda stay: str(FIRST_STAY_ID + stay))
