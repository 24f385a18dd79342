"""What a check is, and what came of it. A result may be shared: it holds no row value."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from icufed.errors import CheckError

Severity = Literal["error", "blocks training", "warning"]
Status = Literal["passed", "failed", "not verified", "nothing to check"]

NAMES_SHOWN = 10


@dataclass(frozen=True)
class Check:
    name: str
    category: str
    severity: Severity
    reason: str


@dataclass(frozen=True)
class Result:
    check: Check
    task: str | None
    """None where the check is about the whole site."""
    status: Status
    detail: str = ""

    @property
    def is_concern(self) -> bool:
        return self.status in ("failed", "not verified")

    @property
    def stops_build(self) -> bool:
        return self.status == "failed" and self.check.severity == "error"

    @property
    def stops_training(self) -> bool:
        return self.is_concern and self.check.severity != "warning"

    @property
    def verdict(self) -> str:
        """The status, or the severity of a failure that lets the build go on."""
        return (
            self.check.severity if self.status == "failed" and not self.stops_build else self.status
        )

    def __str__(self) -> str:
        task = f" ({self.task})" if self.task else ""
        return ": ".join(filter(None, [f"{self.check.name}{task}", self.verdict, self.detail]))


def refuse(heading: str, results: Iterable[Result]) -> None:
    """Raise a CheckError that names each of the results, if there are any."""
    if lines := [f"- {result}\n  {result.check.reason}" for result in results]:
        raise CheckError("\n".join([heading, *lines]))


def tally(results: Iterable[Result]) -> str:
    wording = {"warning": "warned", "nothing to check": "with nothing to check"}
    verdicts = Counter(wording.get(result.verdict, result.verdict) for result in results)
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())


def some_of(names: Sequence[str]) -> str:
    """Of too many names, one lag of each series comes before the second lag of any."""
    series = [re.sub(r"_lag\d+", "", name) for name in names]
    places = sorted(range(len(names)), key=lambda place: series.index(series[place]) < place)
    rest = len(names) - NAMES_SHOWN
    shown = ", ".join(names[place] for place in sorted(places[:NAMES_SHOWN]))
    return shown + (f" and {rest} more" if rest > 0 else "")
