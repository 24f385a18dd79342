"""The folder that results go to. It may hold the user's own files, and none is ever touched.

The manifest lists what we wrote, and only that is replaced. The report arrives last, so a folder
that has one holds a whole result.
"""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from icufed import __version__
from icufed.errors import InputError
from icufed.full_disk import explaining_full_disk
from icufed.publishing import exclusive

FORMAT_VERSION = 1
MANIFEST = "run.json"


@dataclass(frozen=True)
class ResultsFolder:
    folder: Path
    command: str
    results: Sequence[str]
    """The paths that this run may write, in the order in which they are published."""
    earlier_results: Sequence[str]

    @property
    def draft(self) -> Path:
        return self.folder / ".icufed-draft"

    def holds_run(self, details: Mapping[str, Any]) -> bool:
        """Whether this release has finished a run here with these details, and it is all there."""
        if not all((self.folder / name).exists() for name in (MANIFEST, *self.earlier_results)):
            return False
        manifest = json.loads((self.folder / MANIFEST).read_text(encoding="utf-8"))
        wanted = {"icufed": __version__, "is_finished": True, **details}
        return all(manifest.get(key) == value for key, value in wanted.items())

    def retire_earlier_run(self, keeping: Sequence[str] = ()) -> None:
        self._record([*self.earlier_results, *self.results], {"is_finished": False})
        for name in reversed(self.earlier_results):
            path = self.folder / name
            if path.is_dir():
                shutil.rmtree(path)
            elif name not in keeping:
                path.unlink(missing_ok=True)

    def publish(self, details: Mapping[str, Any]) -> None:
        """Move the draft's results into the folder. `details` go into the manifest."""
        for name in self.results:
            if (self.draft / name).exists():
                (self.folder / name).parent.mkdir(exist_ok=True)
                (self.draft / name).rename(self.folder / name)
        written = [name for name in self.results if (self.folder / name).exists()]
        self._record(written, {"is_finished": True, **details})

    def _record(self, results: Sequence[str], details: Mapping[str, Any]) -> None:
        manifest = {
            "format_version": FORMAT_VERSION,
            "icufed": __version__,
            "command": self.command,
            "results": list(dict.fromkeys(results)),
            **details,
        }
        (self.draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        (self.draft / MANIFEST).replace(self.folder / MANIFEST)


@contextmanager
def results_folder(
    folder: Path, command: str, results: Sequence[str], in_sites: Sequence[str] = ()
) -> Iterator[ResultsFolder]:
    """Lock the folder, and refuse it if a result would overwrite something that we did not write.

    `in_sites` are results that are written in place, in site folders, which guard themselves.
    """
    with exclusive(folder / MANIFEST):
        earlier = _earlier_results(folder, command)
        for name in results:
            if (folder / name).exists() and name not in earlier:
                raise _in_the_way(folder / name, command)
        opened = ResultsFolder(folder, command, [*in_sites, *results], earlier)
        shutil.rmtree(opened.draft, ignore_errors=True)
        try:
            with explaining_full_disk(folder):
                opened.draft.mkdir(mode=0o700)
                yield opened
        finally:
            shutil.rmtree(opened.draft, ignore_errors=True)


def _earlier_results(folder: Path, command: str) -> list[str]:
    path = folder / MANIFEST
    if not path.exists():
        return []
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a later icufed. Choose another folder.")
        if manifest["command"] != command:
            raise _in_the_way(path, command)
        names: list[str] = manifest["results"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _in_the_way(path, command) from error
    return [name for name in names if folder.resolve() in (folder / name).resolve().parents]


def _in_the_way(path: Path, command: str) -> InputError:
    return InputError(
        f"{path} exists, and `icufed {command}` did not write it. Move it, or choose another --out."
    )
