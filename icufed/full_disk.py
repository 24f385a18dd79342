"""One message for a full disk, which each library reports in its own way."""

import errno
import os
import shutil
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icufed.errors import IcufedError

_REASONS = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))


@contextmanager
def explaining_full_disk(out: Path) -> Iterator[None]:
    """Leave the block before removing any draft, which would free the space."""
    try:
        yield
    except Exception as error:
        said = "".join(traceback.format_exception(error))
        disk = shutil.disk_usage(out if out.is_dir() else out.parent)
        # Polars can lose the reason, and say only "transport error".
        if any(reason in said for reason in _REASONS) or disk.free == 0 < disk.total:
            raise IcufedError(
                f"No space is left to write {out}. Free some on its disk, or on that of "
                f"{tempfile.gettempdir()}, and give the command again."
            ) from error
        raise
