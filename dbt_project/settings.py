"""Check a build's source, tasks and settings against what dbt_project.yml declares."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import yaml
from pydantic import TypeAdapter, ValidationError

import omop_mappings
from icufed.errors import InputError, unknown_name
from icufed.site import Setting

PROJECT = Path(__file__).parent
TASKS = ("sepsis_vitals", "sepsis_sofa", "weaning")


@cache
def _declared() -> dict[str, Any]:
    project = yaml.safe_load((PROJECT / "dbt_project.yml").read_text(encoding="utf-8"))
    return dict(project["vars"])


def _source(source: str) -> dict[str, Any]:
    if source not in _declared()["sources"]:
        raise unknown_name("source", source, _declared()["sources"])
    return dict(_declared()["sources"][source])


def tasks_to_build(source: str, asked: Sequence[str] = ()) -> list[str]:
    """The tasks asked for, or else every task that the source supports."""
    supported: list[str] = _source(source)["tasks"]
    for task in asked:
        if task not in TASKS:
            raise unknown_name("task", task, TASKS)
        if task not in supported:
            raise InputError(
                f"{source} lacks the data for {task}. It supports {', '.join(supported)}."
            )
    return [task for task in supported if task in asked or not asked]


def validated(source: str, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    """Every setting, typed: the given value, or else its default for this source and definition."""
    declared = _declared()["settings"]
    for name in settings:
        if name not in declared:
            raise unknown_name("setting", name, declared)
    chosen = _source(source).get("defaults", {}) | dict(settings)
    definition = str(chosen.get("sepsis_definition")).strip().lower()
    if "sepsis_sofa" not in tasks_to_build(source) and definition != "supplied":
        raise InputError(
            f"{source} has no drugs, cultures or SOFA inputs, so sepsis_definition={definition} "
            "cannot be derived from it. Leave the setting out to use its supplied label."
        )
    return {
        name: _typed(name, chosen.get(name, rule.get(definition, rule["default"])), rule)
        for name, rule in declared.items()
    }


def _typed(name: str, value: Setting, rule: Mapping[str, Any]) -> Setting:
    if name == "weaning_variables":
        return _variable_list(str(value))
    if name == "time_zone":
        if value != rule["default"] and value not in available_timezones():
            raise unknown_name("time zone", str(value), sorted(available_timezones()))
        return value
    if "choices" in rule:
        choice = str(value).strip().lower()
        if choice not in rule["choices"]:
            raise unknown_name(name, choice, rule["choices"])
        return choice
    try:
        typed: float = TypeAdapter(type(rule["default"])).validate_python(value)
    except ValidationError as error:
        raise InputError(f"Setting {name}={value}: {error.errors()[0]['msg']}.") from error
    if "range" in rule and not rule["range"][0] <= typed <= rule["range"][1]:
        raise InputError(
            f"Setting {name}={value} must be from {' to '.join(map(str, rule['range']))}."
        )
    return typed


def _variable_list(text: str) -> str:
    names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    measured = omop_mappings.variables("vital", "laboratory", "ventilator", "score", "body")
    for name in names or [""]:
        if name not in measured:
            raise unknown_name("weaning variable", name, measured)
    return " ".join(names)
