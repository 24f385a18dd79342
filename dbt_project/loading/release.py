"""Stream the CSV or Parquet files of a published database."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from isal import igzip, isal_zlib

from dbt_project.loading.layout import Table
from icufed.errors import InputError

# A block that stays in the processor's cache is parsed faster. No row may be longer.
BLOCK_BYTES = 1 << 20
BATCH_ROWS = 500_000
# isal's stubs declare this class as an instance.
INFLATE_ERROR: type[Exception] = isal_zlib.error  # type: ignore[assignment]


def read(table: Table, files: list[Path]) -> Iterator[pa.RecordBatch]:
    for file in files:
        try:
            is_parquet = file.suffix.lower() == ".parquet"
            yield from _parquet(table, file) if is_parquet else _csv(table, file)
        except (pa.ArrowException, OSError, EOFError, UnicodeError, INFLATE_ERROR) as error:
            raise InputError(
                f"Cannot read {file}: {error}. If it is cut short or damaged, download it again."
            ) from error


def _parquet(table: Table, file: Path) -> Iterator[pa.RecordBatch]:
    parquet = pyarrow.parquet.ParquetFile(file)
    names = _wanted(table, parquet.schema_arrow.names, file)
    for batch in parquet.iter_batches(BATCH_ROWS, columns=list(names)):
        yield batch.rename_columns(names)


def _csv(table: Table, file: Path) -> Iterator[pa.RecordBatch]:
    with _open(file) as stream:
        start = stream.read(1 << 16)
    first_line = pa.py_buffer(b"".join(start.lstrip().splitlines()[:1]) + b"\n")
    names = _wanted(table, pyarrow.csv.read_csv(first_line).column_names, file)
    with _open(file) as stream:
        # Values stay text until the unmapped rows are gone: most are never converted.
        for batch in pyarrow.csv.open_csv(
            stream,
            pyarrow.csv.ReadOptions(block_size=BLOCK_BYTES, encoding=table.encoding),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                include_columns=list(names),
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        ):
            yield batch.rename_columns(names)


def _open(file: Path) -> IO[Any]:
    # isal inflates about three times as fast as Arrow's zlib.
    opened: IO[Any] = igzip.open(file) if file.suffix.lower() == ".gz" else pa.input_stream(file)
    return opened


def _wanted(table: Table, header: list[str], file: Path) -> dict[str, str]:
    """The declared columns, as the file spells them and as we do."""
    ours = {name: name.strip().lower() for name in header}
    table.require_columns(list(ours.values()), file)
    return {name: lower for name, lower in ours.items() if lower in table.types}
