"""Show that staging.events and staging.stays are row-for-row copies, and so fair to cut."""

import re
from dataclasses import dataclass, field

from sqlglot import exp

from expectations.lineage.models import Lineage, require_plain
from expectations.lineage.parsing import UnverifiableError, excerpt, model_of, query_of
from expectations.lineage.rules import rules
from expectations.lineage.values import Fault, Kind, Relation, Value, faulty
from expectations.project import Model, Project

COPIES = ("events", "stays")


def copy_faults(project: Project, source: str) -> set[Fault]:
    search = _Search(project, source)
    for name in COPIES:
        search.holds_events(project.named(name))
    stays = Lineage(project, _source_table).of(project.named("stays")).columns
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
    columns = {
        name: faulty(Fault("forbidden", model.name, "", f"has {name}, which is known only later"))
        if re.fullmatch(rules().source.hindsight, name)
        else Value()
        for name in model.columns
    }
    return Relation(columns)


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
                require_plain(model)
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
        is_declared = any(
            (one.model, one.step) == (model, step) and one.source in (None, self.source)
            for one in rules().source.across_events
        )
        found = _across_rows(node, with_events)
        if found and not is_declared:
            self.faults.add(Fault(found[0], model, step, found[1]))
        # What a declared step sums up is no longer an event.
        return not (found and is_declared)


def _across_rows(query: exp.Query, with_events: list[exp.Expr]) -> tuple[Kind, str] | None:
    if isinstance(query, exp.Union) and not query.args.get("distinct"):
        return None
    own = query.walk(prune=lambda node: node is not query and isinstance(node, exp.Query))
    crossing = exp.Window, exp.AggFunc, exp.Group, exp.Distinct, exp.Limit, exp.Offset
    if found := next((node for node in own if isinstance(node, crossing)), None):
        return "look_ahead", f"works across events in {excerpt(found)}"
    if len(with_events) > 1 or not isinstance(with_events[0], exp.From | exp.Join):
        return "unverified", "combines events with other events"
    return None
