"""The declarations of rules.yml, typed."""

from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

from expectations.lineage.values import Kind


class Declared(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Root(Declared):
    known_at: str | None = None
    origin: str | None = None
    known_at_own_time: list[str] = []
    moments: list[str] = []
    admissions: list[str] = []
    order: list[list[str]] = []
    only: list[str] | None = None
    otherwise: str = ""


class GivenRows(Declared):
    known_at: dict[str, str]
    only: list[str]
    otherwise: str


class AcrossEvents(Declared):
    source: str | None = None
    model: str
    step: str = ""
    allows: list[str]
    reason: str


class Source(Declared):
    not_events: list[str]
    descriptors: list[str]
    hindsight: str
    across_events: list[AcrossEvents]


class KnownOrder(Declared):
    models: list[str]
    order: list[list[str]]
    reason: str


class Allowance(Declared):
    models: list[str]
    step: str = ""
    columns: list[str] | None = None
    rows: bool = False
    joins_one_row: bool = False
    kind: Kind = "look_ahead"
    known_at: list[str] = []
    also_from: list[str] = []
    reason: str


class Rules(Declared):
    roots: dict[str, Root]
    given_rows: GivenRows
    forbidden: dict[str, str]
    readers_of_staging: list[str]
    harmless_hooks: str
    source: Source
    orders: list[KnownOrder]
    exceptions: list[Allowance]


@cache
def rules() -> Rules:
    file = Path(__file__).with_name("rules.yml")
    return Rules.model_validate(yaml.safe_load(file.read_text(encoding="utf-8")))
