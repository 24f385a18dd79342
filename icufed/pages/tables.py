"""Tables: rounded on the page, and in full in the CSV that each one offers."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["neutral", "good", "warning", "bad"]

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Number:
    """A figure with its format and interval, or the reason that there is none."""

    value: float | None
    low: float | None = None
    high: float | None = None
    spec: str = ".3f"
    reason: str | None = None
    is_bold: bool = False

    @property
    def is_defined(self) -> bool:
        return self.value is not None and not math.isnan(self.value)

    @property
    def text(self) -> str:
        if self.is_defined:
            return self._format(self.value)
        return "withheld" if self.is_withheld else "undefined"

    @property
    def is_withheld(self) -> bool:
        """The figure exists, and its reason says that it is kept back."""
        return "withheld, as" in (self.reason or "")

    @property
    def explanation(self) -> str:
        """Why there is no figure."""
        if self.is_withheld:
            return str(self.reason)
        return f"undefined: {self.reason}" if self.reason else "undefined"

    @property
    def interval(self) -> str:
        if not self.is_defined or self.low is None or self.high is None:
            return ""
        return f"{self._format(self.low)} to {self._format(self.high)}"

    def _format(self, number: float | None) -> str:
        text = format(number, self.spec)
        return "\N{MINUS SIGN}" + text[1:] if text.startswith("-") else text


@dataclass(frozen=True)
class Badge:
    """A short verdict, such as "passed"."""

    text: str
    tone: Tone = "neutral"


Cell = str | int | float | Number | Badge | None


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    is_grouped: bool = False
    """Show a value of the first column once for its run of rows."""

    @property
    def shown_rows(self) -> list[list[str | Number | Badge | None]]:
        return [[_shown(cell) for cell in row] for row in self.rows]

    @property
    def numeric_columns(self) -> list[bool]:
        return [
            any(isinstance(row[index], int | float | Number) for row in self.rows)
            for index in range(len(self.columns))
        ]

    @property
    def reasons(self) -> list[str]:
        """Why figures are missing, in the order of their footnotes."""
        numbers = (cell for row in self.rows for cell in row if isinstance(cell, Number))
        return list(dict.fromkeys(n.explanation for n in numbers if n.reason and not n.is_defined))

    def to_csv(self) -> str:
        """Unrounded, with two more columns for each that has intervals."""
        has_intervals = [
            any(_bounds(row[index]) != [None, None] for row in self.rows)
            for index in range(len(self.columns))
        ]
        bound_names = [[f"{name} low", f"{name} high"] for name in self.columns]
        lines = [
            _spread(self.columns, bound_names, has_intervals),
            *(_spread(row, [_bounds(cell) for cell in row], has_intervals) for row in self.rows),
        ]
        document = io.StringIO()
        csv.writer(document).writerows(lines)
        return document.getvalue()


def _shown(cell: Cell) -> str | Number | Badge | None:
    if isinstance(cell, int | float):
        return Number(cell, spec="," if isinstance(cell, int) else ".3f")
    return cell


def _bounds(cell: Cell) -> list[Cell]:
    return [cell.low, cell.high] if isinstance(cell, Number) else [None, None]


def _spread(
    cells: Sequence[Cell], bounds: Sequence[Sequence[Cell]], has_intervals: Sequence[bool]
) -> list[str | float | None]:
    line: list[Cell] = []
    for cell, pair, has_interval in zip(cells, bounds, has_intervals, strict=True):
        line += [cell, *pair] if has_interval else [cell]
    return [_exported(cell) for cell in line]


def _exported(cell: Cell) -> str | float | None:
    if isinstance(cell, Number):
        return cell.value if cell.is_defined else cell.explanation
    value = cell.text if isinstance(cell, Badge) else cell
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        # A spreadsheet would run it as a formula.
        return f"'{value}"
    return value
