"""What the proof knows about a value, in place of the value itself.

A value has *needs*: it cannot be known before each of them is met. A need is met by any one of its
*bounds*, which are columns or expressions. A laboratory value starts with one need, whose only
bound is `available_at`. Joins, windows and groups must hand each need on to some later time that
they keep, until it reaches `predicted_at`. A need that is left with no bound becomes a fault.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

Kind = Literal["forbidden", "look_ahead", "counter", "unverified"]
# `moment` is the time of an event or a prediction, and `admission` a time that a stay starts from.
Mark = Literal["moment", "admission"]
# In a query, a Place or an expression. In a Relation, a column's name.
Bound = Hashable


class Place(NamedTuple):
    """A column of a table in a query, `depth` subqueries deep."""

    depth: int
    alias: str
    column: str


class Fault(NamedTuple):
    kind: Kind
    model: str
    step: str
    """The CTE, or "" for the final select."""
    text: str

    def __str__(self) -> str:
        return f"{self.model}{f' (step {self.step})' if self.step else ''} {self.text}"


class Need(NamedTuple):
    origin: str
    bounds: frozenset[Bound]


@dataclass(frozen=True)
class Value:
    faults: frozenset[Fault] = frozenset()
    needs: frozenset[Need] = frozenset()
    marks: frozenset[Mark] = frozenset()

    def __or__(self, other: Value) -> Value:
        return Value(self.faults | other.faults, self.needs | other.needs, self.marks | other.marks)

    def unmarked(self) -> Self:
        return replace(self, marks=frozenset())

    def renamed(self, names: Mapping[Bound, Iterable[Bound]]) -> Self:
        needs = (
            Need(origin, frozenset(new for old in bounds for new in names.get(old, [old])))
            for origin, bounds in self.needs
        )
        return replace(self, needs=frozenset(needs))


def merged(values: Iterable[Value]) -> Value:
    result = Value()
    for value in values:
        result |= value
    return result


def faulty(fault: Fault) -> Value:
    return Value(faults=frozenset([fault]))


def known_at(origin: str, *columns: str) -> Value:
    """Known by the time in any one of the columns or, with none, from the start."""
    return Value(needs=frozenset([Need(origin, frozenset(columns))] if columns else []))


@dataclass(frozen=True)
class Relation:
    columns: Mapping[str, Value]
    rows: Value = Value()
    """What it takes to know that a row exists."""
    order: frozenset[tuple[str, str]] = frozenset()
    """Pairs of columns whose first is never later than their second."""
    spans_the_past: bool = False
    """Whether it pairs each row with all earlier ones, so that counting them tells the time."""


@dataclass
class Order:
    """Which bounds are never later than which others."""

    successors: dict[Bound, frozenset[Bound]] = field(default_factory=dict)

    def add(self, earlier: Bound, later: Bound) -> None:
        self.successors[earlier] = self.successors.get(earlier, frozenset()) | {later}

    def not_before(self, bounds: Iterable[Bound]) -> set[Bound]:
        found, pending = set(), list(bounds)
        while pending:
            if (bound := pending.pop()) not in found:
                found.add(bound)
                pending += self.successors.get(bound, ())
        return found

    def copy(self) -> Order:
        return Order(dict(self.successors))
