"""Stream tables that a hospital saved itself, in whatever spelling, as CSV, Parquet or DuckDB."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from dbt_project.loading.database import open_database_table
from dbt_project.loading.layout import Table, is_database
from icufed.database import connect
from icufed.encoding import as_utf8
from icufed.errors import InputError
from icufed.site import Setting
from icufed.spelling import Kind, Spelling
from icufed.tabular import RawTable, explaining, open_table
from icufed.typed_column import Column
from icufed.typed_rows import TypedRows

KINDS: dict[str, Kind] = {
    "bigint": "integer",
    "boolean": "boolean",
    "date": "timestamp",
    "double": "number",
    "timestamp": "timestamp",
    "varchar": "text",
}
NUMBER = r"^[<>=≤≥ ]*([+-]?(?:\d{1,3}(?:[., ]\d{3})*|\d*)[.,]?\d+(?:[eE][+-]?\d+)?) ?%?$"
DERIVATIONS: dict[str, Callable[[str], str]] = {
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
        self.zone = None if settings["time_zone"] == "as_written" else str(settings["time_zone"])
        self._file_by_has_offsets: dict[bool, Path] = {}

    def read(
        self, table: Table, files: list[Path], items: Collection[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Rows of other `items` come back with nothing but the item, whatever they held."""
        columns = {name: self._column(table, name) for name in table.types}
        times = [name for name, sql_type in table.types.items() if sql_type == "timestamp"]
        only = None if items is None else (str(table.item_column), items)
        for file in files:
            with self._open(table, file) as raw:
                if not raw:
                    continue
                typed = TypedRows(raw, columns, self._spelling, only)
                for rows in typed.batches():
                    if not (table.is_lookup and rows.column_names == [table.item_column]):
                        yield rows
            if not self.zone and (has_offsets := typed.has_offsets(times)) is not None:
                self._require_one_clock(file, has_offsets)

    def _column(self, table: Table, name: str) -> Column:
        rule, origin = table.derived.get(name, (None, name))
        return Column(
            KINDS[table.types[name]],
            origin,
            derive=DERIVATIONS[rule] if rule else None,
            zone=self.zone if table.types[name] == "timestamp" else None,
            keeps_days=("lacks_time_of_day", name) in table.derived.values(),
        )

    @contextmanager
    def _open(self, table: Table, file: Path) -> Iterator[RawTable | None]:
        if is_database(file):
            with explaining(file), connect(file) as connection:
                yield open_database_table(connection, file, table)
            return
        with connect() as connection, as_utf8(file, self._encoding) as readable:
            yield open_table(connection, readable, table.required_columns)

    def _require_one_clock(self, file: Path, has_offsets: bool) -> None:
        files = self._file_by_has_offsets
        files.setdefault(has_offsets, file)
        if len(files) > 1:
            raise InputError(
                f"Times in {files[True]} have a UTC offset, but those in {files[False]} have none. "
                "Set time_zone to the zone of the latter, as in time_zone=Europe/Berlin."
            )
