"""Read each source file once, keep the rows that the mapping names, and count the others."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_project.loading import psv, release
from dbt_project.loading.export_checks import check_export
from dbt_project.loading.layout import Table, locate
from dbt_project.loading.mapping import (
    COLUMNS,
    EVERY_OTHER_ITEM,
    Row,
    mapped_items,
    match_key,
    read_mapping,
)
from dbt_project.loading.saved import SavedReader
from dbt_project.loading.site_mapping import read_site_mapping
from dbt_project.runner import INPUT_VARIABLE
from dbt_project.settings import validated
from icufed.errors import InputError

TABLES_AT_ONCE = 3
INSERTED_ROWS = 250_000
READ_AHEAD = 4
READERS: dict[str, Callable[[Table, list[Path]], Iterator[pa.RecordBatch]]] = {
    "release": release.read,
    "psv": psv.read,
}
TALLY = pa.schema(
    {
        "source_table": pa.string(),
        "item": pa.string(),
        "is_loaded": pa.bool_(),
        "row_count": pa.int64(),
    }
)


def load_source(
    warehouse: duckdb.DuckDBPyConnection, source: str, folder: str, reading: Mapping[str, str] = {}
) -> pa.Table:
    """Fill the `raw` schema, and return how many rows each table held.

    `reading` holds the settings that say how files were saved. An empty one takes its default.
    """
    folder = folder or os.environ.get(INPUT_VARIABLE, "")
    if not folder:
        raise InputError("Name the source's folder, as in --vars '{source: eicu, input: DIR}'.")
    located = locate(source, Path(folder))
    saved = SavedReader(validated(source, {name: text for name, text in reading.items() if text}))
    mapping = read_mapping(source, read_site_mapping(source, located, saved))
    warehouse.execute("create schema if not exists raw")
    with warehouse.cursor() as writer:
        _create(writer, "item_mapping", COLUMNS)
        _insert(writer, "item_mapping", mapping)

    def load(table: Table, files: list[Path]) -> list[Row]:
        listed = mapped_items(mapping, table.name)
        items = listed if table.item_column and EVERY_OTHER_ITEM not in listed else None
        batches = (
            saved.read(table, files, items)
            if table.format == "saved"
            else READERS[table.format](table, files)
        )
        try:
            return _load_table(warehouse, table, batches, items)
        except duckdb.ConversionException as error:
            place = files[0].parent if len(files) > 1 else files[0]
            raise InputError(f"Cannot read {place}: {str(error).splitlines()[0]}") from error

    with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
        tallies = list(pool.map(load, *zip(*located, strict=True)))
    check_export(warehouse, source, saved.zone)
    return pa.Table.from_pylist([row for tally in tallies for row in tally], TALLY)


def _load_table(
    warehouse: duckdb.DuckDBPyConnection,
    table: Table,
    batches: Iterator[pa.RecordBatch],
    items: set[str] | None,
) -> list[Row]:
    loaded, skipped = 0, Counter[str | None]()
    # One transaction, or DuckDB would rewrite the table's last rows after every batch.
    with warehouse.cursor() as writer:
        writer.execute("set TimeZone = 'UTC'; begin")
        _create(writer, table.name, table.types)
        for rows in _read_ahead(_gathered(batches)):
            if table.item_column and items is not None:
                rows = _keep_mapped(rows, table.item_column, items, skipped)
            _insert(writer, table.name, rows)
            loaded += rows.num_rows
        writer.commit()
    counts = [(None, True, loaded), *((item, False, count) for item, count in skipped.items())]
    return [dict(zip(TALLY.names, (table.name, *count), strict=True)) for count in counts]


def _gathered(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Small batches together, since each insert has a fixed cost. Files may differ in columns."""
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        if waiting and (
            sum(map(len, waiting)) >= INSERTED_ROWS or batch.schema != waiting[0].schema
        ):
            yield pa.Table.from_batches(waiting)
            waiting = []
        waiting.append(batch)
    if waiting:
        yield pa.Table.from_batches(waiting)


def _read_ahead(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Parse the next rows while these are stored."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(next, tables, None) for _ in range(READ_AHEAD))
        while (rows := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, tables, None))
            yield rows


def _keep_mapped(
    rows: pa.Table, column: str, items: set[str], skipped: Counter[str | None]
) -> pa.Table:
    coded = pc.dictionary_encode(rows[column].combine_chunks(), null_encoding="encode")
    names, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    is_mapped = np.array([match_key(name) in items for name in names], bool)
    counts = np.bincount(codes, minlength=len(names))
    for code in np.flatnonzero(~is_mapped & (counts > 0)):
        skipped[None if names[code] is None else str(names[code])] += int(counts[code])
    return rows.filter(is_mapped[codes])


def _create(warehouse: duckdb.DuckDBPyConnection, name: str, types: Mapping[str, str]) -> None:
    columns = ", ".join(f'"{column}" {kind}' for column, kind in types.items())
    warehouse.execute(f'create or replace table raw."{name}" ({columns})')


def _insert(warehouse: duckdb.DuckDBPyConnection, name: str, arriving: pa.Table) -> None:
    # A plain cursor finds the local variable. A registered table would be held until the commit.
    warehouse.execute(f'insert into raw."{name}" by name from arriving')
