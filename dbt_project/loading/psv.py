"""Read PhysioNet 2019's small files, one per patient, many at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from dbt_project.loading.layout import Table
from icufed.errors import InputError

FILES_PER_BATCH = 4000


def read(table: Table, files: list[Path]) -> Iterator[pa.RecordBatch]:
    for start in range(0, len(files), FILES_PER_BATCH):
        by_header: dict[str, dict[Path, str]] = defaultdict(dict)
        for file in files[start : start + FILES_PER_BATCH]:
            header, rows = _header_and_rows(file)
            by_header[header][file] = rows
        for header, rows_by_file in by_header.items():
            first = next(iter(rows_by_file))
            if "|" not in header:
                raise InputError(
                    f"{first} must start with its column names, separated by |, as released. "
                    f"Its first line is: {header[:60]}"
                )
            names = ["patient", *(name.strip(' "').lower() for name in header.split("|"))]
            table.require_columns(names, first)
            rows_read = _parse(table, names, rows_by_file)
            _require_filled(rows_read, rows_by_file)
            yield from rows_read.to_batches()


def _require_filled(rows: pa.Table, files: Iterable[Path]) -> None:
    """A row without its label would pass for a negative."""
    for column in ("ICULOS", "SepsisLabel"):
        for patient in rows["patient"].filter(rows[column.lower()].is_null())[:1].to_pylist():
            file = next(file for file in files if file.stem == patient)
            raise InputError(f"{file} has a row with no {column}. Download it again, or remove it.")


def _header_and_rows(file: Path) -> tuple[str, str]:
    """The rows come back with the patient's id, which only the file's name holds, in front."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {file} as UTF-8 text: {error}.") from error
    if " " in text:  # Arrow reads a padded NaN as a number
        text = re.sub(r" *([|\n]) *", r"\1", text)
    lines = [line for line in text.splitlines() if line.strip("| \t")]
    if len(lines) < 2:
        raise InputError(f"{file} has no rows. Download it again, or remove it.")
    patient = '\n"{}"|'.format(file.stem.replace('"', '""'))
    return lines[0], patient + patient.join(lines[1:])


def _parse(table: Table, names: list[str], rows_by_file: dict[Path, str]) -> pa.Table:
    try:
        return pyarrow.csv.read_csv(
            pa.py_buffer("".join(rows_by_file.values()).encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter="|"),
            pyarrow.csv.ConvertOptions(
                include_columns=list(table.types),
                column_types=dict.fromkeys(table.types, pa.float64()) | {"patient": pa.string()},
            ),
        )
    except pa.ArrowInvalid as error:
        if len(rows_by_file) > 1:
            for file, rows in rows_by_file.items():  # to name the file at fault
                _parse(table, names, {file: rows})
        raise InputError(f"Cannot read {next(iter(rows_by_file))}: {error}.") from error
