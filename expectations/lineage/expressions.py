"""What an expression inherits from its parts, and the faults that it adds."""

import math
from collections.abc import Iterable

from sqlglot import exp

from expectations.lineage.parsing import UnverifiableError, excerpt
from expectations.lineage.scope import Scope, has_id
from expectations.lineage.values import Mark, Value, merged

_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ)
_RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank)
# These see the whole partition, whatever the frame.
_FRAMELESS = (exp.Ntile, exp.PercentRank, exp.CumeDist)
# A count over more than this tells the time of most stays. A row is taken to be an hour.
LONGEST_COUNT_HOURS = 72
_HOURS_PER_UNIT = {"": 1, "second": 1 / 3600, "minute": 1 / 60, "hour": 1, "day": 24}


def evaluate(node: exp.Expr, scope: Scope) -> Value:
    value = _inherited(node, scope)
    is_grouped = isinstance(node, exp.AggFunc) and not node.find_ancestor(exp.Window)
    if is_grouped and scope.spans_the_past:
        return value | _since_the_start(node, value.marks, scope)
    return value


def _inherited(node: exp.Expr, scope: Scope) -> Value:
    match node:
        case exp.Column() if not node.is_star:
            return scope.resolve(node.name, node.table).value
        case exp.Dot(this=exp.Identifier() as receiver):  # column.function()
            return scope.resolve(receiver.name).value | evaluate(node.expression, scope)
        case exp.Count(this=exp.Star()):
            return Value()
        case exp.Star() | exp.Columns() | exp.PositionalColumn() | exp.Column():
            raise UnverifiableError(f"uses {excerpt(node)} inside an expression")
        case exp.Query():
            relation = scope.trace(node, scope)
            value = merged(relation.columns.values()) | relation.rows
            visible = {term.bound for table in scope.tables.values() for term in table.values()}
            return scope.bounded(value, visible, "has a subquery")
        case exp.Window():
            return _window(node, scope)
        case exp.Sub() | exp.DateDiff():
            return _difference(node, node.this, node.expression, scope)
        case _ if isinstance(node, _COMPARISONS):
            return _difference(node, node.this, node.expression, scope)
        case exp.Between():
            ends = node.args["low"], node.args["high"]
            return merged(_difference(node, node.this, end, scope) for end in ends)
        case exp.ArgMax() | exp.ArgMin():
            return evaluate(node.this, scope) | _parts(node, scope).unmarked()
        case exp.Is() | exp.Count():
            return _parts(node, scope).unmarked()
        case exp.Order() if node.this:  # inside an aggregate
            return evaluate(node.this, scope) | _parts(node, scope).unmarked()
    return _parts(node, scope)


def evaluate_all(nodes: Iterable[exp.Expr], scope: Scope) -> Value:
    return merged(evaluate(node, scope) for node in nodes)


def _parts(node: exp.Expr, scope: Scope) -> Value:
    return evaluate_all(node.iter_expressions(), scope)


def _difference(node: exp.Expr, left: exp.Expr, right: exp.Expr, scope: Scope) -> Value:
    """Between two times it is no time, but may be the time since admission."""
    one, other = evaluate(left, scope), evaluate(right, scope)
    if not (one.marks and other.marks):
        return one | other
    value = (one | other).unmarked()
    # That a moment lies after admission says nothing of how long after.
    is_plain_comparison = isinstance(node, exp.Predicate) and all(
        isinstance(side, exp.Column) for side in (left, right)
    )
    if len(one.marks | other.marks) > 1 and not is_plain_comparison:
        return value | scope.fault("counter", f"counts time from admission in {excerpt(node)}")
    return value


def _window(node: exp.Window, scope: Scope) -> Value:
    partition, ordering, frame = _clauses(node, scope)
    function = node.this
    while isinstance(function, exp.Filter | exp.IgnoreNulls | exp.RespectNulls):
        function = function.this
    keys = evaluate_all([*partition, *ordering], scope)
    value = evaluate(node.this, scope) | (keys | scope.rows).unmarked()
    kept = {scope.bound(key) for key in partition}
    if not ordering:
        return scope.bounded(value, kept, f"spreads {excerpt(node.this)} over a whole partition")
    earlier, later = _reach(function, frame)
    if ordering[0].args.get("desc"):
        earlier, later = later, earlier
    if later or has_id(ordering[0]):
        return scope.bounded(value, kept, f"looks forward in the window of {excerpt(node.this)}")
    is_timeless = scope.bounded(scope.rows, kept, "").faults == scope.rows.faults
    if earlier == "unbounded" and not is_timeless and "moment" in keys.marks:
        value |= _since_the_start(function, value.marks, scope)
    kept.add(scope.bound(ordering[0].this))
    return scope.bounded(value, kept, f"orders the window of {excerpt(node.this)}")


def _clauses(
    node: exp.Window, scope: Scope
) -> tuple[list[exp.Expr], list[exp.Ordered], exp.WindowSpec | None]:
    """A window's partition, order and frame, with those of the named window that it extends."""
    partition, order = node.args.get("partition_by") or [], node.args.get("order")
    ordering, frame = order.expressions if order else [], node.args.get("spec")
    if not node.alias:
        return partition, ordering, frame
    if node.alias.lower() not in scope.windows:
        raise UnverifiableError(f"uses the unknown window {node.alias}")
    base = _clauses(scope.windows[node.alias.lower()], scope)
    return partition or base[0], ordering or base[1], frame or base[2]


def _reach(function: exp.Expr, frame: exp.WindowSpec | None) -> tuple[str, str]:
    """How far it sees before and after its row: "", "bounded" or "unbounded"."""
    # With an order among its arguments, even `lag` or `rank` ranges over the frame.
    has_own_order = function.find(exp.Order) is not None
    if isinstance(function, exp.Lag | exp.Lead) and not has_own_order:
        offset = function.args.get("offset")
        if offset and not (isinstance(offset, exp.Literal) and offset.is_int):
            return "unbounded", "unbounded"
        return ("bounded", "") if isinstance(function, exp.Lag) else ("", "bounded")
    if isinstance(function, _FRAMELESS) or function.name.lower() == "fill":
        return "unbounded", "unbounded"
    if frame is None or (isinstance(function, _RANKS) and not has_own_order):
        return "unbounded", ""
    reach = {"preceding": "", "following": ""}
    for edge in ("start", "end"):
        side = frame.text(f"{edge}_side").lower()
        if side and reach[side] != "unbounded":
            reach[side] = "unbounded" if _is_far(frame.args[edge]) else "bounded"
    return reach["preceding"], reach["following"]


def _is_far(edge: exp.Expr | str) -> bool:
    if isinstance(edge, str):
        return edge.lower() == "unbounded"
    hours = _HOURS_PER_UNIT.get(edge.text("unit").lower().removesuffix("s"), math.inf)
    return not edge.name.isdecimal() or int(edge.name) * hours > LONGEST_COUNT_HOURS


def _is_flag(node: exp.Expr) -> bool:
    """Whether it is a constant or a truth value, whose sum is a count."""
    match node:
        case exp.Cast() | exp.Paren() | exp.Coalesce():
            return _is_flag(node.this)
        case exp.Case():
            return all(map(_is_flag, node.args["ifs"]))
        case exp.If():
            return _is_flag(node.args["true"])
        case exp.Column():
            return node.name.lower().startswith(("is_", "has_"))
    return isinstance(node, exp.Predicate | exp.Not | exp.Connector) or not node.find(exp.Column)


def _since_the_start(function: exp.Expr, marks: frozenset[Mark], scope: Scope) -> Value:
    """What a function over the whole past tells of the time since admission."""
    is_sum_of_ones = isinstance(function, exp.Sum) and _is_flag(function.this)
    if is_sum_of_ones or isinstance(function, (exp.Count, exp.CountIf, *_RANKS)):
        return scope.fault("counter", f"counts rows from admission in {excerpt(function)}")
    if marks and not isinstance(function, exp.Max | exp.LastValue | exp.Last | exp.ArgMax):
        return Value(marks=frozenset(["admission"]))
    return Value()
