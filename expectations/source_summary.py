"""The shareable form of the warehouse's `quality` tables."""

from collections import Counter

from duckdb import DuckDBPyConnection

from expectations.disclosure import SMALLEST_GROUP, rounded_count
from expectations.project import Project
from expectations.summary import Count, Summary

ITEMS_LISTED = 100
# Elsewhere an item is typed text, and one that is a number could be a patient's.
SOURCES_WITH_CODES = ("mimic_iv", "hirid", "aumc", "omop")


def summarise_source(warehouse: DuckDBPyConnection, project: Project, source: str) -> Summary:
    steps = "select cohort, step, remaining from quality.attrition order by step_number"
    tables = "select source_table, mapped, unmapped, rejected from quality.row_counts order by all"
    return Summary(
        attrition=[
            (*names, rounded_count(count)) for *names, count in warehouse.sql(steps).fetchall()
        ],
        source_tables=[
            (name, *map(rounded_count, counts))
            for name, *counts in warehouse.sql(tables).fetchall()
        ],
        unmapped_items=_unmapped_items(warehouse, source),
        rejections=_rejections(warehouse, project),
        tasks={},
    )


def _unmapped_items(
    warehouse: DuckDBPyConnection, source: str
) -> list[tuple[str, str | None, Count]]:
    """Free text can hold a name, so it is shown only if the rows of enough persons have it."""
    frequent = warehouse.sql(
        "from quality.unmapped_items order by row_count desc, source_table, item"
    )
    items = frequent.fetchall()
    names = [item for _, item, count in items if item and count >= SMALLEST_GROUP]
    shown = {name for name in names if name.isdecimal() and source in SOURCES_WITH_CODES}
    if texts := sorted(set(names) - shown):
        shown |= _widespread(warehouse, texts)
    counts = Counter[tuple[str, str | None]]()
    for place, (table, item, count) in enumerate(items):
        is_shown = item in shown and count >= SMALLEST_GROUP and place < ITEMS_LISTED
        counts[table, item if is_shown else None] += count
    return [(*key, rounded_count(count)) for key, count in counts.items()]


def _widespread(warehouse: DuckDBPyConnection, items: list[str]) -> set[str]:
    """Of the items whose rows were loaded, those of enough persons."""
    query = f"""
        select item
        from staging.source_events as events
        left join staging.stays on events.stay_id = stays.stay_id
        where item in (select item from staging.source_items where not is_mapped and item in ?)
        group by item
        having count(distinct coalesce(stays.person_id, events.person_id)) >= {SMALLEST_GROUP}
    """
    return {item for (item,) in warehouse.execute(query, [items]).fetchall()}


def _rejections(
    warehouse: DuckDBPyConnection, project: Project
) -> list[tuple[str | None, str, Count]]:
    """A reason can quote a row, so it is shown only if the project's SQL spells it out."""
    sql = "\n".join(model.sql or "" for model in project.models.values())
    counts = Counter[tuple[str | None, str]]()
    rows = "select variable, reason, row_count from quality.rejected_rows order by all"
    for variable, reason, count in warehouse.sql(rows).fetchall():
        counts[variable, reason if f"'{reason}'" in sql else "another reason"] += count
    coarse = [(*key, rounded_count(count)) for key, count in counts.items()]
    return sorted(coarse, key=lambda row: -(row[2] or 0))
