"""The names that one SELECT can see, and what its conditions say about the order of times."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from sqlglot import exp

from expectations.lineage.parsing import UnverifiableError, excerpt
from expectations.lineage.values import (
    Bound,
    Fault,
    Kind,
    Need,
    Order,
    Place,
    Relation,
    Value,
    faulty,
)

# SOFA's models hold each row twice. To keep the two apart is a need, which a filter meets.
INPUT_CLOCK, LABEL_CLOCK = exp.Literal.string("known"), exp.Literal.string("event")
_PARTS_OF_A_LENGTH = exp.Literal, exp.Interval, exp.Var, exp.Paren, exp.Mul, exp.Cast, exp.DataType


class Term(NamedTuple):
    bound: Bound
    value: Value


@dataclass
class Scope:
    model: str
    step: str
    trace: Callable[[exp.Expr, Scope], Relation]
    """Analyses a subquery."""
    parent: Scope | None = None
    order: Order = field(default_factory=Order)
    tables: dict[str, dict[str, Term]] = field(default_factory=dict)
    aliases: dict[str, Term] = field(default_factory=dict)
    windows: dict[str, exp.Window] = field(default_factory=dict)
    rows: Value = field(default_factory=Value)
    limits: set[tuple[object, object]] = field(default_factory=set)
    """Pairs of tables, where a condition keeps a moment of the first from passing the second's."""

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def spans_the_past(self) -> bool:
        """Whether a row is paired with all earlier ones, however long ago."""
        return any(pair[::-1] not in self.limits for pair in self.limits)

    def fault(self, kind: Kind, text: str) -> Value:
        return faulty(Fault(kind, self.model, self.step, text))

    def add_table(self, alias: str, relation: Relation) -> Value:
        """Make its columns visible, and return what it takes to know its rows."""
        places = {name: Place(self.depth, alias, name) for name in relation.columns}
        names: dict[Bound, list[Bound]] = {name: [place] for name, place in places.items()}
        self.tables[alias] = {
            name: Term(places[name], value.renamed(names))
            for name, value in relation.columns.items()
        }
        for earlier, later in relation.order:
            self.order.add(places[earlier], places[later])
        if relation.spans_the_past:
            self.limits.add((alias, None))
        return relation.rows.renamed(names)

    def resolve(self, name: str, table: str = "") -> Term:
        name, table = name.lower(), table.lower()
        for alias, columns in self.tables.items():
            if name in columns and table in ("", alias):
                return columns[name]
        if not table and name in self.aliases:
            return self.aliases[name]
        if self.parent and table not in self.tables:
            return self.parent.resolve(name, table)
        raise UnverifiableError(f"uses {f'{table}.{name}'.lstrip('.')}, which cannot be traced")

    def bounded(self, value: Value, kept: Container[Bound], action: str) -> Value:
        """Hand each need on to the kept bounds that cannot be earlier than it."""
        needs, unmet, result = set(), [], Value(value.faults, marks=value.marks)
        for need in value.needs:
            later = self.order.not_before(need.bounds)
            if INPUT_CLOCK in later:
                continue
            if bounds := frozenset(one for one in later if one in kept or self._is_outer(one)):
                needs.add(Need(need.origin, bounds))
            else:
                unmet.append(need.origin)
        if unmet:  # One is enough to name, and an event's own time is the plainest.
            origin = min(unmet, key=lambda name: (not name.startswith("events."), name))
            result |= self.fault("look_ahead", f"{action} with no limit on {origin}")
        return result | Value(needs=frozenset(needs))

    def _is_outer(self, bound: Bound) -> bool:
        return isinstance(bound, Place) and bound.depth < self.depth

    def bound(self, node: exp.Expr) -> Bound:
        """What stands for the expression in `order`, which learns how it relates to its parts."""
        node = node.unnest()
        if isinstance(node, exp.Column):
            return self.resolve(node.name, node.table).bound
        earlier, later = _neighbours(node)
        for part in earlier:
            self.order.add(self.bound(part), node)
        for part in later:
            self.order.add(node, self.bound(part))
        return node

    def assume(self, condition: exp.Expr) -> None:
        node = condition.unnest()
        left, right = node.this, node.args.get("expression")
        match node:
            case exp.And():
                self.assume(node.left)
                self.assume(node.right)
            case exp.EQ() | exp.NullSafeEQ():
                self.equate(self.bound(node.left), self.bound(node.right))
            case exp.LT() | exp.LTE():
                self._assume_in_order(left, right)
            case exp.GT() | exp.GTE():
                self._assume_in_order(right, left)
            case exp.Between() if not node.args.get("symmetric"):
                self._assume_in_order(node.args["low"], left)
                self._assume_in_order(left, node.args["high"])

    def equate(self, one: Bound, other: Bound) -> None:
        self.order.add(one, other)
        self.order.add(other, one)

    def _assume_in_order(self, earlier: exp.Expr | None, later: exp.Expr | None) -> None:
        if not (earlier and later) or isinstance(later.unnest(), exp.Literal) or has_id(later):
            return
        self.order.add(self.bound(earlier), self.bound(later))
        self.limits.update(product(self._timed_tables(earlier), self._timed_tables(later)))

    def _timed_tables(self, node: exp.Expr) -> list[tuple[int, str]]:
        columns = node.walk(prune=lambda part: isinstance(part, exp.Query))
        terms = [self.resolve(one.name, one.table) for one in columns if type(one) is exp.Column]
        return [
            (term.bound.depth, term.bound.alias)
            for term in terms
            if isinstance(term.bound, Place) and "moment" in term.value.marks
        ]


def has_id(node: exp.Expr) -> bool:
    """An id stands for the admission that began it, but a smaller id is no earlier."""
    return any(column.name.lower().endswith("_id") for column in node.find_all(exp.Column))


def require_only(node: exp.Expr, *understood: str) -> None:
    for name, argument in node.args.items():
        if argument and name not in understood:
            raise UnverifiableError(f"uses {name.strip('_')} in {excerpt(node)}")


def _neighbours(node: exp.Expr) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """The parts of an expression that are never later than it, and those never earlier."""
    match node:
        case exp.Add() if _is_length(node.right):
            return [node.left, *_rounded_up(node)], []
        case exp.Add() if _is_length(node.left):
            return [node.right], []
        case exp.Sub() if _is_length(node.right):
            return [], [node.left]
        case exp.TimestampTrunc():
            return [], [node.this]
        case exp.Greatest():
            return [node.this, *node.expressions], []
    return [], []


def _is_length(node: exp.Expr) -> bool:
    """Whether it is a constant that cannot be negative."""
    return all(
        part.name.lower().startswith("to_")
        if isinstance(part, exp.Anonymous)
        else isinstance(part, _PARTS_OF_A_LENGTH) and not re.search("-|ago", part.name, re.I)
        for part in node.walk()
    )


def _rounded_up(node: exp.Add) -> list[exp.Expr]:
    """The `t` of `date_trunc(unit, t) + interval 1 unit`, also where `t` has lost a microsecond."""
    floor = node.left.unnest()
    if not (isinstance(floor, exp.TimestampTrunc) and _is_one(node.right, floor.text("unit"))):
        return []
    moment = floor.this.unnest()
    if isinstance(moment, exp.Sub) and _is_one(moment.right, "microsecond"):
        return [moment.left]
    return [moment]


def _is_one(node: exp.Expr, unit: str) -> bool:
    return (
        isinstance(node, exp.Interval)
        and node.name == "1"
        and node.text("unit").lower() == unit.lower()
    )
