"""Gather the aggregates that the report gives of a site."""

from collections.abc import Iterable

import polars as pl

from expectations.gate import recorded_results
from expectations.results import Result
from icufed.database import connect
from icufed.site import Site
from modeling.arms import Arm, TrainingPlan
from modeling.reading import read_windows
from modeling.report.facts import AttritionStep, CheckOutcome, SiteFacts, SourceRows, SplitSize
from modeling.selection import Selection

_SPLITS = ["train", "validation", "test"]


def site_facts(site: Site, plan: TrainingPlan) -> SiteFacts:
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
        splits=_split_sizes(site, plan),
        attrition=[AttritionStep(*step) for step in attrition],
        source_rows=[SourceRows(*table) for table in source_rows],
        checks=check_outcomes(recorded_results(site), plan.task),
    )


def _split_sizes(site: Site, plan: TrainingPlan) -> list[SplitSize]:
    """With folds, every patient is in each split in turn."""
    selection = Selection.per_fold(plan, Arm(model="random"))[0]
    split = pl.lit("all folds") if plan.folds else pl.col("split").cast(pl.Enum(_SPLITS))
    sizes = (
        selection.labelled(read_windows(site.features(plan.task)))
        .group_by(split=split)
        .agg(
            patients=pl.col("person_id").n_unique(),
            stays=pl.col("stay_id").n_unique(),
            windows=pl.len(),
            eligible_windows=pl.col("is_eligible").sum(),
            positive_windows=(pl.col("is_eligible") & (pl.col(selection.label) == 1)).sum(),
        )
        .sort("split")
    )
    return [SplitSize(*size) for size in sizes.rows()]


def check_outcomes(results: Iterable[Result], task: str) -> list[CheckOutcome]:
    """Those that bear on this task."""
    return [
        CheckOutcome(result.check.name, result.verdict, result.detail)
        for result in results
        if result.task in (None, task)
    ]
