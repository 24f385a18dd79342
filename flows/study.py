"""The study file: what to build, train and evaluate. docs/studies.md describes its keys."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from dbt_project.settings import tasks_to_build, validated
from flows.yaml_file import load_yaml_model
from icufed.errors import InputError
from icufed.site import Setting
from modeling.arms import Settings, TrainingPlan
from modeling.evaluation.plan import EvaluationPlan

FORMAT_VERSION = 1
_RULE = "sepsis_definition"


class SiteSource(Settings):
    source: str
    input: Path
    settings: dict[str, Setting] = Field(default_factory=dict)
    """Build settings for this site alone, such as its laboratory's delay."""

    @field_validator("input", mode="before")
    @classmethod
    def _allow_numbered_folders(cls, folder: object) -> object:
        return str(folder) if type(folder) is int else folder


class Study(TrainingPlan):
    format_version: int = FORMAT_VERSION
    title: str = "Study report"
    features: str | None = None
    settings: dict[str, Setting] = Field(default_factory=dict)
    """Build settings for every site."""
    allow_mixed_sepsis_definitions: bool = False
    sites: dict[str, SiteSource] = Field(min_length=1)
    evaluation: EvaluationPlan = EvaluationPlan()

    def build_settings(self, site: str) -> dict[str, Setting]:
        """Every setting of a site. Its own override the study's, which override the defaults."""
        shared_rule = {_RULE: self.fallback_rule} if self.fallback_rule else {}
        return validated(self.sites[site].source, self._chosen_settings(site) | shared_rule)

    @property
    def fallback_rule(self) -> str | None:
        """The sepsis rule for all sites, where none is chosen and only some have cultures."""
        is_chosen = any(_RULE in self._chosen_settings(site) for site in self.sites)
        if is_chosen or self.allow_mixed_sepsis_definitions or not self.is_sepsis:
            return None
        defaults = {validated(site.source, {})[_RULE] for site in self.sites.values()}
        return "antibiotics_only" if defaults == {"sepsis3", "antibiotics_only"} else None

    def _chosen_settings(self, site: str) -> dict[str, Setting]:
        features = {} if self.features is None else {"features": self.features}
        return {"seed": self.seed, **features, **self.settings, **self.sites[site].settings}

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
    def _check_sites(self) -> Self:
        _require_distinct_folders(self.arms)
        _require_distinct_folders(self.sites)
        if self.features is not None and "features" in self.settings:
            raise InputError("`features` is given twice, once under `settings`. Keep one.")
        rules = {}
        for name, site in self.sites.items():
            if not re.fullmatch(r"\w[\w .+-]{0,79}(?<![ .])", name):
                raise InputError(
                    f"The site name '{name}' also names a folder. Use at most 80 letters, digits, "
                    "spaces and _ . + -, starting and ending with a letter or digit."
                )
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
        return self


def load_study(path: Path) -> Study:
    """Read and check a study file. Its sites' inputs become absolute paths."""
    study = load_yaml_model(path, Study)
    folder = path.absolute().parent
    sites = {
        name: site.model_copy(update={"input": (folder / site.input.expanduser()).resolve()})
        for name, site in study.sites.items()
    }
    return study.model_copy(update={"sites": sites})


def _require_distinct_folders(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (twin := seen.setdefault(name.casefold(), name)) != name:
            raise InputError(f"'{twin}' and '{name}' are one folder on some systems. Rename one.")
