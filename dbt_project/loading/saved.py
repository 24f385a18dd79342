"""Stream tables that a hospital saved itself, in whatever spelling, as CSV, Parquet or DuckDB."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb import ConstantExpression

from dbt_project.loading.database import open_database_table
from dbt_project.loading.layout import Table, is_database
from icufed.database import connect
from icufed.encoding import as_utf8
from icufed.errors import InputError
from icufed.site import Setting
from icufed.tabular import Kind, RawTable, Spelling, open_table

BATCH_ROWS = 500_000
# Integers are read as text, because a double cannot hold a 64-bit id.
KINDS: dict[str, Kind] = {
    "bigint": "text",
    "boolean": "boolean",
    "date": "timestamp",
    "double": "number",
    "timestamp": "timestamp",
    "varchar": "text",
}
NUMBER = r"^[<>=≤≥ ]*([+-]?(?:\d{1,3}(?:[., ]\d{3})*|\d*)[.,]?\d+(?:[eE][+-]?\d+)?) ?%?$"
DERIVATIONS = {
    "number_in": lambda text: (
        f"nullif(regexp_extract(replace({text}, '\N{MINUS SIGN}', '-'), '{NUMBER}', 1), '')"
    ),
    "lacks_time_of_day": lambda text: f"regexp_matches({text}, '^[^:]*[0-9][^:]*$')",
}


class SavedReader:
    """Reads all tables of one source, so that it can tell when their clocks disagree."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self._spelling = Spelling.of(settings)
        self._encoding = str(settings["encoding"])
        self._zone = None if settings["time_zone"] == "as_written" else str(settings["time_zone"])
        self._file_by_has_offsets: dict[bool, Path] = {}

    def read(
        self, table: Table, files: list[Path], items: Collection[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Rows of other `items` come back empty but for the item, whatever they held."""
        for file in files:
            try:
                with self._open(table, file) as raw:
                    if raw:
                        yield from self._typed(table, raw, file, items).to_arrow_reader(BATCH_ROWS)
            except (duckdb.Error, pa.ArrowException, OSError, EOFError) as error:
                raise InputError(f"Cannot read {file}: {str(error).splitlines()[0]}") from error

    @contextmanager
    def _open(self, table: Table, file: Path) -> Iterator[RawTable | None]:
        if is_database(file):
            with connect(file) as connection:
                yield open_database_table(connection, file, table)
            return
        with connect() as connection, as_utf8(file, self._encoding) as readable:
            yield open_table(connection, readable, table.required_columns)

    def _typed(
        self, table: Table, raw: RawTable, file: Path, items: Collection[str] | None
    ) -> duckdb.DuckDBPyRelation:
        rows = _with_derived(table, _of_items(table, _with_integers(table, raw.rows), items))
        kinds = {name: KINDS[sql_type] for name, sql_type in table.types.items()}
        typed = RawTable(raw.path, rows, raw.separator).typed(kinds, self._spelling)
        times = [name for name in typed.columns if table.types[name] == "timestamp"]
        has_offsets = _has_offsets(rows, times)
        if self._zone and has_offsets is False:
            return _in_utc(table, typed, times, self._zone)
        if not self._zone and has_offsets is not None:
            self._require_one_clock(file, has_offsets)
        return typed

    def _require_one_clock(self, file: Path, has_offsets: bool) -> None:
        files = self._file_by_has_offsets
        files.setdefault(has_offsets, file)
        if len(files) > 1:
            raise InputError(
                f"Times in {files[True]} have a UTC offset, but those in {files[False]} have none. "
                "Set time_zone to the zone of the latter, as in time_zone=Europe/Berlin."
            )


def _with_integers(table: Table, rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """The declared columns only. An integer may be written 7.0, and a missing one NULL or NA."""
    return rows.project(
        ", ".join(
            rf"""cast(case when regexp_matches(cast("{name}" as varchar), '\d') then "{name}" end
                as bigint) as "{name}" """
            if table.types[name] == "bigint"
            else f'"{name}"'
            for name in rows.columns
            if name in table.types and name not in table.derived
        )
    )


def _of_items(
    table: Table, rows: duckdb.DuckDBPyRelation, items: Collection[str] | None
) -> duckdb.DuckDBPyRelation:
    if items is None:
        return rows
    listed = ", ".join(str(ConstantExpression(item)) for item in items)
    is_kept = f'lower(trim(cast("{table.item_column}" as varchar))) in ({listed or "null"})'
    if table.is_lookup:
        return rows.filter(is_kept)
    others = [name for name in rows.columns if name != table.item_column]
    emptied = [f'case when {is_kept} then "{name}" end as "{name}"' for name in others]
    return rows.project(", ".join([f'"{table.item_column}"', *emptied]))


def _with_derived(table: Table, rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    derived = [
        DERIVATIONS[rule](f'cast("{origin}" as varchar)') + f' as "{name}"'
        for name, (rule, origin) in table.derived.items()
        if origin in rows.columns
    ]
    return rows.project(", ".join(["*", *derived]))


def _has_offsets(rows: duckdb.DuckDBPyRelation, times: list[str]) -> bool | None:
    """One time of day tells, since a file that mixes the two kinds has been refused."""
    texts = ", ".join(f'cast("{name}" as varchar)' for name in times) or "''"
    clocks = rows.project(f"concat_ws(' ', {texts}) as times").filter("contains(times, ':')")
    found = clocks.project(
        r"regexp_matches(times, ':\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)( |$)')"
    )
    return next((bool(has_offset) for (has_offset,) in found.limit(1).fetchall()), None)


def _in_utc(
    table: Table, rows: duckdb.DuckDBPyRelation, times: list[str], zone: str
) -> duckdb.DuckDBPyRelation:
    """A day without a time stays that day."""
    is_day = {origin: f'"{name}"' for name, (_, origin) in table.derived.items()}
    shifted = [
        f"""case when {is_day.get(name, "false")} then "{name}"
            else timezone('UTC', timezone({ConstantExpression(zone)}, "{name}")) end as "{name}" """
        for name in times
    ]
    return rows.project(f"* replace ({', '.join(shifted)})")
