"""Whether sites can be trained on together, judged from what each may share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations

from expectations.results import Check, Result, Severity, refuse, some_of
from expectations.summary import Summary, TaskSummary
from icufed.setting_roles import Role, role_of
from icufed.site import Site

FEWEST_PERSONS = 20
# One site's lower quartile over another's upper one, and one median over another.
MISTAKEN_GAP, SUSPECT_RATIO = 3.0, 1.5


def _check(name: str, severity: Severity, reason: str) -> Check:
    return Check(name, "across sites", severity, reason)


COLUMNS = _check("same_inputs", "error", "One model needs the same inputs, in the same order.")
SETTINGS = _check(
    "same_definitions", "error", "An input or a label must mean one thing at all sites."
)
RULE = _check(
    "same_sepsis_rule",
    "error",
    "Different rules label different illnesses. Give all sites one rule, or allow the mix.",
)
VERSION = _check("same_icufed_version", "error", "Another release may define things differently.")
LIBRARIES = _check("same_library_versions", "warning", "Results may differ in their last digits.")
UNITS = _check(
    "same_units",
    "error",
    f"Where the middle halves of two sites' patients lie {MISTAKEN_GAP:g} times apart, one site's "
    "unit is wrong. Correct its factor in omop_mappings.",
)
DISTRIBUTIONS = _check(
    "similar_distributions",
    "warning",
    f"Medians {SUSPECT_RATIO:g} times apart, with middle halves that do not overlap, suggest a "
    "wrong unit or item.",
)


@dataclass(frozen=True)
class _Shift:
    text: str
    gap: float
    ratio: float


def compare_sites(
    sites: Mapping[str, Site], task: str, *, allow_mixed_definitions: bool = False
) -> list[Result]:
    """Raise CheckError on an error. Of each site, only site.json and summary.json are read."""
    if len(sites) < 2:
        return []
    summaries = {name: Summary.of_task(site, task) for name, site in sites.items()}
    settings = {name: site.settings for name, site in sites.items()}
    versions = {name: site.versions for name, site in sites.items()}
    differing = [(role_of(key, task), text) for key, text in _differences(settings).items()]
    rule = [text for role, text in differing if role is Role.SEPSIS_RULE]
    libraries = _differences(versions)
    release = [libraries.pop("icufed")] if "icufed" in libraries else []
    shifts = list(_shifts(summaries))
    found = {
        COLUMNS: list(_other_inputs(summaries)),
        SETTINGS: [text for role, text in differing if role in (Role.ROWS, Role.DEFINITION)],
        replace(RULE, severity="warning") if allow_mixed_definitions else RULE: rule,
        VERSION: release,
        LIBRARIES: list(libraries.values()),
        UNITS: [one.text for one in shifts if one.gap >= MISTAKEN_GAP],
        DISTRIBUTIONS: [
            one.text for one in shifts if 1 < one.gap < MISTAKEN_GAP and one.ratio >= SUSPECT_RATIO
        ],
    }
    results = [
        Result(check, task, "nothing to check")
        if check in (UNITS, DISTRIBUTIONS) and not shifts
        else Result(check, task, "failed" if lines else "passed", "; ".join(lines))
        for check, lines in found.items()
    ]
    refuse("The sites cannot be used together:", (one for one in results if one.stops_build))
    return results


def _differences(by_site: Mapping[str, Mapping[str, object]]) -> dict[str, str]:
    keys = dict.fromkeys(key for values in by_site.values() for key in values)
    return {
        key: f"{key} is "
        + ", ".join(f"{values.get(key)} at {site}" for site, values in by_site.items())
        for key in keys
        if len({values.get(key) for values in by_site.values()}) > 1
    }


def _other_inputs(summaries: Mapping[str, TaskSummary]) -> Iterator[str]:
    (first, expected), *others = [(name, one.inputs) for name, one in summaries.items()]
    for name, inputs in others:
        if unshared := sorted(set(inputs) ^ set(expected)):
            yield f"only one of {first} and {name} has {some_of(unshared)}"
        elif inputs != expected:
            yield f"{first} and {name} order their inputs differently"


def _shifts(summaries: Mapping[str, TaskSummary]) -> Iterator[_Shift]:
    """For each variable and pair of sites, how far the first lies above the second."""
    quartiles = {
        site: {
            variable.name: variable.quartiles
            for variable in summary.variables
            # A ratio says nothing of values around zero, such as a base excess.
            if variable.quartiles and variable.quartiles[0] > 0
            if (variable.persons or 0) >= FEWEST_PERSONS
            # A score has no unit to mistake, and sites score intubated patients differently.
            if variable.unit not in ("", "[score]")
        }
        for site, summary in summaries.items()
    }
    for (one, higher), (other, lower) in permutations(quartiles.items(), 2):
        for name in sorted(higher.keys() & lower.keys()):
            high, low = higher[name], lower[name]
            text = f"{name} has a median of {high[1]:g} at {one} and {low[1]:g} at {other}"
            yield _Shift(text, high[0] / low[2], high[1] / low[1])
