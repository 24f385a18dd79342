"""Write a task's Parquet file from one query after another, which DuckDB's COPY cannot do."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from duckdb import DuckDBPyConnection
from pyarrow.parquet import ParquetWriter

from icufed.publishing import private_draft

ROW_GROUP_ROWS = 50_000


def write_features(warehouse: DuckDBPyConnection, queries: Sequence[str], file: Path) -> None:
    file.unlink(missing_ok=True)  # it belongs to an earlier build, even if this one fails
    results = (warehouse.sql(query).to_arrow_reader(ROW_GROUP_ROWS) for query in queries)
    first = next(results)
    with (
        private_draft(file) as draft,
        ParquetWriter(draft, first.schema, compression="zstd") as writer,
    ):
        for rows in chain(first, chain.from_iterable(results)):
            writer.write_batch(rows)
