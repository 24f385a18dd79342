"""What a writer module provides."""

from collections.abc import Callable
from dataclasses import dataclass

from synthetic.layouts.files import Files
from synthetic.layouts.scribe import Scribe
from synthetic.simulation.cohort import Cohort


@dataclass(frozen=True)
class Layout:
    write: Callable[[Cohort, Scribe, Files], None]
    """Adds one batch to the files."""
    stay_id: Callable[[int], str]
    encoding: str = "utf-8"
