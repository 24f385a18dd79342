"""checks.json: what the checks found, and which bytes they were run on."""

import hashlib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from expectations.results import Result, tally
from icufed.errors import InputError
from icufed.site import Site

FILE = "checks.json"
FORMAT_VERSION = 1


class _Versioned(BaseModel):
    format_version: int = FORMAT_VERSION


class Record(_Versioned):
    fingerprint: str
    digests: dict[str, str]
    """Of each task's features, when they were last checked."""
    built_digests: dict[str, str]
    """The same, as `icufed build` wrote them."""
    results: list[Result]

    @classmethod
    def read(cls, site: Site) -> Self | None:
        """None if the site has no record of this build that can be read."""
        try:
            text = (site.folder / FILE).read_bytes()
            if _Versioned.model_validate_json(text).format_version > FORMAT_VERSION:
                raise InputError(f"{site.folder} was checked by a later icufed. Upgrade icufed.")
            record = cls.model_validate_json(text)
        except OSError, ValidationError:
            return None
        return record if record.fingerprint == site.fingerprint else None

    def is_current(self, site: Site, task: str) -> bool:
        return task in self.digests and self.digests[task] == digest(site.features(task))

    def __str__(self) -> str:
        concerns = [f"- {result}" for result in self.results if result.is_concern]
        return "\n".join([f"Checks: {tally(self.results)}", *concerns])


def digest(file: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return ""
