"""Each layout's files, read back with ids and factors written out here."""

import gzip
from functools import cache

import polars as pl
import pytest

from synthetic.generate import source_stay_id, write_source
from synthetic.simulation import cohort as simulation

STAYS, SEED = 40, 1
VALUE = pl.col("value")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @cache
    def folder(source, **options):
        out = tmp_path_factory.mktemp(source) / "out"
        write_source(source, STAYS, SEED, out, **options)
        return out

    return folder


@pytest.fixture(scope="module")
def cohort():
    return next(simulation.simulate(STAYS, SEED, is_clean=True))


def read(path):
    """By way of Windows-1252 for AmsterdamUMCdb."""
    if path.suffix == ".parquet":
        return pl.read_parquet(path)
    encoding = "cp1252" if path.parent.parent.name.startswith("aumc") else "utf8"
    return pl.read_csv(path, encoding=encoding, infer_schema_length=None)


def header(path):
    with gzip.open(path, "rt") as lines:
        return lines.readline().lower()


@pytest.mark.parametrize(
    ("source", "demo", "tables"),
    [("mimic_iv", "mimic-iv-demo-2.2", 12), ("eicu", "eicu-crd-demo-2.0.1", 13)],
)
def test_files_and_columns_are_those_of_the_real_demo(source, demo, tables, written, real_data):
    def by_name(folder):
        return {str(path.relative_to(folder)).lower(): path for path in folder.rglob("*.csv.gz")}

    ours, real = by_name(written(source)), by_name(real_data / demo)
    assert len(ours) == tables
    assert {name: header(path) for name, path in ours.items()} == {
        name: header(real[name]) for name in ours
    }


@pytest.mark.slow
def test_psv_columns_are_those_of_the_challenge(written, challenge_2019):
    ours, real = (next(top.rglob("*.psv")) for top in (written("physionet2019"), challenge_2019))
    assert ours.read_text().splitlines()[0] == real.read_text().splitlines()[0]


def test_the_psv_label_leads_onset_by_six_hours(written, cohort):
    late = cohort.stays.filter(pl.col("onset_minute") > 6 * 60)
    stay, onset_minute = late.select("stay", "onset_minute").row(0)
    path = written("physionet2019") / f"{source_stay_id('physionet2019', stay)}.psv"
    record = pl.read_csv(path, separator="|", null_values="NaN", infer_schema_length=None)
    assert record.width == 41
    assert record["ICULOS"].to_list() == list(range(1, record.height + 1))
    onset_hour = onset_minute // 60 + 1
    assert record.filter(SepsisLabel=1)["ICULOS"].to_list() == list(
        range(onset_hour - 6, onset_hour + 4)
    )


def test_amsterdam_has_its_seven_files_in_windows_1252(written):
    folder = written("aumc")
    assert {path.stem: read(path).width for path in folder.glob("*.csv")} == {
        "admissions": 19,
        "numericitems": 15,
        "listitems": 11,
        "drugitems": 31,
        "processitems": 6,
        "procedureorderitems": 8,
        "freetextitems": 11,
    }
    assert b"FFP\x92s" in (folder / "listitems.csv").read_bytes()
    assert b"\xb5mol/l" in (folder / "numericitems.csv").read_bytes()


@pytest.mark.parametrize(("table", "width"), [("observation_tables", 8), ("pharma_records", 14)])
def test_hirid_parts_are_parquet_or_csv(table, width, written):
    parquet = read(written("hirid") / table / "parquet/part-0.parquet")
    text = read(written("hirid", hirid_format="csv") / table / "csv/part-0.csv")
    assert (parquet.columns, parquet.height) == (text.columns, text.height)
    assert parquet.width == width
    assert parquet.schema["patientid"] == pl.Int32
    assert pl.Datetime("ns") in parquet.dtypes


HIRID_OBSERVATIONS = "observation_tables/parquet/part-0.parquet"
CREATININE = {
    "mimic_iv": ("hosp/labevents.csv.gz", "itemid", [50912], "valuenum", 1),
    "eicu": ("lab.csv.gz", "labname", ["creatinine"], "labresult", 1),
    "hirid": (HIRID_OBSERVATIONS, "variableid", [20000600], "value", 1 / 88.4),
    "aumc": ("numericitems.csv", "itemid", [9941, 6836], "value", 1 / 88.4),
    "csv": ("events.csv", "item", ["Kreatinin"], "value", 1 / 88.4),
    "omop": ("measurement.csv", "measurement_concept_id", [3016723], "value_as_number", 1),
}


@pytest.mark.parametrize("source", CREATININE)
def test_clean_files_hold_exactly_the_cohorts_creatinine(source, written, cohort):
    path, key, items, column, factor = CREATININE[source]
    rows = read(written(source, is_clean=True) / path).filter(pl.col(key).is_in(items))
    expected = cohort.measurements.filter(variable="creatinine")["value"].to_list()
    assert (rows[column].cast(float) * factor).to_list() == pytest.approx(expected, rel=1e-4)


def test_every_layout_gives_the_same_milligrams_of_norepinephrine(written, cohort):
    def table(source, path):
        return read(written(source, is_clean=True) / path)

    minutes = pl.col("end_minute") - pl.col("minute")
    given = cohort.infusions.filter(variable="norepinephrine")
    expected = given.select((VALUE * pl.col("weight") * minutes).sum() / 1000).item()
    assert expected > 0

    hirid = table("hirid", "pharma_records/parquet/part-0.parquet")
    aumc = table("aumc", "drugitems.csv").filter(itemid=7229)
    export = table("csv", "drugs.csv").filter(item="Noradrenalin")
    span = export["ended_at"].str.to_datetime() - export["started_at"].str.to_datetime()
    hourly_snapshots = (
        table("eicu", "infusionDrug.csv.gz")
        .filter(pl.col("drugname").str.starts_with("Norepinephrine"))
        .join(table("eicu", "patient.csv.gz"), on="patientunitstayid")
    )
    kg = pl.when(pl.col("drugname").str.contains("/kg/")).then("admissionweight").otherwise(1)
    assert [
        table("mimic_iv", "icu/inputevents.csv.gz").filter(itemid=221906)["amount"].sum(),
        hourly_snapshots.select((pl.col("drugrate") * kg).sum() * 60 / 1000).item(),
        hirid.filter(pl.col("pharmaid").is_in([1000656, 1000657]))["givendose"].sum() / 1000,
        (aumc["dose"] * aumc["duration"] / 60).sum(),
        (export["rate"] * span.dt.total_minutes() / 60).sum(),
        table("omop", "drug_exposure.csv").filter(drug_concept_id=1321341)["quantity"].sum(),
    ] == pytest.approx([expected] * 6)


def test_hirid_urine_rates_add_up_to_the_volumes_and_records_end_at_discharge(written, cohort):
    folder = written("hirid", is_clean=True)
    admitted_at = pl.col("admissiontime").str.to_datetime(time_unit="ns")
    rows = (
        read(folder / HIRID_OBSERVATIONS)
        .join(read(folder / "general_table.csv"), on="patientid", maintain_order="left")
        .with_columns(minute=(pl.col("datetime") - admitted_at).dt.total_minutes())
    )
    hours = (pl.col("minute") - pl.col("minute").shift(fill_value=0).over("patientid")) / 60
    volumes = rows.filter(variableid=10020000).select(VALUE * hours).to_series()
    expected = cohort.measurements.filter(variable="urine_output")["value"]
    assert volumes.to_list() == pytest.approx(expected.to_list())
    last = rows.group_by("patientid", maintain_order=True).agg(pl.col("minute").max())
    assert last["minute"].to_list() == cohort.stays["discharge_minute"].to_list()


@pytest.mark.parametrize(
    ("source", "path", "column"),
    [
        ("mimic_iv", "icu/icustays.csv.gz", "stay_id"),
        ("eicu", "patient.csv.gz", "patientunitstayid"),
        ("hirid", "general_table.csv", "patientid"),
        ("aumc", "admissions.csv", "admissionid"),
        ("csv", "stays.csv", "stay_id"),
        ("omop", "visit_detail.csv", "visit_detail_id"),
    ],
)
def test_stays_carry_their_documented_ids(source, path, column, written):
    ids = read(written(source, is_clean=True) / path)[column].cast(str)
    assert ids.to_list() == [source_stay_id(source, stay) for stay in range(STAYS)]


def test_later_batches_continue_the_same_files(tmp_path, monkeypatch):
    monkeypatch.setattr(simulation, "BATCH_STAYS", 10)
    write_source("mimic_iv", 25, SEED, tmp_path / "out")
    assert read(tmp_path / "out/icu/icustays.csv.gz")["stay_id"].n_unique() == 25
    for path, key in (("hosp/labevents", "labevent_id"), ("icu/d_items", "itemid")):
        assert read(tmp_path / f"out/{path}.csv.gz")[key].is_unique().all()


@pytest.mark.parametrize(
    ("source", "path", "flaw"),
    [
        ("mimic_iv", "icu/chartevents.csv.gz", pl.col("valuenum") > 1000),
        ("mimic_iv", "icu/chartevents.csv.gz", pl.col("itemid") == 226253),
        ("mimic_iv", "hosp/labevents.csv.gz", VALUE == "VEN."),
        ("mimic_iv", "hosp/microbiologyevents.csv.gz", pl.col("spec_type_desc") == "MRSA SCREEN"),
        ("eicu", "medication.csv.gz", pl.col("drugordercancelled") == "Yes"),
        ("eicu", "respiratoryCharting.csv.gz", pl.col("respchartvalue") == "0.21"),
        ("hirid", HIRID_OBSERVATIONS, pl.col("status") & 2 > 0),
        ("aumc", "drugitems.csv", pl.col("item").str.contains("oogzalf")),
        ("csv", "events.csv", VALUE == "hämolytisch"),
        ("omop", "measurement.csv", pl.col("measurement_concept_id") == 0),
    ],
)
def test_flaws_are_in_ordinary_files_and_not_in_clean_ones(source, path, flaw, written):
    assert read(written(source) / path).filter(flaw).height > 0
    assert read(written(source, is_clean=True) / path).filter(flaw).height == 0
