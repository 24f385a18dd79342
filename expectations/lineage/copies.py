"""Show that staging.events and staging.stays are row-for-row copies, and so fair to cut."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlglot import exp

from expectations.lineage.models import Lineage, require_plain
from expectations.lineage.parsing import UnverifiableError, excerpt, model_of, query_of
from expectations.lineage.rules import rules
from expectations.lineage.values import Fault, Relation, Value, faulty
from expectations.project import Model, Project

COPIES = ("events", "stays")


def copy_faults(project: Project, source: str) -> set[Fault]:
    search = _Search(project, source)
    for name in COPIES:
        search.holds_events(project.named(name))
    stays = Lineage(project, _source_table, _with_hindsight).of(project.named("stays")).columns
    return search.faults | {
        fault._replace(text=f"{fault.text}, yet stays.{name} descends from it")
        if fault.kind == "forbidden"
        else fault
        for name in rules().source.descriptors
        for fault in stays[name].faults
    }


def _source_table(model: Model) -> Relation | None:
    if model.kind == "model":
        return None
    return _with_hindsight(model.name, "", Relation(dict.fromkeys(model.columns, Value())))


def _with_hindsight(model: str, step: str, relation: Relation) -> Relation:
    columns = {
        name: faulty(Fault("forbidden", model, step, f"has {name}, which is known only later"))
        if _is_hindsight(name)
        else value
        for name, value in relation.columns.items()
    }
    return replace(relation, columns=columns)


@dataclass
class _Search:
    """Finds where one event can affect another."""

    project: Project
    source: str
    faults: set[Fault] = field(default_factory=set)
    searched: dict[tuple[str, str], bool] = field(default_factory=dict)

    def holds_events(self, model: Model) -> bool:
        if model.kind != "model":
            return model.kind == "source" and model.name not in rules().source.not_events
        key = model.schema, model.table
        if key not in self.searched:
            self.searched[key] = True
            try:
                require_plain(model, self.project)
                self.searched[key] = self._query(query_of(model), model.name, "", {})
            except UnverifiableError as error:
                self.faults.add(Fault("unverified", model.name, "", str(error)))
        return self.searched[key]

    def _query(self, node: exp.Expr, model: str, step: str, ctes: dict[str, bool]) -> bool:
        """Whether the node's rows are events."""
        for cte in node.ctes if isinstance(node, exp.Query) else []:
            name = cte.alias.lower()
            ctes = {**ctes, name: self._query(cte.this, model, name, ctes)}
        if isinstance(node, exp.Table) and not isinstance(node.this, exp.GenerateSeries):
            if not node.db and node.name.lower() in ctes:
                return ctes[node.name.lower()]
            return self.holds_events(model_of(node, self.project))
        with_events = [
            part
            for part in node.iter_expressions()
            if not isinstance(part, exp.With) and self._query(part, model, step, ctes)
        ]
        if not with_events or not isinstance(node, exp.Select | exp.SetOperation):
            return bool(with_events)
        self.faults |= {
            Fault("forbidden", model, step, f"uses {column.name}, which is known only later")
            for column in _own(node)
            if isinstance(column, exp.Column) and _is_hindsight(column.name)
            if not _keeps_its_name(column)
        }
        allowed = [
            pattern
            for one in rules().source.across_events
            if (one.model, one.step) == (model, step) and one.source in (None, self.source)
            for pattern in one.allows
        ]
        crossings = list(_across_rows(node))
        for crossing in crossings:
            text = excerpt(crossing.parent if isinstance(crossing.parent, exp.Alias) else crossing)
            if not any(re.fullmatch(pattern, text, re.IGNORECASE) for pattern in allowed):
                self.faults.add(Fault("look_ahead", model, step, f"works across events in {text}"))
        is_row_for_row = len(with_events) == 1 and isinstance(with_events[0], exp.From | exp.Join)
        if not (crossings or is_row_for_row or _is_union_all(node)):
            self.faults.add(Fault("unverified", model, step, "combines events with other events"))
        # What a declared step sums up is no longer an event.
        return not (crossings and allowed)


def _own(query: exp.Query) -> Iterator[exp.Expr]:
    """Its nodes, less those of the queries inside it."""
    return query.walk(prune=lambda node: node is not query and isinstance(node, exp.Query))


def _is_union_all(query: exp.Query) -> bool:
    return isinstance(query, exp.Union) and not query.args.get("distinct")


def _across_rows(query: exp.Query) -> Iterator[exp.Expr]:
    crossing = exp.Window, exp.AggFunc, exp.Distinct, exp.Limit, exp.Offset, exp.Group
    return (
        node
        for node in _own(query)
        if isinstance(node, crossing) and not node.find_ancestor(exp.Window)
    )


def _is_hindsight(name: str) -> bool:
    return re.fullmatch(rules().source.hindsight, name, re.IGNORECASE) is not None


def _keeps_its_name(column: exp.Column) -> bool:
    """Whether it is left out, or only passes into a column whose name still gives it away."""
    node: exp.Expr = column
    while node.parent and not isinstance(node.parent, exp.Query | exp.Star):
        node = node.parent
    return _is_hindsight(node.output_name)
