"""DuckDB connections that never download an extension, and keep to the user's limits."""

import os
from pathlib import Path

import duckdb

from icufed.errors import InputError

# dbt_project/profiles.yml has the same default, for `dbt build` alone.
MEMORY_LIMIT = "2GB"


def connect(file: Path | None = None, *, read_only: bool = True) -> duckdb.DuckDBPyConnection:
    """Open a database file, or an empty database in memory."""
    try:
        database = duckdb.connect(
            file or ":memory:",
            read_only=read_only and file is not None,
            config={"autoinstall_known_extensions": False},
        )
    except duckdb.IOException as error:
        raise InputError(
            f"Cannot open {file}. If another program has it open, close that first. {error}"
        ) from error
    database.execute("set enable_progress_bar = false")
    # Only a file has a private place to spill to.
    if file:
        _limit(database, "memory_limit", "ICUFED_MEMORY_LIMIT", MEMORY_LIMIT, example="6GB")
    _limit(database, "threads", "ICUFED_THREADS", "", example="4")
    return database


def _limit(
    database: duckdb.DuckDBPyConnection, setting: str, variable: str, default: str, example: str
) -> None:
    if value := os.environ.get(variable, default):
        try:
            database.execute(f"set {setting} = ?", [value])
        except duckdb.Error as error:
            raise InputError(f"{variable} is '{value}'. Write it as in {example}.") from error
