"""A site's content depends on its source's rows, and on nothing else."""

import shutil
from dataclasses import replace

import polars as pl
import pytest

from dbt_project.runner import BUILD, run_dbt
from flows.build import build_site
from synthetic.generate import write_source
from tests.site.content import content

SETTINGS = {"features": "extended"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Some chart rows come twice, and each stay is listed again, unusably, for another person."""
    folder = tmp_path_factory.mktemp("determinism") / "files"
    write_source("mimic_iv", 60, 3, folder)
    (file,) = folder.rglob("chartevents.csv.gz")
    rows = pl.read_csv(file, infer_schema=False)
    pl.concat([rows, rows[::50], rows[::100]]).write_csv(file, compression="gzip")
    (file,) = folder.rglob("icustays.csv.gz")
    stays = pl.read_csv(file, infer_schema=False)
    again = stays.with_columns(pl.col("subject_id").reverse(), intime=None)
    pl.concat([stays, again]).write_csv(file, compression="gzip")
    return folder


@pytest.fixture(scope="module")
def whole(files):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ICUFED_THREADS", "1")
        return build_site("mimic_iv", files, files.parent / "whole", settings=SETTINGS)


def test_row_order_threads_and_batches_change_nothing(files, whole, tmp_path, monkeypatch):
    shuffled = shutil.copytree(files, tmp_path / "files")
    for file in list(shuffled.rglob("*.csv.gz")):
        rows = pl.read_csv(file, infer_schema=False)
        rows.sample(fraction=1, shuffle=True, seed=1).write_csv(file.with_suffix(""))
        file.unlink()
    monkeypatch.setenv("ICUFED_THREADS", "2")
    batched = replace(whole, folder=tmp_path / "site")
    batched.folder.mkdir()
    run_dbt(batched, BUILD, input_folder=shuffled, variables={"batch_events": 40_000})
    (ran,) = batched.dbt_artifacts.glob("run/**/sofa_hour.sql")
    assert ran.read_text().count("insert into") >= 2
    assert content(batched) == content(whole)


def test_shards_change_nothing(files, whole, tmp_path):
    merged = build_site("mimic_iv", files, tmp_path / "site", settings=SETTINGS, shards=2)
    assert content(merged) == content(whole)
    assert {file.name for file in merged.folder.iterdir()} == {
        file.name for file in whole.folder.iterdir()
    }


@pytest.mark.slow
def test_an_input_larger_than_the_memory_limit_gives_the_same_site(tmp_path, monkeypatch):
    files = tmp_path / "files"
    write_source("aumc", 2500, 3, files)
    assert sum(file.stat().st_size for file in files.rglob("*.csv")) > 500e6
    roomy = build_site("aumc", files, tmp_path / "roomy")
    monkeypatch.setenv("ICUFED_MEMORY_LIMIT", "500MB")
    assert content(build_site("aumc", files, tmp_path / "tight")) == content(roomy)
