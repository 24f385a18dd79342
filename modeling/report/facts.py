"""What the report says of a study besides its results. Plain data, all of it aggregate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icufed.pages import Section
from icufed.site import Setting
from modeling.arms import TrainingPlan
from modeling.summary import TrainingSummary


class SplitSize(NamedTuple):
    split: str
    patients: int
    stays: int
    windows: int
    eligible_windows: int
    positive_windows: int


class AttritionStep(NamedTuple):
    cohort: str
    step: str
    remaining: int


class SourceRows(NamedTuple):
    source_table: str
    file_rows: int
    values_read: int
    mapped: int
    unmapped: int
    rejected: int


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

    @property
    def synthetic_sites(self) -> list[str]:
        return [name for name, site in self.sites.items() if site.is_synthetic]
