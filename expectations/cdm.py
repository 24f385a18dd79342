"""Count what breaks each rule of cdm_fields.yml."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from duckdb import DuckDBPyConnection

Fields = Mapping[str, Mapping[str, Any]]
Counted = tuple[str, str, int, int]

# Ids are 64-bit, as the specification permits.
_TYPES = {
    "integer": ("INTEGER", "BIGINT"),
    "float": ("FLOAT", "DOUBLE"),
    "varchar": ("VARCHAR",),
    "date": ("DATE",),
    "datetime": ("TIMESTAMP",),
}
_JOINS = {
    "after_birth": "omop.person as born on fact.person_id = born.person_id",
    "before_death": "omop.death as died on fact.person_id = died.person_id",
    "near_visit": "omop.visit_occurrence as visit"
    " on fact.visit_occurrence_id = visit.visit_occurrence_id",
}
# A year of birth of 0, which stands for unknown, comes before every date.
_BREACHES = {
    "required": "{} is null",
    "after_birth": "coalesce(cast({0} as date) < cast(born.birth_datetime as date),"
    " year({0}) < born.year_of_birth)",
    "before_death": "cast({} as date) > died.death_date + 60",
    "near_visit": "{} not between visit.visit_start_date - 7 and visit.visit_end_date + 7",
}


def count_violations(warehouse: DuckDBPyConnection) -> None:
    """Make the table `cdm_rules`: rule, subject, violations, row_count."""
    text = Path(__file__).with_name("cdm_fields.yml").read_text(encoding="utf-8")
    tables: dict[str, Fields] = yaml.load(text, yaml.CSafeLoader)
    listed = (
        "select table_name, column_name, data_type from duckdb_columns() where schema_name = 'omop'"
    )
    types = {(table, field): kind for table, field, kind in warehouse.sql(listed).fetchall()}
    counted: list[Counted] = []
    for table, fields in tables.items():
        is_wrong = {
            field: types.get((table, field)) not in _TYPES[rules["type"]]
            for field, rules in fields.items()
        }
        counted += [("type", f"{table}.{field}", int(is_wrong[field]), 1) for field in fields]
        if sound := {field: rules for field, rules in fields.items() if not is_wrong[field]}:
            counted += _row_by_row(warehouse, table, sound)
            counted += _value_by_value(warehouse, table, sound, set(tables))
    names = ["rule", "subject", "violations", "row_count"]
    warehouse.register("cdm_rules", pa.table(list(map(list, zip(*counted, strict=True))), names))


def _row_by_row(warehouse: DuckDBPyConnection, table: str, fields: Fields) -> list[Counted]:
    counts = {
        (rule, f"{table}.{field}"): count
        for field, rules in fields.items()
        for rule, count in _counts(table, f"fact.{field}", rules)
    }
    if not counts:
        return []
    joins = [f"left join {join}" for rule, join in _JOINS.items() if rule in dict(list(counts))]
    query = f"select {', '.join(counts.values())} from omop.{table} as fact"
    [found] = warehouse.sql(" ".join([query, *joins])).fetchall()
    pairs = zip(counts, found[::2], found[1::2], strict=True)
    return [(*key, violations, row_count) for key, violations, row_count in pairs]


def _counts(table: str, field: str, rules: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each rule, with SQL that counts the rows that break it and those that it applies to."""
    breaches = {
        rule: _BREACHES[rule].format(field) for rule in rules.get("is", []) if rule != "key"
    }
    if later := rules.get("before"):
        breaches["start_before_end"] = f"{field} > fact.{later}"
    for rule, breach in breaches.items():
        yield rule, f"coalesce(count_if({breach}), 0), count({breach})"
    if "key" in rules.get("is", []):
        # On the largest table, sorting takes half the time of count(distinct).
        is_repeat = f"{field} = lag({field}) over (order by {field})"
        repeats = f"select 1 from omop.{table} as fact qualify {is_repeat}"
        yield "key", f"(select count(*) from ({repeats})), count({field})"


def _value_by_value(
    warehouse: DuckDBPyConnection, table: str, fields: Fields, filled: set[str]
) -> Iterator[Counted]:
    """A field that points at another table has few values, so each is looked up once."""
    for field, rules in fields.items():
        breaches = {}
        if (target := rules.get("in")) in filled:
            keys = f"select {target}_id from omop.{target}"
            breaches["foreign_key"] = f"id is not null and id not in ({keys})"
        elif target:
            breaches["foreign_key"] = "id is not null"
        if domain := rules.get("domain"):
            breaches["domain"] = (
                "id in (select concept_id from omop.concept"
                f" where domain_id not in ('{domain}', 'unknown'))"
            )
        for rule, breach in breaches.items():
            [(violations, row_count)] = warehouse.sql(f"""
                select sum(uses) filter (is_breach), sum(uses) filter (is_breach is not null)
                from (
                    select {breach} as is_breach, uses
                    from (select {field} as id, count(*) as uses from omop.{table} group by all)
                )
            """).fetchall()
            yield rule, f"{table}.{field}", violations or 0, row_count or 0
