"""A site's content depends on its source's rows, and on nothing else."""

import duckdb
import polars as pl
import pytest

from flows.build import build_site
from synthetic.generate import write_source


def content(site):
    """A digest of every OMOP, clinical and quality table, and of the features row by row."""
    with duckdb.connect(site.warehouse, read_only=True) as warehouse:
        tables = warehouse.sql("""
            select schema_name || '.' || table_name from duckdb_tables()
            where schema_name in ('omop', 'clinical', 'quality')
        """).fetchall()
        digests = {
            table: warehouse.sql(f"select count(*), sum(hash(rows)) from {table} rows").fetchall()
            for (table,) in tables
        }
    rows = {task: pl.read_parquet(site.features(task)).hash_rows().to_list() for task in site.tasks}
    return digests | rows


def test_row_order_and_threads_change_nothing(tmp_path, monkeypatch):
    files, settings = tmp_path / "files", {"features": "extended"}
    write_source("mimic_iv", 60, 3, files)
    monkeypatch.setenv("ICUFED_THREADS", "1")
    ordered = build_site("mimic_iv", files, tmp_path / "ordered", settings=settings)
    for file in list(files.rglob("*.csv.gz")):
        rows = pl.read_csv(file, infer_schema=False)
        rows.sample(fraction=1, shuffle=True, seed=1).write_csv(file.with_suffix(""))
        file.unlink()
    monkeypatch.setenv("ICUFED_THREADS", "2")
    shuffled = build_site("mimic_iv", files, tmp_path / "shuffled", settings=settings)
    assert content(shuffled) == content(ordered)


@pytest.mark.slow
def test_an_input_larger_than_the_memory_limit_gives_the_same_site(tmp_path, monkeypatch):
    files = tmp_path / "files"
    write_source("aumc", 2500, 3, files)
    assert sum(file.stat().st_size for file in files.rglob("*.csv")) > 500e6
    roomy = build_site("aumc", files, tmp_path / "roomy")
    monkeypatch.setenv("ICUFED_MEMORY_LIMIT", "500MB")
    assert content(build_site("aumc", files, tmp_path / "tight")) == content(roomy)
