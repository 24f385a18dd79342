"""Follow values through one model: its CTEs, joins, filters, groups and unions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

from sqlglot import exp

from expectations.lineage.expressions import evaluate, evaluate_all
from expectations.lineage.parsing import UnverifiableError, excerpt
from expectations.lineage.scope import LABEL_CLOCK, Scope, Term, require_only
from expectations.lineage.values import Bound, Order, Relation, Value, known_at, merged

_CLAUSES = ("with_", "expressions", "from_", "joins", "where", "group", "having", "qualify")
_CLAUSES_AFTER = ("windows", "distinct", "order", "limit", "offset")


@dataclass(frozen=True)
class Tracer:
    model: str
    read: Callable[[exp.Table], Relation]
    """Gives another model."""
    amend: Callable[[str, Relation], Relation]
    """Applies what is declared about a step."""
    ctes: Mapping[str, Relation]
    step: str = ""

    def trace_step(self, query: exp.Expr) -> Relation:
        return self.amend(self.step, self.trace(query, None))

    def trace(self, query: exp.Expr, parent: Scope | None) -> Relation:
        tracer = self
        for cte in query.ctes if isinstance(query, exp.Query) else []:
            name = cte.alias.lower()
            relation = _aliased(replace(tracer, step=name).trace_step(cte.this), cte)
            tracer = replace(tracer, ctes={**tracer.ctes, name: relation})
        match query:
            case exp.Subquery():
                require_only(query, "this", "alias", "with_")
                return tracer.trace(query.this, parent)
            case exp.Union():
                require_only(query, "this", "expression", "distinct", "by_name", "with_", "order")
                parts = tracer.trace(query.left, parent), tracer.trace(query.right, parent)
                return _union(*parts, by_name=bool(query.args.get("by_name")))
            case exp.Select():
                return tracer._select(query, parent)
        raise UnverifiableError(f"uses {excerpt(query)}")

    def _select(self, select: exp.Select, parent: Scope | None) -> Relation:
        require_only(select, *_CLAUSES, *_CLAUSES_AFTER)
        order = parent.order.copy() if parent else Order()
        scope = Scope(self.model, self.step, self.trace, parent, order)
        scope.windows = {one.name.lower(): one for one in select.args.get("windows") or []}
        if first := select.args.get("from_"):
            scope.rows = scope.add_table(*self._table(first.this, scope))
        for join in select.args.get("joins") or []:
            _join(join, *self._table(join.this, scope), scope)
        if where := select.args.get("where"):
            _filter(where.this, select, scope)
        outputs = _outputs(select, scope)
        _regroup(select, outputs, scope)
        is_grouped = select.args.get("group") or any(
            not function.find_ancestor(exp.Window) for function in _aggregates(select)
        )
        relation = _relation(outputs, scope, "groups rows" if is_grouped else "passes rows on")
        is_reduced = is_grouped or select.args.get("qualify") or select.args.get("distinct")
        return replace(relation, spans_the_past=scope.spans_the_past and not is_reduced)

    def _table(self, node: exp.Expr, scope: Scope) -> tuple[str, Relation]:
        match node:
            case exp.Table(this=exp.Identifier()):
                require_only(node, "this", "db", "catalog", "alias")
                is_cte = not node.db and node.name.lower() in self.ctes
                relation = self.ctes[node.name.lower()] if is_cte else self.read(node)
            case exp.Subquery():
                relation = self.trace(node, scope)
            case exp.Lateral(this=exp.Subquery()):
                relation = self.trace(node.this, scope)
            case exp.Values() | exp.Unnest() | exp.Table(this=exp.GenerateSeries()):
                value = evaluate_all(node.iter_expressions(), scope)
                names = [name.lower() for name in node.alias_column_names]
                relation = Relation(dict.fromkeys(names, value), value.unmarked())
            case _:
                raise UnverifiableError(f"reads {excerpt(node)}")
        return node.alias_or_name.lower() or f"#{len(scope.tables)}", _aliased(relation, node)


def _aggregates(select: exp.Select) -> Iterator[exp.AggFunc]:
    return (function for output in select.expressions for function in output.find_all(exp.AggFunc))


def _filter(condition: exp.Expr, select: exp.Select, scope: Scope) -> None:
    try:
        value = evaluate(condition, scope)
    except UnverifiableError:  # DuckDB lets a filter use the names that the select list gives.
        _outputs(select, scope)
        value = evaluate(condition, scope)
    scope.assume(condition)
    scope.rows |= value.unmarked()


def _join(join: exp.Join, alias: str, relation: Relation, scope: Scope) -> None:
    if join.side in ("RIGHT", "FULL") or join.method not in ("", "ASOF"):
        raise UnverifiableError(f"has a {(join.method or join.side).lower()} join")
    left = {term.bound for table in scope.tables.values() for term in table.values()}
    shared = [scope.resolve(name.name) for name in join.args.get("using") or []]
    matches = scope.add_table(alias, relation)
    joined = scope.tables[alias]
    keeps_unmatched = join.side == "LEFT" or join.kind == "ANTI"
    # What an outer join's condition says holds only for the rows that it matches.
    matched = replace(scope, order=scope.order.copy()) if keeps_unmatched else scope
    if join.method == "ASOF" or join.kind in ("SEMI", "ANTI"):  # at most one row matches
        matched = replace(matched, limits=set())
    if condition := join.args.get("on"):
        matches |= evaluate(condition, scope).unmarked()
        matched.assume(condition)
    for term, name in zip(shared, join.args.get("using") or [], strict=True):
        other = scope.resolve(name.name, alias)
        matches |= (term.value | other.value).unmarked()
        matched.equate(term.bound, other.bound)
        if join.method == "ASOF":
            raise UnverifiableError("has an asof join with using")
    if keeps_unmatched or join.method == "ASOF" or join.kind == "SEMI":
        # Which row matches, or that none does, must be known by a time on the left.
        bounded = cache(lambda value: matched.bounded(value | matches, left, f"joins {alias}"))
        for name, term in joined.items():
            joined[name] = Term(term.bound, bounded(term.value))
            for later in matched.order.not_before([term.bound]) & left:
                scope.order.add(term.bound, later)
        matches = bounded(Value())
    if join.kind in ("SEMI", "ANTI"):
        del scope.tables[alias]
    if join.side != "LEFT" or join.kind in ("SEMI", "ANTI"):
        scope.rows |= matches


def _outputs(select: exp.Select, scope: Scope) -> dict[str, Term]:
    outputs: dict[str, Term] = {}
    for node in select.expressions:
        if isinstance(node, exp.Star | exp.Column) and node.is_star:
            named = list(_star(node, select, scope))
        else:
            name = node.output_name.lower() if isinstance(node, exp.Alias | exp.Column) else ""
            named = [(name or f"#{len(outputs)}", _term(node.unalias(), scope))]
        for name, term in named:
            outputs[f"{name}_1" if name in outputs else name] = scope.aliases[name] = term
    return outputs


def _term(node: exp.Expr, scope: Scope) -> Term:
    if node.find(exp.Columns):
        raise UnverifiableError(f"uses {excerpt(node)}")
    try:
        term = Term(scope.bound(node), evaluate(node, scope))
    except UnverifiableError as error:
        term = Term(node, scope.fault("unverified", str(error)))
    if node.find(exp.Explode):
        scope.rows |= term.value.unmarked()
    return term


def _star(node: exp.Expr, select: exp.Select, scope: Scope) -> Iterator[tuple[str, Term]]:
    star, table = (node.this, node.table.lower()) if isinstance(node, exp.Column) else (node, "")
    require_only(star, "except_", "replace")
    if table and table not in scope.tables:
        raise UnverifiableError(f"uses {excerpt(node)}")
    left_out = {(one.table.lower(), one.name.lower()) for one in star.args.get("except_") or []}
    for join in [] if table else select.args.get("joins") or []:
        alias = join.this.alias_or_name.lower()
        left_out |= {(alias, name.name.lower()) for name in join.args.get("using") or []}
    replaced = {one.alias.lower(): one.this for one in star.args.get("replace") or []}
    for alias in [table] if table else scope.tables:
        for name, term in scope.tables[alias].items():
            if not left_out & {("", name), (alias, name)}:
                yield name, _term(replaced[name], scope) if name in replaced else term


def _regroup(select: exp.Select, outputs: dict[str, Term], scope: Scope) -> None:
    """Add what grouping, ranking and limiting take to what it takes to know the rows."""

    def key(node: exp.Expr) -> Term:
        if isinstance(node, exp.Literal) and node.is_int:
            return list(outputs.values())[int(node.name) - 1]
        return Term(scope.bound(node), evaluate(node, scope))

    if group := select.args.get("group"):
        if group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            raise UnverifiableError("has grouping sets")
        scope.rows |= merged(key(node).value for node in group.expressions).unmarked()
    for clause in filter(None, map(select.args.get, ("having", "qualify"))):
        scope.rows |= evaluate(clause.this, scope).unmarked()
    distinct_on = (distinct := select.args.get("distinct")) and distinct.args.get("on")
    is_limited = select.args.get("limit") or select.args.get("offset")
    if distinct_on or is_limited:
        ordering = (
            [one.this for one in order.expressions] if (order := select.args.get("order")) else []
        )
        keys = list(map(key, distinct_on.expressions)) if distinct_on and not is_limited else []
        terms = [*keys, *map(key, ordering)]
        # A name in ORDER BY may mean an output, and ORDER BY ALL means each.
        terms += [term for name, term in outputs.items() if {name, "all"} & _names(ordering)]
        choice = (merged(term.value for term in terms) | scope.rows).unmarked()
        scope.rows = scope.bounded(choice, {term.bound for term in keys}, "picks among rows")


def _names(nodes: list[exp.Expr]) -> set[str]:
    return {node.name.lower() for node in nodes}


def _relation(outputs: dict[str, Term], scope: Scope, action: str) -> Relation:
    """An aggregate has no place in `order`, so a need can pass only to a key of its group."""
    names: dict[Bound, list[str]] = defaultdict(list)
    for name, term in outputs.items():
        names[term.bound].append(name)
    for need in scope.rows.needs:
        later = scope.order.not_before(need.bounds)
        if LABEL_CLOCK in later and (clocks := [n for one in later for n in names.get(one, [])]):
            # These rows are for labels: all that matters is that a filter takes them out.
            only = known_at(need.origin, *clocks)
            others = [name for name in outputs if name not in clocks]
            return Relation(dict.fromkeys(outputs, only), only, frozenset(permutations(others, 2)))
    passed = cache(lambda value: scope.bounded(value, names, action).renamed(names))
    order = frozenset(
        (name, other)
        for name, term in outputs.items()
        for later in scope.order.not_before([term.bound])
        for other in names.get(later, [])
        if other != name
    )
    columns = {name: passed(term.value) for name, term in outputs.items()}
    return Relation(columns, passed(scope.rows), order)


def _union(left: Relation, right: Relation, *, by_name: bool) -> Relation:
    if not by_name:
        right = _renamed(right, list(left.columns))
    columns = {
        name: left.columns.get(name, Value()) | right.columns.get(name, Value())
        for name in {**left.columns, **right.columns}
    }
    return Relation(columns, left.rows | right.rows, left.order & right.order)


def _aliased(relation: Relation, node: exp.Expr) -> Relation:
    names = [name.lower() for name in node.alias_column_names]
    return _renamed(relation, names + list(relation.columns)[len(names) :]) if names else relation


def _renamed(relation: Relation, names: list[str]) -> Relation:
    if len(names) != len(relation.columns):
        raise UnverifiableError("has columns that cannot be matched by position")
    new = dict(zip(relation.columns, names, strict=True))
    bounds: dict[Bound, list[str]] = {old: [name] for old, name in new.items()}
    return Relation(
        {new[name]: value.renamed(bounds) for name, value in relation.columns.items()},
        relation.rows.renamed(bounds),
        frozenset((new[earlier], new[later]) for earlier, later in relation.order),
        relation.spans_the_past,
    )
