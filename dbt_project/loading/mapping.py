"""The mapping from a source's items to our variables: the one we ship, and a site's own."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

import omop_mappings

Row = dict[str, Any]

COLUMNS = {
    "source_table": "varchar",
    "item": "varchar",
    "value": "varchar",
    "variable": "varchar",
    "factor": "double",
    "offset": "double",
    "score": "double",
    "rule": "varchar",
}
EVERY_OTHER_ITEM = "*"

_MEASURED = ("vital", "laboratory", "ventilator", "score", "body", "urine", "marker")
_AIRWAY = ("ventilation", "airway_procedure")
# A site's mapping names no table. A row applies to each table that can hold its kind of variable,
# and a row without a variable keeps `*` from reading that drug's name.
KINDS_BY_TABLE = {
    "csv": {
        "events": (*_MEASURED, *_AIRWAY, "culture", "condition", "antibiotic"),
        "drugs": ("pressor", "antibiotic", None),
    },
    "omop": {
        "measurement": (*_MEASURED, *_AIRWAY, "culture"),
        "observation": (*_MEASURED, *_AIRWAY, "culture"),
        "procedure_occurrence": (*_AIRWAY, "culture"),
        "device_exposure": ("ventilation",),
        "specimen": ("culture",),
        "condition_occurrence": ("condition",),
        "drug_exposure": ("pressor", "antibiotic", None),
        "concept_ancestor": ("pressor", "antibiotic"),
        "visit_detail": ("icu_stay",),
    },
}


def variable_kinds(source: str) -> dict[str, str]:
    """What a site's mapping may name as its variable, with the kind of each."""
    kinds = {row["variable"]: row["kind"] for row in omop_mappings.rows("dictionary/variables.csv")}
    return (
        kinds
        | {"antibiotic": "antibiotic"}
        | ({"icu_stay": "icu_stay"} if source == "omop" else {})
    )


def read_mapping(source: str, own: Sequence[Row] = ()) -> pa.Table:
    """The site's `own` rows take the place of ours for the same item and value."""
    shipped: list[Row] = [] if source == "csv" else omop_mappings.rows(f"sources/{source}.csv")
    if source == "omop":
        shipped += _placed(source, _our_concepts())
    replaced = {row_key(row) for row in own}
    rows = [row for row in shipped if row_key(row) not in replaced] + _placed(source, own)
    return pa.table({name: [_text(row.get(name)) for row in rows] for name in COLUMNS})


def mapped_items(mapping: pa.Table, table: str) -> set[str]:
    """A table's mapped items, in the spelling that they are matched by."""
    return {match_key(row["item"]) for row in mapping.to_pylist() if row["source_table"] == table}


def match_key(item: object) -> str:
    return str(item).strip().lower()


def row_key(row: Row) -> tuple[str, str]:
    return match_key(row["item"]), match_key(row.get("value") or "")


def _our_concepts() -> list[Row]:
    """Each variable by its concept, and by its name where the CDM that we write uses that."""
    variables = omop_mappings.rows("dictionary/variables.csv")
    named = ("ventilation", "culture", "marker")
    return [
        *(row | {"item": row["concept_id"]} for row in variables if row["concept_id"] != "0"),
        *(row | {"item": row["variable"]} for row in variables if row["kind"] in named),
    ]


def _placed(source: str, rows: Sequence[Row]) -> list[Row]:
    kinds = variable_kinds(source)
    return [
        row | {"source_table": table}
        for row in rows
        for table, held in KINDS_BY_TABLE[source].items()
        if kinds.get(row["variable"]) in held and (row["item"] != EVERY_OTHER_ITEM or None in held)
    ]


def _text(value: object) -> str | None:
    return None if value in (None, "") else str(value)
