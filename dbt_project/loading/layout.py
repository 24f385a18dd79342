"""A source's tables as its sources.yml declares them, and the files that hold each."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from dbt_project.settings import PROJECT
from icufed.errors import InputError

# In order of preference, where one table is present in several forms.
SUFFIXES = (".parquet", ".csv", ".csv.gz", ".csv.bz2", ".csv.zst", ".psv")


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

    def require_columns(self, header: list[str], file: Path) -> None:
        missing = [c for c in self.types if c not in header and c not in self.optional_columns]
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
            **(_meta(declared) | _meta(table)),
        )
        for table in declared["tables"]
    ]


def locate(source: str, folder: Path) -> list[tuple[Table, list[Path]]]:
    """Find each table's files anywhere below `folder`, in any letter case."""
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"The input folder {folder} {problem}.")
    candidates = sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith(SUFFIXES) and not path.name.startswith(".")
    )
    found = [(table, _files_of(table, candidates)) for table in declared_tables(source)]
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
    return found


def _files_of(table: Table, candidates: list[Path]) -> list[Path]:
    for suffix in (".psv",) if table.format == "psv" else SUFFIXES:
        pattern = re.compile(f"/(?:{table.file or table.name}){re.escape(suffix)}$", re.IGNORECASE)
        files = [path for path in candidates if pattern.search("/" + path.as_posix())]
        if files:
            _refuse_copies(table, files)
            return files
    return []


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
