"""Convert one column of a saved table.

Times, items and values repeat, so a batch tidies, tests and converts each distinct text once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import ConstantExpression

from icufed.spelling import Kind, doubts, has_offset, integer, readings
from icufed.tabular import quoted

_SQL_TYPES = {
    "text": "varchar",
    "integer": "bigint",
    "number": "double",
    "timestamp": "timestamp",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Readings:
    distinct: pa.Table
    """A row for each distinct text, and a column for each way to read it."""
    places: pa.Array
    """Which of those texts each row of the batch has."""
    examples: Mapping[str, str]

    def by(self, way: str) -> pa.Array:
        return self.distinct[way].combine_chunks().take(self.places)


@dataclass(frozen=True)
class Column:
    kind: Kind
    origin: str
    """The table's column that it is made from."""
    derive: Callable[[str], str] | None = None
    """SQL that makes it from the origin's text."""
    zone: str | None = None
    """Where its times were recorded, unless they carry an offset."""
    keeps_days: bool = False
    """A day without a time stays that day. Otherwise it is the zone's midnight."""

    def is_text(self, stored_as: str) -> bool:
        return self.derive is not None or stored_as.startswith(("VARCHAR", "ENUM"))

    def selected(self, stored_as: str) -> str:
        """SQL that gives the origin's text, or else its final values."""
        value = quoted(self.origin)
        if self.is_text(stored_as):
            return f"cast({value} as varchar)"
        if self.kind == "integer" and "INT" not in stored_as:
            return integer(value)
        value = f"cast({value} as {_SQL_TYPES[self.kind]})"
        is_final = "TIME ZONE" in stored_as or (stored_as == "DATE" and self.keeps_days)
        return value if is_final else self._in_utc(value)

    def read(
        self, scratch: duckdb.DuckDBPyConnection, texts: pa.Array, separator: str | None
    ) -> Readings:
        """`separator` is that of a CSV file, whose text alone is tidied."""
        coded = pc.dictionary_encode(texts)
        rows = scratch.from_arrow(pa.table({"text": coded.dictionary}))
        if separator:
            rows = rows.project(f"{_tidied('text')} as text")
        if self.derive:
            rows = rows.project(f"cast({self.derive('text')} as varchar) as text")
        ways, tests = readings(self.kind, "text"), doubts(self.kind, "text", separator)
        rows = rows.project(_named({"text": "text"} | ways))
        results = {way: self._zoned(quoted(way), "text") for way in ways}
        examples = {f"is {test}": f"case when {sql} then text end" for test, sql in tests.items()}
        read = rows.project(_named(results | examples)).to_arrow_table()
        firsts = {test: pc.min(read[f"is {test}"]).as_py() for test in tests}
        found = {test: text for test, text in firsts.items() if text is not None}
        return Readings(read.select(list(ways)), coded.indices, found)

    def _zoned(self, time: str, text: str) -> str:
        if not self.zone:
            return time
        is_final = f"{has_offset(text)} or ({self.keeps_days} and not contains({text}, ':'))"
        return f"case when {is_final} then {time} else {self._in_utc(time)} end"

    def _in_utc(self, time: str) -> str:
        if not self.zone:
            return time
        return f"timezone('UTC', timezone({ConstantExpression(self.zone)}, {time}))"


def _named(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} as {quoted(name)}" for name, sql in columns.items())


def _tidied(text: str) -> str:
    """Text that looks the same is the same: a no-break space is a space, and padding is none."""
    spaced = rf"regexp_replace({text}, '[\x00\xA0\x{{202F}}]', ' ', 'g')"
    return rf"""case
        when regexp_full_match({text}, '[!-~]([ -~]*[!-~])?') then {text}
        else nullif(nfc_normalize(trim({spaced}, e' \t\r')), '')
    end"""
