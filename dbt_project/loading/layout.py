"""A source's tables as its sources.yml declares them, and the files that hold each."""

import glob
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from dbt_project.settings import PROJECT
from icufed.errors import InputError

# In order of preference, where one table is present in several forms.
SUFFIXES = {
    "release": (".parquet", ".csv", ".csv.gz", ".csv.bz2", ".csv.zst"),
    "saved": (".parquet", ".csv", ".csv.gz", ".tsv", ".tsv.gz"),
    "psv": (".psv",),
}
DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db")
NUMBERED_PART = re.compile(r"(\D*)(\d+)\.")
# Files with numbers as large as this are named by year or month, and need not follow each other.
FIRST_YEAR = 1900


@dataclass(frozen=True)
class Table:
    name: str
    types: dict[str, str]
    """The columns to read, in lower case, with their DuckDB types."""
    optional_columns: frozenset[str]
    format: str = "release"
    """Which reader opens the files."""
    file: str | None = None
    """A regular expression for the end of the path, less the suffix. By default the name."""
    item_column: str | None = None
    """Rows whose value here is not in the mapping are counted, and not loaded."""
    encoding: str = "utf8"
    is_optional: bool = False
    first_part: int | None = None
    """The latest number at which its numbered files may start. None if they may have gaps."""
    same_parts_as: str | None = None
    """The table whose `part-N` files hold the same patients."""
    may_be_in_database: bool = False
    is_lookup: bool = False
    """Its rows describe items and not patients, so those left out are not counted."""
    derived: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Columns that the `saved` reader works out: by which rule, and from which other column."""

    @property
    def required_columns(self) -> list[str]:
        return [c for c in self.types if c not in self.optional_columns and c not in self.derived]

    def require_columns(self, header: list[str], file: Path) -> None:
        missing = [column for column in self.required_columns if column not in header]
        if missing:
            raise InputError(
                f"{file} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. "
                f"Its header has: {', '.join(header)[:300] or 'nothing'}."
            )


def declared_tables(source: str) -> list[Table]:
    declaration = PROJECT / "staging" / source / "sources.yml"
    (declared,) = yaml.safe_load(declaration.read_text(encoding="utf-8"))["sources"]
    return [
        Table(
            name=table["name"],
            types={column["name"]: column["data_type"] for column in table["columns"]},
            optional_columns=frozenset(
                column["name"] for column in table["columns"] if _meta(column).get("is_optional")
            ),
            derived={
                column["name"]: (meta["rule"], meta["of"])
                for column in table["columns"]
                if "rule" in (meta := _meta(column))
            },
            **(_meta(declared) | _meta(table)),
        )
        for table in declared["tables"]
    ]


def locate(source: str, folder: Path) -> list[tuple[Table, list[Path]]]:
    """Find each table's files anywhere below `folder`, in any letter case."""
    tables = declared_tables(source)
    candidates = _candidates(folder, any(table.may_be_in_database for table in tables))
    found = [(table, _files_of(table, candidates)) for table in tables]
    if not any(files for table, files in found if table.may_be_in_database):
        found = [(table, files or _database_of(table, candidates)) for table, files in found]
    missing = [
        ".psv" if table.format == "psv" else table.name
        for table, files in found
        if not files and not table.is_optional
    ]
    if missing:
        raise InputError(
            f"Found no {', '.join(missing)} files in {folder} or below it. Point the input at the "
            f"folder of the {source} files, with any zip or tar archive unpacked."
        )
    _refuse_missing_parts(found)
    return found


def is_database(file: Path) -> bool:
    return file.suffix.lower() in DATABASE_SUFFIXES


def _candidates(folder: Path, may_be_database: bool) -> list[Path]:
    if may_be_database and folder.is_file() and is_database(folder):
        return [folder]
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"The input folder {folder} {problem}.")
    # Unlike Path.rglob, this follows links to folders and skips hidden ones.
    names = glob.iglob("**", root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / name for name in sorted(names)]


def _files_of(table: Table, candidates: list[Path]) -> list[Path]:
    """A release's forms hold the same rows, so one is read. A hospital's may differ."""
    forms: dict[str, list[Path]] = {}
    for suffix in SUFFIXES[table.format]:
        pattern = re.compile(f"/(?:{table.file or table.name}){re.escape(suffix)}$", re.IGNORECASE)
        in_this_form = defaultdict(list)
        for path in candidates:
            if pattern.search("/" + path.as_posix()):
                in_this_form[path.name[: -len(suffix)].lower()].append(path)
        for part, files in in_this_form.items():
            if part not in forms or table.format == "saved":
                forms.setdefault(part, []).extend(files)
    for files in forms.values():
        _refuse_copies(files)
    return [files[0] for files in forms.values()]


def _database_of(table: Table, candidates: list[Path]) -> list[Path]:
    files = [path for path in candidates if table.may_be_in_database and is_database(path)]
    _refuse_copies(files)
    return files


def _refuse_missing_parts(found: list[tuple[Table, list[Path]]]) -> None:
    parts = {
        table.name: {int(part[2]): part for f in files if (part := NUMBERED_PART.match(f.name))}
        for table, files in found
        if table.first_part is not None
    }
    pairs = [{table.name, table.same_parts_as} for table, _ in found if table.same_parts_as]
    for table, files in found:
        if table.first_part is None or not (own := parts[table.name]):
            continue
        alike = {table.name}.union(*(pair for pair in pairs if table.name in pair))
        last = max(number for name in alike for number in parts[name])
        prefix, digits = own[min(own)].groups()
        expected = range(table.first_part, last + 1) if last < FIRST_YEAR else ()
        if missing := [f"{prefix}{n:0{len(digits)}}" for n in expected if n not in own]:
            more = f" and {len(missing) - 5} more" * (len(missing) > 5)
            raise InputError(
                f"{table.name} lacks {', '.join(missing[:5])}{more} in {files[0].parent}, although "
                f"the parts run to number {last}. Copy or unpack it again."
            )


def _refuse_copies(files: list[Path]) -> None:
    if len(files) > 1:
        raise InputError(
            f"{files[0]} and {files[1]} would both be read as the same data. Point the input at a "
            "folder that holds one of them."
        )


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry.get("config", {}).get("meta", {}))
