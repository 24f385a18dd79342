"""Follow values from model to model, from the declared roots on."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from sqlglot import exp

from expectations.lineage.parsing import UnverifiableError, model_of, query_of
from expectations.lineage.queries import Tracer
from expectations.lineage.rules import Allowance, Root, rules
from expectations.lineage.values import Fault, Kind, Mark, Relation, Value, faulty, known_at
from expectations.project import Model, Project

_REBUILT_WHOLE = ("table", "view", "ephemeral", "parquet", "external")


@dataclass
class Lineage:
    project: Project
    declared: Callable[[Model], Relation | None]
    """Gives a model that is taken as declared, and not traced."""
    amended: Callable[[str, str, Relation], Relation]
    """Applies what is declared about a model's step."""
    traced: dict[tuple[str, str], Relation] = field(default_factory=dict)

    def of(self, model: Model) -> Relation:
        key = model.schema, model.table
        if key not in self.traced:
            # A model that reads itself meets this.
            self.traced[key] = tainted(model, "unverified", "reads its own earlier rows")
            try:
                self.traced[key] = self.declared(model) or self._trace(model)
            except UnverifiableError as error:
                self.traced[key] = tainted(model, "unverified", str(error))
        return self.traced[key]

    def _trace(self, model: Model) -> Relation:
        require_plain(model, self.project)
        read, amend = partial(self._read, model), partial(self.amended, model.name)
        tracer = Tracer(model.name, read, amend, {})
        return tracer.trace_step(query_of(model))

    def _read(self, reader: Model, table: exp.Table) -> Relation:
        model = model_of(table, self.project)
        relation = self.of(model)
        if model.schema == "staging" and reader.schema not in rules().readers_of_staging:
            fault = Fault("forbidden", reader.name, "", f"reads staging.{model.name}, not OMOP")
            return replace(relation, rows=relation.rows | faulty(fault))
        chains = [one for of in rules().orders if reader.name in of.models for one in of.order]
        return replace(relation, order=relation.order | _pairs(chains, relation.columns))


def require_plain(model: Model, project: Project) -> None:
    """Refuse a model whose table may hold something other than its query's result."""
    if model.materialization not in _REBUILT_WHOLE:
        raise UnverifiableError(f"is materialized as {model.materialization}")
    for name in sorted(project.functions):
        if re.search(rf'\b{re.escape(name)}"?\s*\(', model.sql or "", re.IGNORECASE):
            raise UnverifiableError(f"calls {name}, whose SQL is not in the project")


def downstream_root(model: Model) -> Relation | None:
    """Where the tracing of inputs stops."""
    if model.name in rules().forbidden:
        return tainted(model, "forbidden", rules().forbidden[model.name])
    given = rules().given_rows
    if time := given.known_at.get(model.name):
        order = [["person_id", "stay_id", time]]
        root = Root(
            known_at=time, moments=[time], order=order, only=given.only, otherwise=given.otherwise
        )
        return _root(model, root)
    if declared := rules().roots.get(model.name):
        return _root(model, declared)
    if model.kind == "source":
        return tainted(model, "forbidden", "is a source table, read past staging.events and stays")
    if model.kind == "seed":
        if {"person_id", "stay_id", "source_stay_id"} & set(model.columns):
            raise UnverifiableError("is a seed about patients, with no time at which it was known")
        return Relation(dict.fromkeys(model.columns, Value()))
    return None


def tainted(model: Model, kind: Kind, text: str) -> Relation:
    value = faulty(Fault(kind, model.name, "", text))
    return Relation(dict.fromkeys(model.columns, value), value)


def _root(model: Model, root: Root) -> Relation:
    def timed(column: str) -> Value:
        return known_at(root.origin or f"{model.name}.{column}", column)

    rows = timed(root.known_at) if root.known_at else Value()
    marks: dict[str, Mark] = dict.fromkeys(root.moments, "moment")
    marks |= dict.fromkeys(root.admissions, "admission")
    columns = {}
    for name in model.columns:
        if root.only is not None and name not in root.only:
            columns[name] = faulty(
                Fault("forbidden", model.name, "", f"has {name}, which {root.otherwise}")
            )
        else:
            value = timed(name) if name in root.known_at_own_time else rows
            columns[name] = value | Value(marks=frozenset([marks[name]] if name in marks else []))
    return Relation(columns, rows, _pairs(root.order, columns))


def _pairs(chains: Iterable[list[str]], columns: Iterable[str]) -> frozenset[tuple[str, str]]:
    present = set(columns)
    return frozenset(
        pair for chain in chains for pair in pairwise(name for name in chain if name in present)
    )


def with_exceptions(model: str, step: str, relation: Relation) -> Relation:
    for allowance in rules().exceptions:
        applies = model in allowance.models and step == allowance.step
        if applies and set(allowance.known_at) <= set(relation.columns):
            allowed = partial(_allowed, model, allowance)
            # A column that is not listed gains nothing from what is declared about the rows.
            unlisted = relation.rows if allowance.rows else Value()
            columns = {
                name: allowed(value)
                if allowance.columns is None or name in allowance.columns
                else value | Value(unlisted.faults)
                for name, value in relation.columns.items()
            }
            rows = allowed(relation.rows) if allowance.rows else relation.rows
            spans = relation.spans_the_past and not allowance.joins_one_row
            relation = replace(relation, columns=columns, rows=rows, spans_the_past=spans)
    return relation


def _allowed(model: str, allowance: Allowance, value: Value) -> Value:
    faults = frozenset(
        fault
        for fault in value.faults
        if (fault.kind, fault.model, fault.step) != (allowance.kind, model, allowance.step)
        and fault.model not in allowance.also_from
    )
    if allowance.kind != "look_ahead":
        return replace(value, faults=faults)
    clocks = frozenset(need for need in value.needs if need.origin == rules().roots["clock"].origin)
    origin = f"{model}.{' or '.join(allowance.known_at)}"
    return Value(faults, clocks, value.marks) | known_at(origin, *allowance.known_at)
