"""Convert a saved table in one pass. What could be read in two ways is refused."""

from collections.abc import Collection, Iterator, Mapping
from tempfile import TemporaryFile

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from icufed.database import connect
from icufed.errors import InputError
from icufed.spelling import Kind, Spelling, is_unsettled, only_reading
from icufed.tabular import RawTable, explaining, quoted
from icufed.typed_column import Column, Readings

BATCH_ROWS = 500_000

_Batch = Mapping[str, pa.Array | Readings]


def typed_table(
    table: RawTable, kinds: Mapping[str, Kind], spelling: Spelling | None = None
) -> pa.Table:
    columns = {name: Column(kind, name) for name, kind in kinds.items()}
    return pa.Table.from_batches(TypedRows(table, columns, spelling).batches())


class TypedRows:
    """Those of the columns that the table has. Times with an offset or a zone become UTC.

    `only` names a column, and in lower case the values of it whose rows are wanted. The other rows
    come in batches of that column alone.
    """

    def __init__(
        self,
        table: RawTable,
        columns: Mapping[str, Column],
        spelling: Spelling | None = None,
        only: tuple[str, Collection[str]] | None = None,
    ) -> None:
        self._table, self._spelling, self._only = table, spelling, only
        self._types = dict(zip(table.rows.columns, map(str, table.rows.types), strict=True))
        self._columns = {name: one for name, one in columns.items() if one.origin in self._types}
        self._examples: dict[tuple[Kind, str], str] = {}
        self._has_offsets: dict[str, bool] = {}

    def batches(self) -> Iterator[pa.RecordBatch]:
        """There is at least one."""
        selected = ", ".join(
            f"{one.selected(self._types[one.origin])} as {quoted(name)}"
            for name, one in self._columns.items()
        )
        with explaining(self._table.path), connect() as scratch:
            scratch.execute("set TimeZone = 'UTC'")
            stream = _at_least_one(self._table.rows.project(selected).to_arrow_reader(BATCH_ROWS))
            for rows in stream:
                parts = self._read(scratch, rows)
                if self._is_unsettled():
                    yield from self._once_settled(scratch, rows, stream)
                else:
                    yield from map(self._converted, parts)

    def has_offsets(self, times: Collection[str]) -> bool | None:
        """Whether the times of day read so far carry a UTC offset. None if there were none."""
        found = [is_zoned for name, is_zoned in self._has_offsets.items() if name in times]
        return any(found) if found else None

    def _is_unsettled(self) -> bool:
        kinds = {column.kind for column in self._columns.values()}
        return any(is_unsettled(kind, self._examples, self._spelling) for kind in kinds)

    def _once_settled(
        self,
        scratch: duckdb.DuckDBPyConnection,
        first: pa.RecordBatch,
        stream: Iterator[pa.RecordBatch],
    ) -> Iterator[pa.RecordBatch]:
        """Hold rows back, in a nameless file, until a later value rules out one reading."""
        with TemporaryFile() as held:
            with pa.ipc.new_stream(held, first.schema) as writer:
                writer.write(first)
                while self._is_unsettled() and (rows := next(stream, None)) is not None:
                    self._read(scratch, rows)
                    writer.write(rows)
            held.seek(0)
            for rows in pa.ipc.open_stream(held):
                yield from map(self._converted, self._read(scratch, rows))

    def _read(self, scratch: duckdb.DuckDBPyConnection, rows: pa.RecordBatch) -> list[_Batch]:
        """The wanted rows in every reading, then any others. It notes their examples."""
        others: list[_Batch] = []
        if self._only:
            name, wanted = self._only
            items = self._chosen(name, self._values(scratch, name, rows[name]))
            distinct = pc.unique(items).drop_null().to_pylist()
            listed = [item for item in distinct if str(item).strip().lower() in wanted]
            is_wanted = pc.is_in(items, pa.array(listed, items.type))
            if is_wanted.false_count:
                rows, others = rows.filter(is_wanted), [{name: items.filter(pc.invert(is_wanted))}]
        return [{name: self._values(scratch, name, rows[name]) for name in self._columns}, *others]

    def _values(
        self, scratch: duckdb.DuckDBPyConnection, name: str, values: pa.Array
    ) -> pa.Array | Readings:
        column = self._columns[name]
        stored_as = self._types[column.origin]
        if not column.is_text(stored_as):
            if stored_as.startswith("TIMESTAMP") and values.null_count < len(values):
                self._has_offsets[name] = "TIME ZONE" in stored_as
            return values
        readings = column.read(scratch, values, self._table.separator)
        for test, example in readings.examples.items():
            self._examples.setdefault((column.kind, test), f"'{example}' in column {name}")
            if test in ("zoned", "unzoned"):
                self._has_offsets[name] = test == "zoned"
        return readings

    def _converted(self, batch: _Batch) -> pa.RecordBatch:
        return pa.record_batch({name: self._chosen(name, values) for name, values in batch.items()})

    def _chosen(self, name: str, values: pa.Array | Readings) -> pa.Array:
        if not isinstance(values, Readings):
            return values
        try:
            return values.by(only_reading(self._columns[name].kind, self._examples, self._spelling))
        except InputError as error:
            raise InputError(f"{self._table.path}: {error}") from None


def _at_least_one(stream: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    yield next(stream, pa.RecordBatch.from_pylist([], stream.schema))
    yield from stream
