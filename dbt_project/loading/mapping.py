"""The mapping from a source's items to our variables."""

import pyarrow as pa

import omop_mappings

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


def read_mapping(source: str) -> pa.Table:
    rows = omop_mappings.rows(f"sources/{source}.csv")
    return pa.table({column: [row[column] or None for row in rows] for column in COLUMNS})


def mapped_items(mapping: pa.Table, table: str) -> set[str]:
    """A table's mapped items, in the spelling that they are matched by."""
    return {match_key(row["item"]) for row in mapping.to_pylist() if row["source_table"] == table}


def match_key(item: object) -> str:
    return str(item).strip().lower()
