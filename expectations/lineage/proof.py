"""The lineage proof's verdicts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from expectations.lineage.copies import copy_faults
from expectations.lineage.models import Lineage, downstream_root, with_exceptions
from expectations.lineage.rules import rules
from expectations.lineage.values import Fault, Kind, Relation
from expectations.project import Project
from expectations.results import Check, Result, Status, some_of

# The baselines are held to the same standard as the inputs.
PROVED_PREFIXES = ("x_", "rule_")

CHECKS: dict[Kind, Check] = {
    "forbidden": Check(
        "lineage_no_forbidden_source",
        "lineage",
        "error",
        "An input made from a label, an onset, a discharge or a death gives the answer away.",
    ),
    "look_ahead": Check(
        "lineage_no_look_ahead",
        "lineage",
        "error",
        "Every join, window and group on the way to an input must be limited to what was known by "
        "the time of prediction.",
    ),
    "counter": Check(
        "lineage_no_time_counter",
        "lineage",
        "error",
        "The time since admission tells how records were cut, not how the patient is.",
    ),
}
COPIES_CHECK = Check(
    "lineage_row_for_row_copies",
    "lineage",
    "error",
    "Both proofs start from staging.events and staging.stays, so nothing before those may work "
    "across events or describe a stay with hindsight.",
)


def prove_lineage(
    project: Project, source: str, columns: Mapping[str, Sequence[str]]
) -> Iterator[Result]:
    """Judge each task, given the columns that its file has."""
    faults = sorted(copy_faults(project, source))
    status = _status([fault.kind for fault in faults])
    yield Result(COPIES_CHECK, None, status, "; ".join(map(str, faults)))
    lineage = Lineage(project, downstream_root, with_exceptions)
    hooks = {
        Fault("unverified", name, "", "has a hook, which may change any table")
        for name, sql in project.hooks
        if not re.fullmatch(rules().harmless_hooks, sql)
    }
    for task, in_file in columns.items():
        relation = lineage.of(project.named(task))
        names = dict.fromkeys([*in_file, *relation.columns])
        proved = [name for name in names if name.lower().startswith(PROVED_PREFIXES)]
        affected: dict[Fault, list[str]] = defaultdict(list)
        for name in proved:
            for fault in column_faults(task, relation, name.lower()) | hooks:
                affected[fault].append(name)
        for kind, check in CHECKS.items():
            found = sorted(fault for fault in affected if fault.kind == kind)
            found = found or sorted(fault for fault in affected if fault.kind == "unverified")
            lines = [f"{some_of(affected[fault])}: {fault}" for fault in found]
            detail = "; ".join(lines) or f"{len(proved)} columns traced"
            yield Result(check, task, _status([fault.kind for fault in found]), detail)


def column_faults(task: str, relation: Relation, name: str) -> set[Fault]:
    if name not in relation.columns:
        unverified = {fault for fault in relation.rows.faults if fault.kind == "unverified"}
        return unverified or {Fault("forbidden", task, "", "does not make this column")}
    value = relation.columns[name] | relation.rows
    faults = set(value.faults)
    for need in value.needs:
        if "predicted_at" not in need.bounds:
            faults.add(
                Fault("look_ahead", task, "", f"does not limit {need.origin} to predicted_at")
            )
    # What is subtracted from a time may be a time too, where it could not be traced.
    if "moment" in value.marks and not any(fault.kind == "unverified" for fault in faults):
        faults.add(Fault("counter", task, "", "gives a time, and some sources date from admission"))
    return faults


def _status(kinds: Sequence[Kind]) -> Status:
    if not kinds:
        return "passed"
    return "not verified" if set(kinds) == {"unverified"} else "failed"
