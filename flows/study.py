"""The study file: what to build, train and evaluate. docs/studies.md describes its keys."""

import re
from collections.abc import Iterable, Mapping
from os.path import expanduser
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from dbt_project.settings import tasks_to_build, validated
from flows.yaml_file import load_yaml_model
from icufed.errors import InputError
from icufed.site import NAME_PATTERN, Setting
from modeling.arms import Settings, TrainingPlan
from modeling.evaluation.plan import EvaluationPlan

FORMAT_VERSION = 1
_RULE = "sepsis_definition"


class SiteEntry(Settings):
    """A hub needs only a site's name. It accepts the rest, so that one file serves both uses."""

    source: str | None = None
    input: Path | None = None
    settings: dict[str, Setting] = Field(default_factory=dict)
    """Build settings for this site alone, such as its laboratory's delay."""


class SiteSource(SiteEntry):
    source: str
    input: Path


class FederationPlan(Settings):
    wait_seconds: float = Field(default=600, ge=5)
    """How long a hub waits for a node that it does not hear from."""
    min_sites: int | None = Field(default=None, ge=1)
    """Go on without sites that stay away, while this many are left. By default all are needed."""


class StudyPlan(TrainingPlan):
    """A study whose sites are built elsewhere, as a hub's are."""

    format_version: int = FORMAT_VERSION
    title: str = "Study report"
    features: str | None = None
    settings: dict[str, Setting] = Field(default_factory=dict)
    """Build settings for every site."""
    allow_mixed_sepsis_definitions: bool = False
    sites: Mapping[str, SiteEntry] = Field(min_length=1)
    evaluation: EvaluationPlan = EvaluationPlan()
    federation: FederationPlan = FederationPlan()

    def chosen_settings(self, site: str) -> dict[str, Setting]:
        features = {} if self.features is None else {"features": self.features}
        return {**features, **self.settings, **self.sites[site].settings}

    @field_validator("sites", mode="before")
    @classmethod
    def _allow_bare_names(cls, sites: object) -> object:
        if isinstance(sites, list) and all(isinstance(name, str | int) for name in sites):
            return {str(name): {} for name in sites}
        return sites

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, content: object) -> object:
        keys = content if isinstance(content, dict) else {}
        version = keys.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError("It was written for a later icufed. Upgrade to run it.")
        for name in validated("csv", {}):
            if name in keys and name not in cls.model_fields:
                raise InputError(f"'{name}' is a build setting. Move it under `settings`.")
        return content

    @model_validator(mode="after")
    def _check_site_names(self) -> Self:
        _require_distinct_folders(self.arms)
        _require_distinct_folders(self.sites)
        if self.features is not None and "features" in self.settings:
            raise InputError("`features` is given twice, once under `settings`. Keep one.")
        for name in self.sites:
            if not re.fullmatch(NAME_PATTERN, name):
                raise InputError(
                    f"The site name '{name}' also names a folder. Use at most 80 letters, digits, "
                    "spaces and _ . + -, starting and ending with a letter or digit."
                )
        if (self.federation.min_sites or 0) > len(self.sites):
            raise InputError("federation.min_sites is more than the number of sites.")
        return self


class Study(StudyPlan):
    sites: dict[str, SiteSource] = Field(min_length=1)

    def build_settings(self, site: str) -> dict[str, Setting]:
        """Every setting of a site. Its own override the study's, which override the defaults."""
        shared_rule = {_RULE: self.fallback_rule} if self.fallback_rule else {}
        chosen = {"seed": self.seed, **self.chosen_settings(site), **shared_rule}
        return validated(self.sites[site].source, chosen)

    @property
    def fallback_rule(self) -> str | None:
        """The sepsis rule for all sites, where none is chosen and only some have cultures."""
        is_chosen = any(_RULE in self.chosen_settings(site) for site in self.sites)
        if is_chosen or self.allow_mixed_sepsis_definitions or not self.is_sepsis:
            return None
        defaults = {validated(site.source, {})[_RULE] for site in self.sites.values()}
        return "antibiotics_only" if defaults == {"sepsis3", "antibiotics_only"} else None

    @model_validator(mode="after")
    def _check_sites(self) -> Self:
        rules = {}
        for name, site in self.sites.items():
            try:
                tasks_to_build(site.source, [self.task])
                rules[name] = self.build_settings(name)[_RULE]
            except InputError as error:
                raise InputError(f"Site {name}: {error}") from error
        is_mixed = self.is_sepsis and len(set(rules.values())) > 1
        if is_mixed and not self.allow_mixed_sepsis_definitions:
            listed = ", ".join(f"{rule} at {name}" for name, rule in rules.items())
            raise InputError(
                f"The sites define sepsis differently ({listed}). Choose one {_RULE} under "
                "`settings`, or set `allow_mixed_sepsis_definitions: true`."
            )
        if self.evaluation.challenge_utility and set(rules.values()) != {"supplied"}:
            raise InputError("challenge_utility needs PhysioNet 2019's label at every site.")
        if self.label == "challenge" and set(rules.values()) != {"supplied"}:
            raise InputError("`label: challenge` needs PhysioNet 2019's label at every site.")
        return self


def load_study(path: Path) -> Study:
    """Read and check a study file. Its sites' inputs become absolute paths."""
    study = load_yaml_model(path, Study)
    folder = path.absolute().parent
    # Path.expanduser raises an error where this leaves the name as it is.
    inputs = {name: folder / expanduser(site.input) for name, site in study.sites.items()}  # noqa: PTH111
    sites = {
        name: site.model_copy(update={"input": inputs[name].resolve()})
        for name, site in study.sites.items()
    }
    return study.model_copy(update={"sites": sites})


def _require_distinct_folders(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (twin := seen.setdefault(name.casefold(), name)) != name:
            raise InputError(f"'{twin}' and '{name}' are one folder on some systems. Rename one.")
