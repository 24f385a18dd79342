"""What source items mean, as CSV files: `dictionary/` for every source, `sources/` for each."""

import csv
from pathlib import Path

FOLDER = Path(__file__).parent


def rows(file: str) -> list[dict[str, str]]:
    with (FOLDER / file).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def variables(*kinds: str) -> list[str]:
    """The names of our variables, of the given kinds or of all."""
    known = rows("dictionary/variables.csv")
    return [row["variable"] for row in known if row["kind"] in kinds or not kinds]
