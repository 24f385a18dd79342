import duckdb
import polars as pl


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
