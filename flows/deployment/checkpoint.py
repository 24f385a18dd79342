"""The answer to each round, on the hub's disk.

A method's coordinator is deterministic given its replies. So a study resumes by starting again and
reading the answers that it already has, and no method needs code of its own for that.
"""

import hashlib
import json
import secrets
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icufed import __version__
from icufed.publishing import private_draft
from modeling.federation.messages import Request
from modeling.federation.packing import pack, unpack
from modeling.learning import Arrays

FORMAT_VERSION = 1
_RUN_ID = "run"


class Round(NamedTuple):
    replies: dict[str, Arrays]
    round_trips: int
    bytes_sent: int


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._folder, self._history = folder, hashlib.sha256()
        if not (folder / _RUN_ID).exists():
            with private_draft(folder / _RUN_ID) as draft:
                draft.write_text(secrets.token_hex(16))
        self.run_id = (folder / _RUN_ID).read_text()
        """The same for a study that resumes, and new for one that starts after it finished."""

    def begin(self, *identity: object) -> None:
        """Start a sequence of rounds. An answer is reused only after the very same history."""
        self._history = hashlib.sha256(json.dumps([FORMAT_VERSION, __version__, identity]).encode())

    def answer(self, request: Request, ask: Callable[[], Round]) -> tuple[Round, bool]:
        """Also says whether the answer was already there."""
        for part in pack(request).values():
            self._history.update(part.tobytes())
        file = self._folder / f"{self._history.hexdigest()}.npz"
        try:
            with np.load(file, allow_pickle=False) as stored:
                return unpack(dict(stored), Round), True
        except OSError, ValueError, EOFError, zipfile.BadZipFile:
            pass
        found = ask()
        with private_draft(file) as draft, draft.open("wb") as opened:
            np.savez(opened, allow_pickle=False, **pack(found))
        return found, False

    def remove(self) -> None:
        shutil.rmtree(self._folder)
