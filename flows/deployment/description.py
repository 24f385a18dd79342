"""What a site tells a hub of itself."""

from dataclasses import replace
from typing import Any

from expectations.disclosure import rounded_count
from expectations.summary import Summary
from flows.deployment.records import Description
from flows.site_facts import site_facts
from icufed.site import Site
from modeling.arms import TrainingPlan
from modeling.report.facts import AttritionStep, SourceRows, SplitSize
from modeling.saved import TrainingSite


def describe(name: str, site: Site, plan: TrainingPlan) -> Description:
    summary, facts = Summary.read(site), site_facts(site, plan)
    return Description(
        name,
        TrainingSite.model_validate(site, from_attributes=True),
        summary.model_copy(update={"tasks": {plan.task: summary.tasks[plan.task]}}),
        replace(
            facts,
            splits=[shared_size(row) for row in facts.splits],
            attrition=[_rounded(row) for row in facts.attrition],
            source_rows=[_rounded(row) for row in facts.source_rows],
        ),
    )


def shared_size(size: SplitSize) -> SplitSize:
    """The windows of a few patients would tell of them, however many the windows are."""
    rounded = _rounded(size)
    if rounded.patients is None:
        return SplitSize(size.split, None, None, None, None, None)
    return rounded


def _rounded[Row: (SplitSize, AttritionStep, SourceRows)](row: Row) -> Row:
    cells: list[Any] = [rounded_count(one) if one and type(one) is int else one for one in row]
    return type(row)(*cells)
