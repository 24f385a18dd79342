"""Write a task's Parquet file from one query after another, which DuckDB's COPY cannot do."""

from collections.abc import Sequence
from itertools import chain

from duckdb import DuckDBPyConnection
from pyarrow.parquet import ParquetWriter

ROW_GROUP_ROWS = 50_000


def write_features(warehouse: DuckDBPyConnection, queries: Sequence[str], file: str) -> None:
    results = (warehouse.sql(query).to_arrow_reader(ROW_GROUP_ROWS) for query in queries)
    first = next(results)
    with ParquetWriter(file, first.schema, compression="zstd") as writer:
        for rows in chain(first, chain.from_iterable(results)):
            writer.write_batch(rows)
