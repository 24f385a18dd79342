"""Faults in a published database's files, given straight to the loader."""

import csv
import gzip

import pyarrow as pa
import pytest

from dbt_project.loading import load as loading
from dbt_project.loading.layout import declared_tables, locate
from dbt_project.loading.load import load_source
from icufed.database import connect
from icufed.errors import InputError
from tests.clinical.mimic_files import Hospital

HEART_RATE, UNMAPPED = 220045, 1
(PSV,) = declared_tables("physionet2019")
PSV_COLUMNS = [name for name in PSV.types if name != "patient"]


def load(source, folder, query="select 1"):
    with connect() as warehouse:
        tally = load_source(warehouse, source, str(folder))
        return warehouse.sql(query).fetchall(), tally.to_pylist()


@pytest.fixture
def mimic(tmp_path):
    hospital = Hospital()
    patient = hospital.admit(1)
    for minute in range(3000):
        patient.chart(minute / 60, HEART_RATE if minute % 3 else UNMAPPED, 80)
    folder = tmp_path / """l'hôpital "{{ x }}" [1]*"""
    folder.mkdir()
    return hospital.write(folder)


def gzipped(file, keep=1.0):
    packed = gzip.compress(file.read_bytes())
    file.with_name(file.name.upper() + ".GZ").write_bytes(packed[: int(len(packed) * keep)])
    file.unlink()


def test_mapped_rows_are_loaded_and_the_others_counted_from_any_path(mimic):
    gzipped(mimic / "chartevents.csv")
    rows, tally = load("mimic_iv", mimic, "select count(*) from raw.chartevents")
    assert rows == [(2000,)]
    left_out = [(row["item"], row["row_count"]) for row in tally if not row["is_loaded"]]
    assert left_out == [("1", 1000)]


def test_rows_that_are_stored_do_not_stay_in_memory(mimic, monkeypatch):
    held = []

    def read(table, files):
        for _ in range(20 if table.name == "icustays" else 0):
            held.append(pa.total_allocated_bytes())
            yield pa.record_batch({"stay_id": pa.repeat(1, loading.INSERTED_ROWS)})

    monkeypatch.setitem(loading.READERS, "release", read)
    load("mimic_iv", mimic)
    assert len(held) == 20
    assert held[-1] - held[0] < 8 * loading.INSERTED_ROWS * 10


@pytest.mark.parametrize("keep", [0.0, 0.5, 0.999])
def test_a_truncated_gzip_is_refused_by_name(mimic, keep):
    gzipped(mimic / "chartevents.csv", keep)
    with pytest.raises(InputError, match=r"CHARTEVENTS\.CSV\.GZ"):
        load("mimic_iv", mimic)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("stay_id,charttime", "stay,time", "chartevents.csv lacks the columns stay_id, charttime"),
        (f"{HEART_RATE},,80,", f"{HEART_RATE},,80,,extra", r"chartevents.csv: .*Expected \d+ col"),
        (f"{HEART_RATE},,80,", f"{HEART_RATE},,eighty,", "chartevents.csv: .*eighty"),
    ],
    ids=["missing column", "ragged row", "bad number"],
)
def test_a_damaged_table_is_refused_by_name(mimic, old, new, message):
    file = mimic / "chartevents.csv"
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        load("mimic_iv", mimic)


def test_the_wrong_folder_names_the_missing_files_and_where_it_looked(mimic):
    with pytest.raises(InputError) as refusal:
        locate("csv", mimic)
    assert f"Found no stays, events, mapping files in {mimic} or below it" in str(refusal.value)
    with pytest.raises(InputError, match="does not exist"):
        locate("mimic_iv", mimic / "nowhere")
    with pytest.raises(InputError, match="is not a folder"):
        locate("mimic_iv", mimic / "patients.csv")


def test_two_releases_in_one_folder_are_refused(mimic):
    (mimic / "3.1").mkdir()
    (mimic / "3.1" / "patients.csv").touch()
    with pytest.raises(InputError, match="would both be read as the same data"):
        locate("mimic_iv", mimic)


def test_a_release_may_be_linked_in_and_hold_both_forms_of_a_table(mimic, tmp_path):
    (mimic / "patients.csv.gz").touch()
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "hosp").symlink_to(mimic)
    assert load("mimic_iv", tmp_path / "links", "select count(*) from raw.patients")[0] == [(1,)]


def hirid(folder, observation_parts, drug_parts):
    (folder / "general_table.csv").touch()
    for table, parts in (("observation_tables", observation_parts), ("pharma_records", drug_parts)):
        (folder / table / "csv").mkdir(parents=True)
        for part in parts:
            (folder / table / "csv" / f"part-{part}.csv").touch()
    return folder


def test_hirid_in_whole_parts_is_found(tmp_path):
    found = {t.name: len(files) for t, files in locate("hirid", hirid(tmp_path, [0, 1], [0, 1]))}
    assert found["observation_tables"] == found["pharma_records"] == 2


@pytest.mark.parametrize(
    ("observation_parts", "drug_parts", "message"),
    [
        ([0, 2], [0, 2], "observation_tables lacks part-1 in"),
        ([1], [1], "observation_tables lacks part-0 in"),
        ([0, 1, 2], [0], "pharma_records lacks part-1, part-2 in"),
        ([0], range(9), "observation_tables lacks part-1, .*part-5 and 3 more in"),
    ],
)
def test_a_missing_part_is_refused_by_name(tmp_path, observation_parts, drug_parts, message):
    with pytest.raises(InputError, match=message):
        locate("hirid", hirid(tmp_path, observation_parts, drug_parts))


def write_psv(file, columns=PSV_COLUMNS, encoding="utf-8", line_end="\n", bar="|", **first_row):
    with file.open("w", newline="", encoding=encoding) as text:
        writer = csv.DictWriter(
            text, columns, "NaN", extrasaction="ignore", delimiter=bar, lineterminator=line_end
        )
        writer.writeheader()
        writer.writerow({"hr": 80, "iculos": 1, "sepsislabel": 0} | first_row)
        writer.writerow({"iculos": 2, "sepsislabel": 0})


def test_psv_files_read_alike_however_they_were_saved(tmp_path):
    write_psv(tmp_path / "p1.psv")
    write_psv(tmp_path / "p2.psv", line_end="\r\n\r\n", encoding="utf-8-sig")
    write_psv(tmp_path / "P3.PSV", columns=PSV_COLUMNS[::-1])
    write_psv(tmp_path / 'é "4|.psv')
    (tmp_path / "p5.psv").write_text((tmp_path / "p1.psv").read_text().replace("|", " | "))
    rows, _ = load("physionet2019", tmp_path, "select patient, iculos, hr from raw.psv")
    patients = ("p1", "p2", "P3", 'é "4|', "p5")
    assert set(rows) == {(p, *hour) for p in patients for hour in ((1, 80), (2, None))}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"columns": [c for c in PSV_COLUMNS if c != "iculos"]}, "p2.psv lacks the column iculos"),
        ({"hr": "8o"}, "p2.psv: .*'8o'"),
        ({"sepsislabel": ""}, "p2.psv has a row with no SepsisLabel"),
        ({"bar": ";"}, r"p2.psv must start with its column names, separated by \|"),
        ({"encoding": "utf-16"}, "p2.psv as UTF-8"),
    ],
)
def test_one_bad_psv_among_good_ones_is_named(tmp_path, damage, message):
    for name in ("p1", "p2", "p3"):
        write_psv(tmp_path / f"{name}.psv", **(damage if name == "p2" else {}))
    with pytest.raises(InputError, match=message):
        load("physionet2019", tmp_path)
