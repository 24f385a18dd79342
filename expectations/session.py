"""How the checks set up DuckDB."""

import os

from duckdb import DuckDBPyConnection

from icufed.site import Site


def prepare(database: DuckDBPyConnection, site: Site) -> None:
    """Keep to the build's limits, and define `known_at` apart from the project's `available_at`."""
    database.execute("set TimeZone = 'UTC'")
    database.execute("set memory_limit = ?", [os.environ.get("ICUFED_MEMORY_LIMIT", "3GB")])
    if threads := os.environ.get("ICUFED_THREADS"):
        database.execute("set threads = ?", [threads])
    delay = round(float(site.settings["lab_delay_hours"]) * 3600e6)
    database.execute(f"""
        create or replace temp macro known_at(occurred_at, stored_at, is_laboratory) as
        if(
            coalesce(is_laboratory, true),
            greatest(occurred_at, coalesce(stored_at, occurred_at + to_microseconds({delay}))),
            occurred_at
        )
    """)
