"""A digest of all that a site is built from, so that an unchanged site is not built again."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import dbt_project
import expectations
import omop_mappings

# Larger files are recognised by their size and change times, to spare a second read.
HASHED_BYTES = 32 << 20
LOGIC_SUFFIXES = {".csv", ".py", ".sql", ".yml"}


def fingerprint(folder: Path, files: Iterable[Path], choices: object) -> str:
    digest = hashlib.sha256(json.dumps(choices, sort_keys=True).encode())
    for file in files:
        digest.update(bytes(file.relative_to(folder)) + _content(file))
    digest.update(logic_fingerprint().encode())
    return digest.hexdigest()


def logic_fingerprint() -> str:
    return hashlib.sha256(b"".join(map(_content, _logic()))).hexdigest()


def _content(file: Path) -> bytes:
    status = file.stat()
    if status.st_size > HASHED_BYTES:
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
    return hashlib.sha256(file.read_bytes()).digest()


def _logic() -> list[Path]:
    folders = [Path(package.__path__[0]) for package in (dbt_project, omop_mappings, expectations)]
    return [
        file
        for folder in folders
        for file in sorted(folder.rglob("*"))
        if file.suffix in LOGIC_SUFFIXES and file.relative_to(folder).parts[0] != "target"
    ]
