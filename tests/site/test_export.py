import csv
import stat
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from flows.build import build_site
from flows.export import export_cdm
from icufed.database import connect
from icufed.errors import IcufedError, InputError
from icufed.site import SYNTHETIC_MARKER, Site
from synthetic.generate import write_source

NAMES = ['Ward "A", é', "=1+1", "-2.5"]
MIMIC_KEPT = {
    "Listed in the source": 140,
    "With a window": 137,
    "Septic": 53,
    "With a window before onset": 8,
    "Reductions of PEEP": 82,
    "Complete enough": 79,
}
# As the demo's publishers count them.
MIMIC_ROWS = {
    "chartevents": 668_862,
    "inputevents": 20_404,
    "labevents": 107_727,
    "microbiologyevents": 2899,
    "outputevents": 9362,
    "prescriptions": 18_087,
    "procedureevents": 1468,
}


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "site", "csv", [], {}, True, "", {})
    site.folder.mkdir()
    with connect(site.warehouse, read_only=False) as warehouse:
        warehouse.execute("create schema omop; create table main.private as select 1")
        units = "select unnest([3, 2, 1]) as care_site_id, unnest(?) as care_site_name"
        warehouse.execute(f"create table omop.care_site as {units}", [NAMES])
    return site


def test_only_omop_tables_are_written_in_order_and_for_the_owner(site, tmp_path):
    out = tmp_path / "l'export [é]"
    assert export_cdm(site, out) == {"care_site": 3}
    rows = pl.read_parquet(out / "care_site.parquet", glob=False)
    assert rows["care_site_name"].to_list() == NAMES[::-1]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (out, *out.iterdir())} == {0o700, 0o600}


def test_a_formula_stays_text_in_csv(site, tmp_path):
    export_cdm(site, tmp_path / "cdm", "CSV")
    with (tmp_path / "cdm" / "care_site.csv").open(encoding="utf-8") as file:
        names = [row["care_site_name"] for row in csv.DictReader(file)]
    assert names == ["-2.5", "'=1+1", 'Ward "A", é']


def test_simulated_patients_stay_marked_and_real_ones_do_not_become_so(site, tmp_path):
    export_cdm(site, tmp_path / "cdm")
    assert (tmp_path / "cdm" / SYNTHETIC_MARKER).exists()
    export_cdm(replace(site, is_synthetic=False), tmp_path / "cdm")
    assert not (tmp_path / "cdm" / SYNTHETIC_MARKER).exists()


def test_other_files_and_other_formats_are_never_replaced(site, tmp_path):
    export_cdm(site, tmp_path / "cdm")
    for out in (tmp_path / "cdm", site.folder):
        with pytest.raises(InputError, match="already holds other files"):
            export_cdm(site, out, "csv")
    with pytest.raises(InputError, match="Did you mean 'parquet'"):
        export_cdm(site, tmp_path / "new", "parqet")


def test_a_failed_export_leaves_the_previous_one(site, tmp_path, monkeypatch):
    def fill_the_disk(warehouse, table, file):
        file.write_text("half")
        raise OSError("No space left on device")

    export_cdm(site, tmp_path / "cdm")
    monkeypatch.setattr("flows.export._write", fill_the_disk)
    with pytest.raises(IcufedError, match="No space is left"):
        export_cdm(site, tmp_path / "cdm")
    assert pl.read_parquet(tmp_path / "cdm" / "care_site.parquet").height == 3


@pytest.fixture(scope="module")
def mimic(real_data, tmp_path_factory):
    return build_site("mimic_iv", real_data / "mimic-iv-demo-2.2", tmp_path_factory.mktemp("mimic"))


def assert_survives_the_round_trip(site, folder, format):
    export_cdm(site, folder / "cdm", format)
    again = build_site("omop", folder / "cdm", folder / "site", site.tasks, site.settings)
    for task in site.tasks:
        before, after = (pl.read_parquet(built.features(task)) for built in (site, again))
        assert before.height > 0
        assert_frame_equal(before, after, check_exact=True)


def test_the_mimic_demo_keeps_the_documented_stays_and_counts_every_row(mimic):
    with connect(mimic.warehouse) as warehouse:
        steps = dict(warehouse.sql("select step, remaining from quality.attrition").fetchall())
        counts = "select source_table, mapped + unmapped + rejected from quality.row_counts"
        counted = dict(warehouse.sql(counts).fetchall())
    assert {step: steps[step] for step in MIMIC_KEPT} == MIMIC_KEPT
    assert {table: counted[table] for table in MIMIC_ROWS} == MIMIC_ROWS


def test_the_mimic_demo_read_back_gives_the_same_features_and_labels(mimic, tmp_path):
    assert len(mimic.tasks) == 3
    assert_survives_the_round_trip(mimic, tmp_path, "csv")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["eicu", "hirid", "aumc", "csv", "omop"])
def test_every_other_layout_builds_with_its_flaws_and_reads_back_the_same(source, tmp_path):
    write_source(source, 60, 1, tmp_path / "files")
    site = build_site(source, tmp_path / "files", tmp_path / "first")
    with connect(site.warehouse) as warehouse:
        left_out = "select sum(unmapped) > 0, sum(rejected) > 0 from quality.row_counts"
        assert warehouse.sql(left_out).fetchall() == [(True, True)]
    for task, label in (("sepsis_sofa", "label_6h"), ("weaning", "label")):
        assert set(pl.read_parquet(site.features(task))[label].drop_nulls()) == {0, 1}
    assert_survives_the_round_trip(site, tmp_path, "parquet")


@pytest.fixture(scope="module")
def beside_ohdsi(mimic, real_data):
    """Each patient of the demo in our CDM and in OHDSI's, with their fatal admission if any."""
    theirs = real_data / "mimic-iv-demo-omop-0.9" / "1_omop_data_csv"
    admissions = real_data / "mimic-iv-demo-2.2" / "hosp" / "admissions.csv.gz"
    with connect(mimic.warehouse) as warehouse:
        query = """
            select
                ours.gender_concept_id = theirs.gender_concept_id
                and ours.year_of_birth = theirs.year_of_birth as is_same_person,
                our_death.death_date as our_day, our_death.death_datetime as our_time,
                their_death.death_date as their_day, their_death.death_datetime as their_time,
                fatal.deathtime, fatal.dischtime
            from omop.person as ours
            full join read_csv(?) as theirs on ours.person_id = theirs.person_source_value
            left join omop.death as our_death on ours.person_id = our_death.person_id
            left join read_csv(?) as their_death on theirs.person_id = their_death.person_id
            left join (from read_csv(?) where deathtime is not null) as fatal
                on ours.person_id = fatal.subject_id"""
        files = [theirs / "person.csv.gz", theirs / "death.csv.gz", admissions]
        return warehouse.sql(query, params=list(map(str, files))).pl()


def test_persons_agree_with_ohdsis_conversion(beside_ohdsi):
    assert beside_ohdsi["is_same_person"].to_list() == [True] * 100


def test_deaths_in_hospital_agree_but_for_ohdsis_use_of_an_earlier_discharge_time(beside_ohdsi):
    deaths = beside_ohdsi.drop_nulls("their_day")
    assert deaths.height == 15
    assert deaths["our_day"].to_list() == deaths["their_day"].to_list()
    assert deaths["our_time"].to_list() == deaths["deathtime"].to_list()
    differing = deaths.filter(pl.col("our_time") != pl.col("their_time"))
    assert differing.height == 4
    assert differing["their_time"].to_list() == differing["dischtime"].to_list()


def test_the_deaths_that_only_we_have_came_after_discharge(beside_ohdsi):
    only_ours = beside_ohdsi.filter(pl.col("our_day").is_not_null(), pl.col("their_day").is_null())
    assert only_ours["deathtime"].to_list() == [None] * 16
