"""A release's files, which grow a batch at a time."""

from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self

import polars as pl
from isal.igzip import IGzipFile

DICTIONARIES = Path(__file__).with_name("dictionaries")
TIME_FORMAT = "%Y-%m-%d %H:%M:%S"


class Files:
    """Writes tables under the names, and with all the columns, that headers.csv gives them."""

    def __init__(self, folder: Path, source: str, encoding: str, *, part_format: str) -> None:
        self.folder = folder
        self._encoding = encoding
        self._part_format = part_format
        headers = pl.read_csv(DICTIONARIES / "headers.csv").filter(source=source)
        self._paths: dict[str, str] = dict(headers.select("table", "path").rows())
        self._columns = {row["table"]: row["columns"].split() for row in headers.rows(named=True)}
        self._streams: dict[str, IO[bytes]] = {}
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def arranged(self, table: str, rows: pl.DataFrame) -> pl.DataFrame:
        """The table's columns in file order. Those that `rows` lacks are empty."""
        return rows.select(
            name if name in rows.columns else pl.lit(None, pl.String).alias(name)
            for name in self._columns[table]
        )

    def append(self, table: str, rows: pl.DataFrame) -> None:
        is_new = table not in self._streams
        if is_new:
            self._streams[table] = self._open(self._paths[table])
        text = self.arranged(table, rows).write_csv(
            include_header=is_new, datetime_format=TIME_FORMAT
        )
        self._streams[table].write(text.encode(self._encoding))

    def write_part(self, table: str, part: int, rows: pl.DataFrame) -> None:
        """Write one numbered file of a table that is split over many."""
        path = self._place(self._paths[table].format(format=self._part_format, part=part))
        if self._part_format == "parquet":
            self.arranged(table, rows).write_parquet(path)
        else:
            self.arranged(table, rows).write_csv(path, datetime_format=TIME_FORMAT)

    def _open(self, name: str) -> IO[bytes]:
        stream: IO[bytes] = self._closing.enter_context(self._place(name).open("wb"))
        if name.endswith(".gz"):
            stream = self._closing.enter_context(IGzipFile(fileobj=stream, mode="wb", mtime=0))
        return stream

    def _place(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
