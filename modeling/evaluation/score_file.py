"""Read anyone's scores from Parquet or CSV, and refuse what would give a wrong evaluation."""

from collections.abc import Mapping
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa

from icufed.database import connect
from icufed.encoding import as_utf8
from icufed.errors import InputError
from icufed.site import Setting
from icufed.spelling import Kind, Spelling
from icufed.tabular import RawTable, open_table
from icufed.typed_rows import typed_table
from modeling.evaluation.results import ONLY_SITE

_REQUIRED = ("stay_id", "predicted_at", "split", "label", "score")
_KINDS: dict[str, Kind] = {
    "arm": "text",
    "site": "text",
    "client": "text",
    "person_id": "text",
    "stay_id": "text",
    "predicted_at": "timestamp",
    "split": "text",
    "is_eligible": "boolean",
    "label": "text",
    "onset_at": "timestamp",
    "score": "number",
    "fold": "text",
    "is_leaky": "boolean",
    "is_synthetic": "boolean",
    "sex": "text",
    "age_years": "number",
    "care_unit": "text",
    "hours_since_admission": "number",
}
# Where a column is absent, in this order.
_DEFAULTS = {
    "arm": "'model'",
    "client": f"'{ONLY_SITE}'",
    "site": "client",
    "person_id": "stay_id",
    "onset_at": "null::timestamp",
    "is_eligible": "onset_at is null or predicted_at < onset_at",
    "fold": "'0'",
    "is_leaky": "false",
    "is_synthetic": "false",
}
_LABEL = "coalesce(try_cast(replace(label, ',', '.') as double), try_cast(label as boolean)::int)"
_NEVER_EMPTY = ("arm", "person_id", "stay_id", "predicted_at", "is_eligible", "fold")
_FAULTY_ROWS = {
    "split is null or split not in ('train', 'validation', 'test')": (
        "split",
        "A split is train, validation or test.",
    ),
    "site is null": ("site", "Fill it in, or `client` where that stands for it."),
    **{f"{name} is null": (name, "Fill it in, in every row.") for name in _NEVER_EMPTY},
    "score is null or not isfinite(score)": ("score", "Every score must be a finite number."),
    f"case when label is null then is_eligible else coalesce({_LABEL}, -1) not in (0, 1) end": (
        "label",
        "A label is 0 or 1.",
    ),
    f"onset_at is null and {_LABEL} = 1 and exists (from scores where onset_at is not null)": (
        "onset_at",
        "A stay with a positive label needs its onset, as the others have.",
    ),
}
# What to group by, what is wrong with a group, and what to say of its first column.
_FAULTY_GROUPS = (
    (
        "person_id, arm, site, fold",
        "min(split) != max(split) and not bool_or(is_leaky)",
        "person {} is in more than one split, so the test is not independent. Split by person.",
    ),
    (
        "stay_id, site",
        "min(person_id) != max(person_id)",
        "stay {} belongs to more than one person. Give each stay its own stay_id.",
    ),
    (
        "stay_id, arm, site",
        "min(onset_at) != max(onset_at) or count(onset_at) not in (0, count(*))",
        "stay {} has more than one onset_at. Repeat a stay's onset on each of its rows.",
    ),
    (
        "stay_id, arm, site, predicted_at, split, if(split = 'test', '', fold)",
        "count(*) > 1",
        "stay {} is scored twice at one time. Remove the copies, or tell models apart by `arm`.",
    ),
    (
        "arm",
        "not bool_or(split = 'test')",
        "arm '{}' has no row with split = test, so there is nothing to evaluate.",
    ),
)


def read_scores(path: Path, reading: Mapping[str, Setting] = {}) -> dict[str, pl.DataFrame]:
    """The validation and test rows of each site. Without a `site` column, each client is one.

    `reading` holds the settings that say how the file was saved.
    """
    with connect() as connection, as_utf8(path, str(reading.get("encoding", "utf-8"))) as readable:
        table = open_table(connection, readable, _REQUIRED)
        _create_scores(connection, typed_table(table, _KINDS, Spelling.of(reading)))
        _require_one_clock(table)
        _check(connection, path)
        for column in ("person_id", "stay_id", "fold"):
            # Whole numbers keep their order, so a CSV gets the bootstrap draws of its Parquet twin.
            connection.execute(f"""
                create table {column}s as
                select {column}, row_number() over (order by length({column}), {column}) - 1 as rank
                from (select distinct {column} from scores)
            """)
        frame = connection.sql(f"""
            select scores.* replace (
                person_ids.rank as person_id,
                stay_ids.rank as stay_id,
                folds.rank as fold,
                {_LABEL}::tinyint as label
            )
            from scores
            join person_ids using (person_id)
            join stay_ids using (stay_id)
            join folds using (fold)
            where split != 'train'
            order by scores.rowid
        """).pl()
    sites = frame.partition_by("site", as_dict=True)
    return {str(site): sites[site,] for (site,) in sorted(sites)}


def _create_scores(connection: duckdb.DuckDBPyConnection, typed: pa.Table) -> None:
    rows = connection.from_arrow(typed)
    for name, default in _DEFAULTS.items():
        if name not in rows.columns:
            rows = rows.project(f"*, {default} as {name}")
    rows.project("* replace (lower(split) as split)").create("scores")


def _require_one_clock(table: RawTable) -> None:
    types = dict(zip(table.rows.columns, map(str, table.rows.types), strict=True))
    zoned = {name for name in ("predicted_at", "onset_at") if "TIME ZONE" in types.get(name, "")}
    has_onsets = (
        "onset_at" in types and table.rows.filter("onset_at is not null").limit(1).fetchall()
    )
    if len(zoned) == 1 and has_onsets:
        raise InputError(
            f"{table.path}: of predicted_at and onset_at, only {zoned.pop()} has a time zone. "
            "Give both one, or neither."
        )


def _check(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    if not connection.sql("select 1 from scores limit 1").fetchall():
        raise InputError(f"{path} has a header but no rows.")
    for condition, (column, advice) in _FAULTY_ROWS.items():
        [(count, row, value)] = connection.sql(f"""
            select count(*), min(rowid) + 1, arg_min_null({column}, rowid)
            from scores where {condition}
        """).fetchall()
        if count:
            shown = "empty" if value is None else "NaN" if value != value else f"'{value}'"
            others = f" ({count - 1:,} more rows are wrong too)" if count > 1 else ""
            raise InputError(f"{path}: {column} is {shown} in data row {row}{others}. {advice}")
    for columns, condition, message in _FAULTY_GROUPS:
        name = columns.partition(",")[0]
        for (value,) in connection.sql(
            f"select {name} from scores group by {columns} having {condition} order by 1 limit 1"
        ).fetchall():
            raise InputError(f"{path}: {message.format(value)}")
