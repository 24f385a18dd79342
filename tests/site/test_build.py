"""What `icufed build` promises about the site that is already there."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import polars as pl
import pytest

from dbt_project.settings import PROJECT
from expectations.gate import recorded_results
from flows.build import build_site
from flows.kept_omop import OMOP_SETTINGS
from icufed.errors import InputError
from synthetic.generate import write_source

ICUFED = Path(sys.executable).with_name("icufed")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's a {{ pâth }}")
    write_source("physionet2019", 40, 1, folder / "files {{ 1 / 0 }}'")
    build_site("physionet2019", folder / "files {{ 1 / 0 }}'", folder / "site")
    return folder


@pytest.fixture
def files(first, tmp_path):
    return shutil.copytree(first / "files {{ 1 / 0 }}'", tmp_path / "files")


@pytest.fixture
def site(first, tmp_path):
    return shutil.copytree(first / "site", tmp_path / "site")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def sql_and_yaml(layer):
    return [file for file in (PROJECT / layer).rglob("*") if file.suffix in (".sql", ".yml")]


def change_a_patient(files):
    file = next(files.rglob("*.psv"))
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))


def test_a_site_is_private_and_marked_as_synthetic(first):
    site = first / "site"
    assert {path.stat().st_mode & 0o077 for path in [site, *site.rglob("*")]} == {0}
    assert '"is_synthetic": true' in (site / "site.json").read_text()


def test_the_same_files_in_another_place_are_not_built_again(files, site):
    steps = []
    build_site("physionet2019", files, site, progress=steps.append)
    assert steps[-1] == "unchanged, so not built again"


def test_another_setting_keeps_omop_and_gives_what_a_whole_build_does(files, first, tmp_path):
    site, settings, steps = tmp_path / "site", {"first_window_hour": 3, "features": "extended"}, []
    shutil.copytree(first / "site", site)
    (site / "features" / "mine.csv").write_text("mine")
    kept = build_site("physionet2019", files, site, settings=settings, progress=steps.append)
    whole = build_site("physionet2019", files, tmp_path / "whole", settings=settings)
    assert "the files are unchanged, so OMOP is kept" in steps
    assert not any(step.startswith(("source_files", "measurement ")) for step in steps)
    assert (site / "features" / "mine.csv").read_text() == "mine"
    assert kept.fingerprint == whole.fingerprint
    assert recorded_results(kept) == recorded_results(whole)
    assert pl.read_parquet(kept.features("sepsis_vitals")).equals(
        pl.read_parquet(whole.features("sepsis_vitals"))
    )


def test_omop_that_someone_wrote_to_is_not_kept(first, site, monkeypatch):
    def read_the_files(*arguments, **options):
        raise InputError("reading the files again")

    monkeypatch.setattr("flows.build.run_dbt", read_the_files)
    with duckdb.connect(site / "warehouse.duckdb") as warehouse:
        warehouse.execute("delete from omop.measurement")
    with pytest.raises(InputError, match="reading the files again"):
        build_site("physionet2019", first / "files {{ 1 / 0 }}'", site, settings={"seed": 1})


def test_the_settings_that_omop_uses_are_all_known():
    sql = [file.read_text() for name in ("staging", "omop") for file in sql_and_yaml(name)]
    used = {name for text in sql for name in re.findall(r"(?:setting|var)\('(\w+)'", text)}
    assert "lab_delay_hours" in used
    assert used - {"source", "input"} <= OMOP_SETTINGS
    assert not any(re.search(r"follows_mimic_code|builds(_sepsis)?\(", text) for text in sql)


def test_a_failed_build_names_the_file_and_leaves_the_site(files, site):
    before = contents(site)
    broken = next(files.rglob("*.psv"))
    broken.write_text(broken.read_text().replace("Lactate", "Laktat"))
    with pytest.raises(InputError, match=f"{broken.name} lacks the column lactate"):
        build_site("physionet2019", files, site)
    assert contents(site) == before


def test_a_killed_build_leaves_the_site_and_the_next_one_succeeds(files, site):
    before = contents(site)
    change_a_patient(files)
    command = [ICUFED, "build", "--source", "physionet2019", "--input", files, "--out", site]
    with subprocess.Popen(command, start_new_session=True) as build:
        while build.poll() is None and not (site.parent / ".site.draft/warehouse.duckdb").exists():
            time.sleep(0.05)
        os.killpg(build.pid, signal.SIGKILL)
    assert contents(site) == before
    subprocess.run(command, check=True)
    features = site / "features" / "sepsis_vitals.parquet"
    assert features.read_bytes() != before[features]


def test_a_warehouse_that_another_program_holds_is_left_alone(files, site):
    change_a_patient(files)
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", hold, site / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        before = contents(site)
        with pytest.raises(InputError, match="another program has it open"):
            build_site("physionet2019", files, site)
        assert contents(site) == before
        holder.communicate(b"\n")
