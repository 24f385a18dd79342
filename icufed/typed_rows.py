"""Convert a saved table's text in one pass. What could be read in two ways is refused.

Times, items and values repeat, so each batch tidies, tests and converts a distinct value once.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import ConstantExpression

from icufed.database import connect
from icufed.errors import InputError
from icufed.spelling import (
    Kind,
    Spelling,
    doubts,
    has_offset,
    integer,
    is_ambiguous,
    only_reading,
    readings,
)
from icufed.tabular import RawTable, explaining, quoted

BATCH_ROWS = 500_000
_SQL_TYPES = {
    "text": "varchar",
    "integer": "bigint",
    "number": "double",
    "timestamp": "timestamp",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Column:
    kind: Kind
    origin: str
    """The table's column that it is made from."""
    derive: Callable[[str], str] | None = None
    """SQL that makes it from the origin's text."""
    zone: str | None = None
    """Where its times of day were recorded, unless they carry an offset."""


@dataclass(frozen=True)
class _Text:
    """One column of a batch: each reading of its distinct values, and which of them a row has."""

    readings: pa.Table
    places: pa.Array


_Batch = tuple[dict[str, pa.Array | _Text], pa.RecordBatch | None]


def typed_table(
    table: RawTable, kinds: Mapping[str, Kind], spelling: Spelling | None = None
) -> pa.Table:
    columns = {name: Column(kind, name) for name, kind in kinds.items()}
    return pa.Table.from_batches(rows for rows, _ in TypedRows(table, columns, spelling).batches())


class TypedRows:
    """Those of the columns that the table has. Times with an offset or a zone become UTC.

    `only` names a column, and in lower case the values of it whose rows are wanted.
    """

    def __init__(
        self,
        table: RawTable,
        columns: Mapping[str, Column],
        spelling: Spelling | None = None,
        only: tuple[str, Collection[str]] | None = None,
    ) -> None:
        self._table, self._spelling, self._only = table, spelling, only
        types = dict(zip(table.rows.columns, map(str, table.rows.types), strict=True))
        self._columns = {name: one for name, one in columns.items() if one.origin in types}
        self._types = {
            name: "VARCHAR" if one.derive else types[one.origin]
            for name, one in self._columns.items()
        }
        self._examples: dict[tuple[Kind, str], str] = {}
        self._clocks: set[tuple[str, bool]] = set()

    def batches(self) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch | None]]:
        """The wanted rows, and of the others the column of `only`. There is at least one batch."""
        with explaining(self._table.path), connect() as scratch:
            scratch.execute("set TimeZone = 'UTC'")
            for columns, others in self._settled(scratch):
                yield pa.record_batch({n: self._chosen(n, v) for n, v in columns.items()}), others

    def has_offsets(self, times: Collection[str]) -> bool | None:
        """Whether the times of day read so far carry a UTC offset. None if there were none."""
        return max((is_zoned for name, is_zoned in self._clocks if name in times), default=None)

    def _settled(self, scratch: duckdb.DuckDBPyConnection) -> Iterator[_Batch]:
        batches = self._read(scratch)
        kinds = {one.kind for one in self._columns.values()}
        for count, batch in enumerate(batches):
            if any(is_ambiguous(kind, self._examples, self._spelling) for kind in kinds):
                deque(batches, maxlen=0)  # a later value may rule out one reading
                yield from islice(self._read(scratch), count, None)
                return
            yield batch

    def _chosen(self, name: str, values: pa.Array | _Text) -> pa.Array:
        if not isinstance(values, _Text):
            return values
        try:
            reading = only_reading(self._columns[name].kind, self._examples, self._spelling)
        except InputError as error:
            raise InputError(f"{self._table.path}: {error}") from None
        return values.readings[reading].combine_chunks().take(values.places)

    def _read(self, scratch: duckdb.DuckDBPyConnection) -> Iterator[_Batch]:
        selected = ", ".join(f"{self._cast(name)} as {quoted(name)}" for name in self._columns)
        stream = self._table.rows.project(selected).to_arrow_reader(BATCH_ROWS)
        for rows in _at_least_one(stream):
            others = None
            if self._only:
                rows, others = self._parted(scratch, rows, *self._only)
            yield {name: self._values(scratch, name, rows[name]) for name in self._columns}, others

    def _cast(self, name: str) -> str:
        column, sql_type = self._columns[name], self._types[name]
        value = quoted(column.origin)
        if sql_type == "VARCHAR":
            return f"cast({value} as varchar)"
        if column.kind == "integer" and "INT" not in sql_type:
            return integer(value)
        value = f"cast({value} as {_SQL_TYPES[column.kind]})"
        return _in_utc(value, column.zone) if _is_zoned(sql_type) is False else value

    def _parted(
        self,
        scratch: duckdb.DuckDBPyConnection,
        rows: pa.RecordBatch,
        name: str,
        wanted: Collection[str],
    ) -> tuple[pa.RecordBatch, pa.RecordBatch]:
        items = self._chosen(name, self._values(scratch, name, rows[name]))
        distinct = pc.unique(items).drop_null().to_pylist()
        listed = [item for item in distinct if str(item).strip().lower() in wanted]
        is_wanted = pc.is_in(items, pa.array(listed, items.type))
        return rows.filter(is_wanted), pa.record_batch({name: items.filter(pc.invert(is_wanted))})

    def _values(
        self, scratch: duckdb.DuckDBPyConnection, name: str, values: pa.Array
    ) -> pa.Array | _Text:
        column = self._columns[name]
        if self._types[name] != "VARCHAR":
            is_zoned = _is_zoned(self._types[name])
            if is_zoned is not None and values.null_count < len(values):
                self._clocks.add((name, is_zoned))
            return values
        coded = pc.dictionary_encode(values)
        text = _tidied("written") if self._table.separator else "written"
        texts = scratch.from_arrow(pa.table({"written": coded.dictionary})).project(
            f"{text} as text"
        )
        if column.derive:
            texts = texts.project(f"cast({column.derive('text')} as varchar) as text")
        ways = readings(column.kind, "text")
        tests = doubts(column.kind, "text", self._table.separator)
        results = {way: quoted(way) for way in ways}
        if column.zone:
            is_local = f"contains(text, ':') and not {has_offset('text')}"
            results = {
                way: f"case when {is_local} then {_in_utc(sql, column.zone)} else {sql} end"
                for way, sql in results.items()
            }
        flags = {f"example {test}": f"case when {sql} then text end" for test, sql in tests.items()}
        read = (
            texts.project(_named({"text": "text"} | ways))
            .project(_named(results | flags))
            .to_arrow_table()
        )
        for test in tests:
            if (example := pc.min(read[f"example {test}"]).as_py()) is not None:
                self._examples.setdefault((column.kind, test), f"'{example}' in column {name}")
                if test in ("zoned", "unzoned"):
                    self._clocks.add((name, test == "zoned"))
        return _Text(read.select(list(ways)), coded.indices)


def _at_least_one(stream: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    yield next(stream, pa.RecordBatch.from_pylist([], stream.schema))
    yield from stream


def _named(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} as {quoted(name)}" for name, sql in columns.items())


def _is_zoned(sql_type: str) -> bool | None:
    """None for a type without a time of day."""
    return "TIME ZONE" in sql_type if sql_type.startswith("TIMESTAMP") else None


def _in_utc(time: str, zone: str | None) -> str:
    return f"timezone('UTC', timezone({ConstantExpression(zone)}, {time}))" if zone else time


def _tidied(text: str) -> str:
    """Text that looks the same is the same: a no-break space is a space, and padding is none."""
    spaced = rf"regexp_replace({text}, '[\x00\xA0\x{{202F}}]', ' ', 'g')"
    return rf"""case
        when regexp_full_match({text}, '[!-~]([ -~]*[!-~])?') then {text}
        else nullif(nfc_normalize(trim({spaced}, e' \t\r')), '')
    end"""
