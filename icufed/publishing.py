"""Replace an output folder or file whole, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from icufed.errors import InputError
from icufed.full_disk import explaining_full_disk


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Keep other icufed processes from writing `folder`, and mend a swap that a kill cut short."""
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(_beside(folder, "lock"), blocking=False).acquire()
    except Timeout as error:
        raise InputError(f"Another icufed command is writing {folder}. Wait for it.") from error
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from error
    with lock:
        previous = _beside(folder, "previous")
        if previous.exists() and not folder.exists():
            previous.rename(folder)
        _retire(previous, folder)
        yield


@contextmanager
def replacing(folder: Path, marker: str) -> Iterator[Path]:
    """Yield an empty draft folder, which takes the place of `folder` if the block succeeds.

    Call it inside `exclusive(folder)`. A folder with content is replaced only if it holds the file
    `marker`, which shows that we wrote it. Entries of it that the draft lacks are the user's own,
    or results of later steps, and move into the new folder.
    """
    folder = folder.resolve()
    if folder.exists() and not (folder / marker).exists() and not _is_empty(folder):
        raise InputError(f"{folder} already holds other files. Choose a new or empty folder.")
    draft, previous = _beside(folder, "draft"), _beside(folder, "previous")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with explaining_full_disk(folder):
            draft.mkdir(mode=0o700)
            yield draft
        if folder.exists():
            folder.rename(previous)
        draft.rename(folder)
        _retire(previous, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def private_draft(file: Path) -> Iterator[Path]:
    """Yield a file that only its owner can read, which replaces `file` if the block succeeds."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
        os.close(handle)
        draft = Path(name)
        try:
            with explaining_full_disk(file):
                yield draft
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror or error}.") from error


def _retire(previous: Path, current: Path) -> None:
    if previous.exists():
        for entry in previous.iterdir():
            if not (current / entry.name).exists():
                entry.rename(current / entry.name)
        shutil.rmtree(previous)


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())


def _beside(folder: Path, purpose: str) -> Path:
    return folder.with_name(f".{folder.name}.{purpose}")
