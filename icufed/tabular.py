"""Tables as people save them, read with DuckDB.

Any separator, a title above the header, empty rows, decimal commas and the usual date spellings
give the clean file's result. What could be read in two ways is refused.
"""

import csv
import glob
import gzip
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, Self

import duckdb

from icufed.errors import InputError

Kind = Literal["text", "number", "timestamp", "boolean"]

MISSING = "'', 'na', 'n/a', 'nat', 'none', 'null', '\\n'"
"""How programs write a missing value, in lower case, as a list for SQL."""
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_SQL_TYPES = {"text": "varchar", "number": "double", "timestamp": "timestamp", "boolean": "boolean"}
_SETTINGS = {"number": "decimal_mark", "timestamp": "date_order"}
_PLAIN_FORMS = {
    "text": "text",
    "number": "1234.5",
    "timestamp": "2024-01-31 13:00",
    "boolean": "true or false",
}
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_NAMED_MONTHS = ("%d/%b/%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_UTC_OFFSET = r"':\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$'"


@dataclass(frozen=True)
class Spelling:
    """Settings for a file that is ambiguous. Messages name them when the caller passes this."""

    date_order: Literal["day_first", "month_first"] | None = None
    decimal_mark: Literal[".", ","] | None = None

    @classmethod
    def of(cls, settings: Mapping[str, object]) -> Self:
        stated = {name: settings.get(name) for name in _SETTINGS.values()}
        return cls(**{k: v for k, v in stated.items() if v != "detect"})  # type: ignore[arg-type]


@dataclass(frozen=True)
class RawTable:
    path: Path
    rows: duckdb.DuckDBPyRelation
    """Lazy. Column names are in snake case. A CSV's values are trimmed text, null where empty."""
    separator: str | None = None

    def typed(
        self, kinds: Mapping[str, Kind], spelling: Spelling | None = None
    ) -> duckdb.DuckDBPyRelation:
        """Those of the columns that the table has, converted. One scan checks every value.

        Times with a UTC offset become UTC, and other times stay as written.
        """
        types = dict(zip(self.rows.columns, map(str, self.rows.types), strict=True))
        present = {name: kind for name, kind in kinds.items() if name in types}
        written = {name: kind for name, kind in present.items() if types[name] == "VARCHAR"}
        with _explaining(self.path):
            examples = self._examples(written)
            readings = {
                kind: self._reading(kind, examples, spelling) for kind in set(written.values())
            }
        columns = [
            f"{_readings(kind, _quoted(name))[readings[kind]]} as {_quoted(name)}"
            if name in written
            else f"cast({_quoted(name)} as {_SQL_TYPES[kind]}) as {_quoted(name)}"
            for name, kind in present.items()
        ]
        return self.rows.project(", ".join(columns))

    def _examples(self, kinds: Mapping[str, Kind]) -> dict[tuple[Kind, str], str]:
        """For each kind, a value that defeats each way to read it, and one of each doubt."""
        tests: dict[tuple[Kind, str, str], str] = {}
        for name, kind in kinds.items():
            value = _quoted(name)
            readings = _readings(kind, value)
            is_filled = f"lower({value}) not in ({MISSING})"
            for reading, sql in readings.items():
                tests[kind, reading, name] = f"{sql} is null and {is_filled}"
            tests[kind, "unreadable", name] = (
                f"coalesce({', '.join(readings.values())}) is null and {is_filled}"
            )
            if kind in _SETTINGS:
                tests[kind, "ambiguous", name] = " != ".join(readings.values())
            if kind == "number" and self.separator != ";":
                # Outside semicolon files, 1.234 is what it seems.
                tests[kind, "ambiguous", name] += f" and contains({value}, ',')"
            if kind == "timestamp":
                has_offset = f"regexp_matches({value}, {_UTC_OFFSET})"
                tests[kind, "zoned", name] = has_offset
                tests[kind, "unzoned", name] = f"contains({value}, ':') and not {has_offset}"
        firsts = [f"min({_quoted(name)}) filter ({test})" for (*_, name), test in tests.items()]
        [(_, *found)] = self.rows.aggregate(", ".join(["count(*)", *firsts])).fetchall()
        return {
            (kind, test): f"'{value}' in column {name}"
            for (kind, test, name), value in zip(tests, found, strict=True)
            if value is not None
        }

    def _reading(
        self, kind: Kind, examples: Mapping[tuple[Kind, str], str], spelling: Spelling | None
    ) -> str:
        """The one way to read every value of this kind in the file."""
        setting = _SETTINGS.get(kind) if spelling else None
        chosen = getattr(spelling, setting) if setting else None
        candidates: list[str] = [chosen] if chosen else list(_readings(kind, ""))
        possible = [reading for reading in candidates if (kind, reading) not in examples]
        advice = f"Write every {kind} like {_PLAIN_FORMS[kind]}"
        if (kind, "unreadable") in examples:
            unreadable = examples[kind, "unreadable"]
            raise InputError(f"{self.path}: cannot read {unreadable} as a {kind}. {advice}.")
        if not possible:
            values = " and ".join(dict.fromkeys(examples[kind, name] for name in candidates))
            raise InputError(f"{self.path}: cannot read {values} as one kind of {kind}. {advice}.")
        if len(possible) > 1 and (kind, "ambiguous") in examples:
            doubt = "decimals or thousands" if kind == "number" else "day first or month first"
            if setting:
                advice += f", or use --set {setting} with " + " or ".join(map(repr, possible))
            raise InputError(
                f"{self.path}: {examples[kind, 'ambiguous']} is ambiguous ({doubt}). {advice}."
            )
        if (kind, "zoned") in examples and (kind, "unzoned") in examples:
            raise InputError(
                f"{self.path}: {examples[kind, 'zoned']} has a UTC offset, but "
                f"{examples[kind, 'unzoned']} has none. Give every time one, or none."
            )
        return possible[0]


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def open_table(
    connection: duckdb.DuckDBPyConnection, path: Path, required: Collection[str]
) -> RawTable:
    """Open a Parquet or UTF-8 CSV file (gzipped or not) that has the `required` columns."""
    connection.execute("set TimeZone = 'UTC'")
    with _explaining(path):
        if not is_parquet(path):
            return _open_csv(connection, path, required)
        path.open("rb").close()
        rows = connection.read_parquet(glob.escape(str(path)), hive_partitioning=False)
    names = [_snake_case(name) for name in rows.columns]
    _require(path, names, required)
    renamed = [f"#{place} as {_quoted(name)}" for place, name in enumerate(names, 1) if name]
    return RawTable(path, rows.project(", ".join(renamed)))


def _open_csv(
    connection: duckdb.DuckDBPyConnection, path: Path, required: Collection[str]
) -> RawTable:
    is_gzipped = path.suffix.lower() == ".gz"
    with gzip.open(path, "rb") if is_gzipped else path.open("rb") as file:
        lines = b"".join(islice(file, _LINES_ABOVE_HEADER)).splitlines()[:_LINES_ABOVE_HEADER]
    header_line, separator, names = _header([line.decode("utf-8-sig") for line in lines], required)
    _require(path, names, required)

    # A spare field catches rows that are too long. Only a missing field is null, not an empty one.
    *fields, spare = [f"field_{place}" for place in range(len(names) + 1)]
    rows = connection.read_csv(
        glob.escape(str(path)),
        auto_detect=False,
        columns=dict.fromkeys([*fields, spare], "varchar"),
        compression="gzip" if is_gzipped else "none",
        escapechar='"',
        header=False,
        hive_partitioning=False,
        na_values="\x01",
        null_padding=True,
        parallel=False,  # DuckDB cannot pad rows in parallel if a value holds a line break.
        sep=separator,
        skiprows=header_line,
        strict_mode=False,
    )
    named = {name: field for name, field in zip(names, fields, strict=True) if name}
    text = f"concat({', '.join(fields)})"
    whole_row = rf"\n([^\n]*[{separator}]){{{len(named) - 1}}}"
    rows = rows.filter(f"""case
        when not regexp_matches({text}, '\\S') then false
        when regexp_matches({text}, '{whole_row}')
            then error('a quote is never closed, in the row that starts ' || {fields[0]})
        when {list(named.values())[-1]} is null or trim({spare}) != ''
            then error('a row has more or fewer fields than the header. It starts ' || {fields[0]})
        else true
    end""")
    values = [f"{_tidied(field)} as {_quoted(name)}" for name, field in named.items()]
    return RawTable(path, rows.project(", ".join(values)), separator)


def _tidied(field: str) -> str:
    """Text that looks the same is the same: a no-break space is a space, and padding is none."""
    spaced = rf"regexp_replace({field}, '[\x00\xA0\x{{202F}}]', ' ', 'g')"
    return f"nullif(nfc_normalize(trim({spaced}, e' \\t\\r')), '')"


def _header(lines: Sequence[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    """The number, separator and names of the first line with the most required columns."""
    candidates = [
        (number, separator, [_snake_case(name) for name in fields])
        for number, line in enumerate(lines or [""], 1)
        for separator in _SEPARATORS
        for fields in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]
    return max(candidates, key=lambda candidate: len(set(required) & set(candidate[2])))


def _require(path: Path, names: Sequence[str], required: Collection[str]) -> None:
    if not any(names):
        raise InputError(f"{path} is empty. It needs the columns {', '.join(required)}.")
    if missing := [name for name in required if name not in names]:
        raise InputError(f"{path} has no column {', '.join(missing)}. It has {', '.join(names)}.")
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path} has more than one column {repeated[0]}. Remove or rename one.")


def _readings(kind: Kind, value: str) -> dict[str, str]:
    """SQL for each way that people write this kind. It gives null where that way does not fit."""
    match kind:
        case "number":
            return {".": _number(value, ".", ","), ",": _number(value, ",", ".")}
        case "timestamp":
            return {"day_first": _time(value, "%d/%m"), "month_first": _time(value, "%m/%d")}
        case "boolean":
            return {"plain": rf"try_cast(regexp_replace({value}, '[.,]0+$', '') as boolean)"}
        case "text":
            return {"plain": value}


def _number(value: str, point: str, thousands: str) -> str:
    marks, minus = f"[{thousands} ]", "\N{MINUS SIGN}"
    grouped = rf"'[{minus}+-]?[1-9]\d{{0,2}}({marks}\d{{3}})+([{point}]\d*)?'"
    ungrouped = f"""case
        when not regexp_matches({value}, '{marks}') then {value}
        when regexp_full_match({value}, {grouped}) then regexp_replace({value}, '{marks}', '', 'g')
    end"""
    return f"try_cast(replace(replace({ungrouped}, '{point}', '.'), '{minus}', '-') as double)"


def _time(value: str, day_and_month: str) -> str:
    formats = [day + clock for day in (f"{day_and_month}/%Y", *_NAMED_MONTHS) for clock in _CLOCKS]
    slashed = rf"regexp_replace(replace({value}, ',', ''), '^(\d+)[.-](\w+)[.-]', '\1/\2/')"
    # A year must have four digits: DuckDB would read 01/02/24 as a day in the year 1.
    return rf"""(case
        when regexp_matches({value}, '^\d{{4}}[-/]') then case
            when regexp_matches({value}, ':.*[Z+-]')
                then timezone('UTC', try_cast({value} as timestamptz))
            else try_cast({value} as timestamp)
        end
        when regexp_matches({value}, '[ ./-]\d{{4}}\b') then try_strptime({slashed}, {formats})
    end)"""


def _snake_case(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except (OSError, EOFError, csv.Error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from error
    except (duckdb.InvalidInputException, duckdb.IOException) as error:
        if "utf-8" in str(error):
            raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
        reason = str(error).splitlines()[0].removeprefix("Invalid Input Error: ")
        raise InputError(f"Cannot read {path}: {reason}") from error
