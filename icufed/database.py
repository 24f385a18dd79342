"""DuckDB connections that never download an extension."""

from pathlib import Path

import duckdb

from icufed.errors import InputError


def connect(file: Path | None = None, *, read_only: bool = True) -> duckdb.DuckDBPyConnection:
    """Open a database file, or an empty database in memory."""
    try:
        return duckdb.connect(
            file or ":memory:",
            read_only=read_only and file is not None,
            config={"autoinstall_known_extensions": False},
        )
    except duckdb.IOException as error:
        raise InputError(
            f"Cannot open {file}. If another program has it open, close that first. {error}"
        ) from error
