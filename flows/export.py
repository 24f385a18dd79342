"""Write a site's OMOP tables as files that OHDSI's tools, and the `omop` source, can read."""

import json
from pathlib import Path

import duckdb

from icufed.database import connect
from icufed.errors import unknown_name
from icufed.publishing import exclusive, replacing
from icufed.site import SYNTHETIC_MARKER, Site

FORMATS = ("parquet", "csv")
FORMAT_VERSION = 1


def export_cdm(site: Site, out: Path, format: str = "parquet") -> dict[str, int]:
    """Write one file per table into `out`, for its owner only, and return each table's rows."""
    format = format.strip().lower()
    if format not in FORMATS:
        raise unknown_name("format", format, FORMATS)
    # Named after the format, so that one folder never holds a table in two.
    manifest = f"icufed-{format}.json"
    with (
        connect(site.warehouse) as warehouse,
        exclusive(out),
        replacing(out, marker=manifest) as draft,
    ):
        rows = {
            table: _write(warehouse, table, draft / f"{table}.{format}")
            for table in _tables(warehouse)
        }
        about = {
            "format_version": FORMAT_VERSION,
            "fingerprint": site.fingerprint,
            "rows": rows,
        }
        (draft / manifest).write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
        if site.is_synthetic:
            (draft / SYNTHETIC_MARKER).write_text("These patients are simulated.\n", "utf-8")
        for file in draft.iterdir():
            file.chmod(0o600)
    if not site.is_synthetic:
        (out / SYNTHETIC_MARKER).unlink(missing_ok=True)
    return rows


def _tables(warehouse: duckdb.DuckDBPyConnection) -> list[str]:
    query = "select table_name from information_schema.tables where table_schema = 'omop'"
    return sorted(table for (table,) in warehouse.sql(query).fetchall())


def _write(warehouse: duckdb.DuckDBPyConnection, table: str, file: Path) -> int:
    rows = warehouse.sql(f"from omop.{table}")
    # The first column of every table is its key.
    rows = rows.order(", ".join(["person_id"] * ("person_id" in rows.columns) + rows.columns[:1]))
    if file.suffix == ".parquet":
        rows.write_parquet(str(file), compression="zstd")
    else:
        _without_formulas(rows).write_csv(str(file), header=True)
    [(count,)] = warehouse.sql(f"select count(*) from omop.{table}").fetchall()
    return int(count)


def _without_formulas(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Put an apostrophe before text that a spreadsheet would run. A signed number is not such."""
    return rows.project(
        ", ".join(
            rf"""case when regexp_matches({name}, '^\s*[=+@-]')
                and try_cast({name} as double) is null
                then '''' || {name} else {name} end as {name}"""
            if str(kind) == "VARCHAR"
            else name
            for name, kind in zip(rows.columns, rows.types, strict=True)
        )
    )
