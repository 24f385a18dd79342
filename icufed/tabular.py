"""Open tables as people save them: with any separator, a title above the header, or empty rows."""

import csv
import glob
import gzip
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa

from icufed.errors import InputError

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


@dataclass(frozen=True)
class RawTable:
    path: Path
    rows: duckdb.DuckDBPyRelation
    """Lazy. Column names are in snake case. A CSV's values are text, as written."""
    separator: str | None = None


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def open_table(
    connection: duckdb.DuckDBPyConnection, path: Path, required: Collection[str]
) -> RawTable:
    """Open a Parquet or UTF-8 CSV file (gzipped or not) that has the `required` columns."""
    connection.execute("set TimeZone = 'UTC'")
    with explaining(path):
        if not is_parquet(path):
            return _open_csv(connection, path, required)
        path.open("rb").close()
        rows = connection.read_parquet(glob.escape(str(path)), hive_partitioning=False)
    names = [_snake_case(name) for name in rows.columns]
    _require(path, names, required)
    renamed = [f"#{place} as {quoted(name)}" for place, name in enumerate(names, 1) if name]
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
    values = [f"{field} as {quoted(name)}" for name, field in named.items()]
    return RawTable(path, rows.project(", ".join(values)), separator)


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


def _snake_case(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except (OSError, EOFError, csv.Error, duckdb.Error, pa.ArrowException) as error:
        # DuckDB's own errors arrive as OSError when they interrupt a stream of rows.
        if "utf-8" in str(error):
            raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
        reason = getattr(error, "strerror", None) or str(error).splitlines()[0]
        if "Unimplemented type for cast" in reason:
            raise InputError(
                f"{path} has a column of the wrong type. A time must be a date with a time, and a "
                f"number one number. {reason}"
            ) from error
        raise InputError(
            f"Cannot read {path}: {reason.removeprefix('Invalid Input Error: ').rstrip('.')}."
        ) from error
