"""Gather the aggregates that the report gives of a site."""

from collections.abc import Iterable

import polars as pl

from expectations.gate import recorded_results
from expectations.results import Result
from icufed.database import connect
from icufed.site import Site
from modeling.arms import TrainingPlan
from modeling.report.facts import AttritionStep, CheckOutcome, SiteFacts, SourceRows, SplitSize
from modeling.selection import label_column

_SPLITS = ["train", "validation", "test"]


def site_facts(site: Site, plan: TrainingPlan) -> SiteFacts:
    task, label = plan.task, label_column(plan.horizon_hours if plan.is_sepsis else None)
    with connect(site.warehouse) as warehouse:
        attrition = warehouse.sql(
            "select cohort, step, remaining from quality.attrition order by step_number"
        ).fetchall()
        source_rows = warehouse.sql(
            f"select {', '.join(SourceRows._fields)} from quality.row_counts order by source_table"
        ).fetchall()
    return SiteFacts(
        source=site.source,
        is_synthetic=site.is_synthetic,
        fingerprint=site.fingerprint,
        settings=site.settings,
        splits=_split_sizes(site, task, label),
        attrition=[AttritionStep(*step) for step in attrition],
        source_rows=[SourceRows(*table) for table in source_rows],
        checks=check_outcomes(recorded_results(site), task),
    )


def _split_sizes(site: Site, task: str, label: str) -> list[SplitSize]:
    sizes = (
        pl.scan_parquet(site.features(task), glob=False)
        .group_by(pl.col("split").cast(pl.String).cast(pl.Enum(_SPLITS)))
        .agg(
            patients=pl.col("person_id").n_unique(),
            stays=pl.col("stay_id").n_unique(),
            windows=pl.len(),
            eligible_windows=pl.col("is_eligible").sum(),
            positive_windows=(pl.col("is_eligible") & (pl.col(label) == 1)).sum(),
        )
        .sort("split")
        .collect()
    )
    return [SplitSize(*size) for size in sizes.rows()]


def check_outcomes(results: Iterable[Result], task: str) -> list[CheckOutcome]:
    """Those that bear on this task."""
    return [
        CheckOutcome(result.check.name, result.verdict, result.detail)
        for result in results
        if result.task in (None, task)
    ]
