"""Progress on the terminal's error stream, leaving standard output to results."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

Progress = Callable[[str], None]

# dbt's steps are too many for a log, so there only the spinner shows them.
_COUNTED_STEP = re.compile(r"\(\d+ of \d+\)$")


@contextmanager
def progress() -> Iterator[Progress]:
    console, start = Console(stderr=True, soft_wrap=True), time.monotonic()
    with console.status("") as spinner:

        def show(step: str) -> None:
            spinner.update(Text(step))
            if not _COUNTED_STEP.search(step):
                minutes, seconds = divmod(int(time.monotonic() - start), 60)
                console.print(Text.assemble((f"{minutes:2}:{seconds:02}  ", "dim"), step))

        yield show
