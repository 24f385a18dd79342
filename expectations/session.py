"""How the checks set up DuckDB."""

from duckdb import DuckDBPyConnection

from icufed.site import Site


def prepare(database: DuckDBPyConnection, site: Site) -> None:
    """Define `known_at` apart from the project's `available_at`."""
    database.execute("set TimeZone = 'UTC'")
    delay = round(float(site.settings["lab_delay_hours"]) * 3600e6)
    database.execute(f"""
        create or replace temp macro known_at(occurred_at, stored_at, is_laboratory) as
        if(
            coalesce(is_laboratory, true),
            greatest(occurred_at, coalesce(stored_at, occurred_at + to_microseconds({delay}))),
            occurred_at
        )
    """)
