"""A source's tables as its sources.yml declares them, and the files that hold each."""

import re
from dataclasses import dataclass, field, replace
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
NUMBERED_PART = re.compile(r"part-(\d+)\.", re.IGNORECASE)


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
    has_parts: bool = False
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
    return sorted((path for path in folder.rglob("*") if not path.name.startswith(".")), key=str)


def _files_of(table: Table, candidates: list[Path]) -> list[Path]:
    for suffix in SUFFIXES[table.format]:
        pattern = re.compile(f"/(?:{table.file or table.name}){re.escape(suffix)}$", re.IGNORECASE)
        files = [path for path in candidates if pattern.search("/" + path.as_posix())]
        if files:
            _refuse_copies(table, files)
            return files
    return []


def _database_of(table: Table, candidates: list[Path]) -> list[Path]:
    files = [path for path in candidates if table.may_be_in_database and is_database(path)]
    _refuse_copies(replace(table, has_parts=False), files)
    return files


def _refuse_missing_parts(found: list[tuple[Table, list[Path]]]) -> None:
    numbers = {
        table.name: {int(part[1]) for file in files if (part := NUMBERED_PART.match(file.name))}
        for table, files in found
    }
    pairs = [{table.name, table.same_parts_as} for table, _ in found if table.same_parts_as]
    for table, files in found:
        alike = {table.name}.union(*(pair for pair in pairs if table.name in pair))
        last = max((number for name in alike for number in numbers[name]), default=-1)
        missing = [f"part-{n}" for n in range(last + 1) if n not in numbers[table.name]]
        if numbers[table.name] and missing:
            more = f" and {len(missing) - 5} more" * (len(missing) > 5)
            raise InputError(
                f"{table.name} lacks {', '.join(missing[:5])}{more} in {files[0].parent}, although "
                f"the parts run to part-{last}. Download or unpack it again."
            )


def _refuse_copies(table: Table, files: list[Path]) -> None:
    seen: dict[str, Path] = {}
    for file in files:
        first = seen.setdefault(file.name.lower() if table.has_parts else table.name, file)
        if first != file:
            raise InputError(
                f"{first} and {file} would both be read as the same data. Point the input at a "
                "folder that holds one of them."
            )


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry.get("config", {}).get("meta", {}))
