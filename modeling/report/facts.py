"""What the report says of a study besides its results. Plain data, all of it aggregate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icufed.pages import Section
from icufed.site import Setting
from modeling.arms import TrainingPlan
from modeling.summary import TrainingSummary

Count = int | None
"""None where a site withheld it."""


class SplitSize(NamedTuple):
    split: str
    patients: Count
    stays: Count
    windows: Count
    eligible_windows: Count
    positive_windows: Count


class AttritionStep(NamedTuple):
    cohort: str
    step: str
    remaining: Count


class SourceRows(NamedTuple):
    source_table: str
    file_rows: Count
    values_read: Count
    mapped: Count
    unmapped: Count
    rejected: Count


class CheckOutcome(NamedTuple):
    name: str
    status: str
    detail: str = ""


@dataclass(frozen=True)
class SiteFacts:
    source: str
    is_synthetic: bool
    fingerprint: str
    settings: Mapping[str, Setting]
    splits: Sequence[SplitSize]
    attrition: Sequence[AttritionStep]
    source_rows: Sequence[SourceRows]
    checks: Sequence[CheckOutcome]


@dataclass(frozen=True)
class StudyFacts:
    plan: TrainingPlan
    training: TrainingSummary
    sites: Mapping[str, SiteFacts]
    versions: Mapping[str, str]
    checks_across_sites: Sequence[CheckOutcome] = ()
    data_sections: Sequence[Section] = ()
    """The sites' data side by side, as the checks describe it."""
    absent_sites: Sequence[str] = ()
    """Those of the study file that stayed away, and that it was run without."""

    @property
    def synthetic_sites(self) -> list[str]:
        return [name for name, site in self.sites.items() if site.is_synthetic]
