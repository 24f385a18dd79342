"""Find a source's tables in a DuckDB file."""

from pathlib import Path

import duckdb

from dbt_project.loading.layout import Table
from icufed.errors import InputError
from icufed.tabular import RawTable

# Where a table is in several schemas, as in a site's own warehouse.
PREFERRED_SCHEMAS = ("omop", "cdm")


def open_database_table(
    connection: duckdb.DuckDBPyConnection, file: Path, table: Table
) -> RawTable | None:
    """The table, in any schema and letter case, or None if it is optional and absent."""
    connection.execute("set TimeZone = 'UTC'")
    query = "select table_schema from information_schema.tables where lower(table_name) = ?"
    schemas = sorted(schema for (schema,) in connection.execute(query, [table.name]).fetchall())
    schemas = [schema for schema in schemas if schema.lower() in PREFERRED_SCHEMAS] or schemas
    if not schemas and table.is_optional:
        return None
    if not schemas:
        raise InputError(f"{file} has no table {table.name}.")
    if len(schemas) > 1:
        raise InputError(
            f"{file} has a table {table.name} in the schemas {' and '.join(schemas)}. Keep the one "
            f"to read in a schema named {PREFERRED_SCHEMAS[0]}."
        )
    database, schema = (
        name.replace('"', '""')
        for name in (connection.sql("select current_database()").fetchall()[0][0], schemas[0])
    )
    rows = connection.sql(f'from "{database}"."{schema}"."{table.name}"')
    header = [name.lower() for name in rows.columns]
    table.require_columns(header, file / table.name)
    columns = [f'"{name}" as "{name}"' for name in header if name in table.types]
    return RawTable(file, rows.project(", ".join(columns)))
