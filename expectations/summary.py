"""summary.json: the aggregates that a site may share. See disclosure.py for how they are coarsened.

A figure is None where it would describe too few persons. An episode is a reduction of PEEP for
weaning, and a stay's eligible hours for sepsis.
"""

from typing import Self

from pydantic import BaseModel, ValidationError

from icufed.errors import InputError
from icufed.site import Site

FILE = "summary.json"
FORMAT_VERSION = 1

Count = int | None
Figure = float | None


class Variable(BaseModel):
    name: str
    unit: str
    persons: Count
    missing: Figure = None
    """The share of its cells."""
    mean: Figure = None
    sd: Figure = None
    """Of episodes' means."""
    quartiles: list[float] | None = None
    """Of persons' means. Each is itself a mean of the persons nearest to it."""


class Contrast(BaseModel):
    """A row of the cohort table: mean and SD, or a share, for the negative and positive outcome."""

    name: str
    means: list[float]
    sds: list[float] | None
    p_value: Figure


class TaskSummary(BaseModel):
    inputs: list[str]
    persons: Count
    episodes_by_outcome: list[Count]
    completeness: list[Count]
    """Episodes in equal bins from 0 to 1."""
    missing_by_hour: list[Figure]
    """The share of cells, by hours before the event."""
    variables: list[Variable]
    correlations: list[list[Figure]]
    pair_counts: list[list[Count]]
    cohort: list[Contrast]


class Summary(BaseModel):
    format_version: int = FORMAT_VERSION
    attrition: list[tuple[str, str, Count]]
    """Cohort, step, and what remains."""
    source_tables: list[tuple[str, Count, Count, Count]]
    """Its name, and its values that were mapped, unmapped and rejected."""
    unmapped_items: list[tuple[str, str | None, Count]]
    """Table, item and rows. Items whose names are withheld are counted together, as None."""
    rejections: list[tuple[str | None, str, Count]]
    """Variable, reason and rows."""
    tasks: dict[str, TaskSummary]

    @classmethod
    def read(cls, site: Site) -> Self:
        try:
            summary = cls.model_validate_json((site.folder / FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(
                f"{site.folder} has no readable {FILE}. Run `icufed check`."
            ) from error
        if summary.format_version > FORMAT_VERSION:
            raise InputError(f"{site.folder} was checked by a later icufed. Upgrade to open it.")
        return summary

    @classmethod
    def of_task(cls, site: Site, task: str) -> TaskSummary:
        tasks = cls.read(site).tasks
        if task not in tasks:
            raise InputError(f"{site.folder} has no checked '{task}' features. Build them first.")
        return tasks[task]
