"""Read each source file once, keep the rows that the mapping names, and count the others."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_project.loading import psv, release
from dbt_project.loading.export_checks import check_export
from dbt_project.loading.layout import Table, locate
from dbt_project.loading.mapping import (
    COLUMNS,
    EVERY_OTHER_ITEM,
    mapped_items,
    match_key,
    read_mapping,
)
from dbt_project.loading.saved import SavedReader
from dbt_project.loading.site_mapping import read_site_mapping
from dbt_project.runner import INPUT_VARIABLE
from dbt_project.settings import validated
from icufed.errors import InputError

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
    _create(warehouse, "item_mapping", COLUMNS)
    _insert(warehouse, "item_mapping", mapping)
    tally: list[tuple[str, str | None, bool, int]] = []
    for table, files in located:
        listed = mapped_items(mapping, table.name)
        items = listed if table.item_column and EVERY_OTHER_ITEM not in listed else None
        batches = (
            saved.read(table, files, items)
            if table.format == "saved"
            else READERS[table.format](table, files)
        )
        try:
            loaded, skipped = _load_table(warehouse, table, batches, items)
        except duckdb.ConversionException as error:
            place = files[0].parent if len(files) > 1 else files[0]
            raise InputError(f"Cannot read {place}: {str(error).splitlines()[0]}") from error
        tally.append((table.name, None, True, loaded))
        tally += [(table.name, item, False, count) for item, count in skipped.items()]
    check_export(warehouse, source)
    return pa.Table.from_pylist([dict(zip(TALLY.names, row, strict=True)) for row in tally], TALLY)


def _load_table(
    warehouse: duckdb.DuckDBPyConnection,
    table: Table,
    batches: Iterator[pa.RecordBatch],
    items: set[str] | None,
) -> tuple[int, Counter[str | None]]:
    loaded, skipped = 0, Counter[str | None]()
    # One transaction, or DuckDB would rewrite the table's last rows after every batch.
    with warehouse.cursor() as writer:
        writer.execute("set TimeZone = 'UTC'; begin")
        _create(writer, table.name, table.types)
        for batch in batches:
            if table.item_column and items is not None:
                batch = _keep_mapped(batch, table.item_column, items, skipped)
            _insert(writer, table.name, batch)
            loaded += batch.num_rows
        writer.commit()
    return loaded, skipped


def _keep_mapped(
    batch: pa.RecordBatch, column: str, items: set[str], skipped: Counter[str | None]
) -> pa.RecordBatch:
    kept = []
    for entry in pc.value_counts(batch[column]).to_pylist():
        item = entry["values"]
        if match_key(item) in items:
            kept.append(item)
        else:
            skipped[None if item is None else str(item)] += entry["counts"]
    return batch.filter(pc.is_in(batch[column], pa.array(kept, batch[column].type)))


def _create(warehouse: duckdb.DuckDBPyConnection, name: str, types: Mapping[str, str]) -> None:
    columns = ", ".join(f'"{column}" {kind}' for column, kind in types.items())
    warehouse.execute(f'create or replace table raw."{name}" ({columns})')


def _insert(warehouse: duckdb.DuckDBPyConnection, name: str, rows: pa.Table) -> None:
    warehouse.register("arriving", rows)
    warehouse.execute(f'insert into raw."{name}" by name select * from arriving')
    warehouse.unregister("arriving")
