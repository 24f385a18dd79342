"""Read and check the mapping.csv that a site wrote."""

import math
import re
from pathlib import Path

from dbt_project.loading.layout import Table
from dbt_project.loading.mapping import EVERY_OTHER_ITEM, Row, row_key, variable_kinds
from dbt_project.loading.saved import SavedReader
from icufed.errors import InputError, unknown_name

TABLE = "mapping"
RULES = ("arterial_only", "arterial_unless_stated", "hourly_rate", "intubated", "irrigant")
MEANING = ("variable", "factor", "offset", "score", "rule")


def read_site_mapping(
    source: str, located: list[tuple[Table, list[Path]]], reader: SavedReader
) -> list[Row]:
    """One row per item and value. There are none for a source that takes no mapping."""
    rows: dict[tuple[str, str], Row] = {}
    kinds = variable_kinds(source)
    for table, files in (entry for entry in located if entry[0].name == TABLE):
        for batch in reader.read(table, files):
            for written in batch.to_pylist():
                row = dict.fromkeys(table.types) | written
                row |= {name: _as_name(row[name]) for name in ("variable", "rule")}
                try:
                    _check(row, kinds)
                    _require_agreement(row, rows.setdefault(row_key(row), row))
                except InputError as error:
                    raise InputError(f"{files[0]}, item '{row['item'] or ''}': {error}") from None
    return [row for row in rows.values() if row["variable"] or not row["value"]]


def _as_name(text: str | None) -> str | None:
    return text and re.sub(r"[\s-]+", "_", text.strip().lower())


def _check(row: Row, kinds: dict[str, str]) -> None:
    if not row["item"]:
        raise InputError(f"A row for the variable {row['variable']} has no item. Fill it in.")
    if row["variable"] and row["variable"] not in kinds:
        raise unknown_name("variable", row["variable"], kinds)
    if row["rule"] and row["rule"] not in RULES:
        raise unknown_name("rule", row["rule"], RULES)
    if row["item"] == EVERY_OTHER_ITEM and row["variable"] != "antibiotic":
        raise InputError("It stands for every other drug, so its variable must be 'antibiotic'.")
    numbers = [row[name] for name in ("factor", "offset", "score") if row[name] is not None]
    if row["factor"] == 0 or not all(map(math.isfinite, numbers)):
        raise InputError("Its numbers must be finite, and its factor not 0. Leave empty to use 1.")
    if row["score"] is not None and len(numbers) > 1:
        raise InputError("A score replaces the value, so it takes no factor or offset.")


def _require_agreement(row: Row, earlier: Row) -> None:
    for name in MEANING:
        if row[name] != earlier[name]:
            value = f" for the value '{row['value']}'" if row["value"] else ""
            raise InputError(
                f"Two rows{value} disagree on the {name}: {earlier[name] or 'none'} and "
                f"{row[name] or 'none'}. Keep one."
            )
