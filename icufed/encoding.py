"""Files in the encoding that the user names."""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from icufed.errors import InputError
from icufed.tabular import is_parquet


@contextmanager
def as_utf8(file: Path, encoding: str) -> Iterator[Path]:
    """DuckDB reads few encodings, so it is given a private copy in UTF-8."""
    with TemporaryDirectory() as folder:
        readable = file
        try:
            if encoding != "utf-8" and not is_parquet(file):
                readable = Path(folder, "copy.csv")
                _convert(file, encoding, readable)
            yield readable
        except InputError as error:
            advice = " Or use --set encoding=windows-1252, or its own." * ("UTF-8" in str(error))
            # Not chained: the first message of a traceback is the one that leaves dbt's process.
            raise InputError(str(error).replace(str(readable), str(file)) + advice) from None


def _convert(file: Path, encoding: str, copy: Path) -> None:
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with opener(file, "rt", encoding=encoding) as text, copy.open("w", encoding="utf-8") as out:
            shutil.copyfileobj(text, out)
    except UnicodeError as error:
        raise InputError(f"{file} is not {encoding} text. Set encoding to its own.") from error
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot convert {file} to a copy in {copy.parent}: {error}") from error
