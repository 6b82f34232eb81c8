"""Telling that a field plainly can't take one of its bounds.

The field is pinned to the bound, and each fact that the spec states is asked whether it can still
hold. A comparison becomes a linear form, whose largest value is found by replacing its names, last
declared first, with their own bounds. Whatever is not linear counts by its span. So "no" is sure,
and "yes" only means that nothing plain stands in the way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pctool.spec.analysis.algebra import plus, summands, times, whole
from pctool.spec.analysis.limits import limits_in
from pctool.spec.predicates.record import Claim, Edges, Items
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    Comprehension,
    Expr,
    Name,
    Rational,
    compare,
    literal,
    named,
    number,
    subexpressions,
)
from pctool.spec.syntax.tree import Array, Field, Ranged, Spec, Text, Word
from pctool.spec.syntax.types import Span
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, Meter, TooCostly

MAX_STEPS = 200_000
# Coefficients by name, with the constant under "". A string's name stands for its length.
Linear = dict[str, Rational]


@dataclass(frozen=True)
class Pin:
    """One of the field's tokens has this value, or this length."""

    field: Field
    scalar: Ranged
    value: Expr

    @property
    def aspect(self) -> str:
        return "length" if isinstance(self.scalar, Word | Text) else "value"


class Reachability:
    """Answers for one spec. Once it has done `MAX_STEPS` of work, everything can hold."""

    def __init__(self, spec: Spec) -> None:
        self.budget = Meter(MAX_STEPS)
        self.places = {field.name: place for place, field in enumerate(spec.fields)}
        # A name in a branch may also stand for "not read".
        self.fields = {field.name: field for field in spec.fields if not field.conditional}
        self.pin: Pin | None = None

    def can_hold(self, facts: Sequence[Expr], pin: Pin | None) -> bool:
        self.pin = pin
        try:
            return all(self.allows(one) for fact in facts for one in (fact, *self.implied(fact)))
        except TooCostly:
            return True

    def field(self, expr: Expr) -> Field | None:
        return self.fields.get(expr.name) if isinstance(expr, Name) else None

    def is_pinned(self, expr: Expr) -> bool:
        return bool(self.pin and isinstance(expr, Name) and expr.name == self.pin.field.name)

    def length(self, items: Expr) -> Expr | None:
        """The count of a list that is one array, or one loop's rounds."""
        field = self.field(items)
        if field is None or items.type.kind != "list" or items.type.items[0].kind == "list":
            return None
        return (field.type if isinstance(field.type, Array) else field.loops[-1]).count

    def implied(self, fact: Expr) -> Iterator[Expr]:
        pin = self.pin
        if pin is None:
            return
        for limit in limits_in(fact):
            is_whole_token = limit.aspect == pin.aspect and limit.bound.type.is_number
            on_it = limit.name == pin.field.name and is_whole_token
            if on_it and limit.op != "in" and limit.op != "not in":
                yield compare(whole(limit.name), limit.op, limit.bound)
        found = claim(fact)
        if found and found.lists and (count := self.length(found.lists[0])):
            yield from self.implied_by_predicate(found, count, whole(pin.field.name))

    def implied_by_predicate(self, found: Claim, count: Expr, token: Expr) -> Iterator[Expr]:
        args, lists = found.args, found.lists
        spans = [item.span for each in lists for item in each.type.items if item.kind == "int"]
        match found.shape:
            case Edges(spanning=True, fewest=fewest):
                yield compare(plus(count, 1), "==" if fewest else ">=", args["n"])
                if "root" in args and self.is_pinned(lists[1]):
                    yield compare(token, "!=", args["root"])
            case Edges(plain=True) if len(spans) == 2:
                vertices = _size(spans[0] | spans[1])
                is_undirected = "directed" not in args or number(args["directed"]) == 0
                yield compare(count, "<=", literal(vertices * (vertices - 1) >> is_undirected))
            case Items(consecutive=True) if self.is_pinned(lists[0]):
                yield compare(token, ">=", args["start"])
                yield compare(token, "<", plus(count, args["start"]))
            case Items(unique=True) if len(lists) == len(spans) == 1 and spans[0].bounded:
                yield compare(count, "<=", literal(_size(spans[0])))

    def allows(self, fact: Expr) -> bool:
        self.budget.charge(3)
        if self.is_false_when_evaluated(fact):
            return False
        if not isinstance(fact, Compare) or not fact.left.type.is_number:
            return True
        left, right = fact.left, fact.right
        if fact.op == "!=":
            return self.largest_gap(left, right) > 0 or self.largest_gap(right, left) > 0
        pairs = {"<": [(right, left)], ">": [(left, right)], "=": [(left, right), (right, left)]}
        gaps = (self.largest_gap(*pair) for pair in pairs[fact.op[0]])
        return all(gap >= 0 if "=" in fact.op else gap > 0 for gap in gaps)

    def is_false_when_evaluated(self, fact: Expr) -> bool:
        """As `n % 2 == 0` is at n = 1."""
        pin = self.pin
        if not pin or fact.names != {pin.field.name} or number(pin.value) is None:
            return False
        names = (part for part in subexpressions(fact) if isinstance(part, Name))
        if pin.aspect != "value" or not all(name.type.is_number for name in names):
            return False
        try:
            return not compile_expression(fact)({pin.field.name: number(pin.value)})
        except (*NO_VALUE, TooCostly):
            return False

    def largest_gap(self, left: Expr, right: Expr) -> Rational | float:
        form: Linear = {"": 0}
        try:
            self.add(form, left, 1)
            self.add(form, right, -1)
            while name := max(form, key=lambda name: self.places.get(name, -1)):
                if weight := form.pop(name):
                    self.add(form, self.bound(name, weight > 0), weight)
        except OverflowError:
            return float("inf")
        return form[""]

    def bound(self, name: str, upper: bool) -> Expr:
        if self.pin and name == self.pin.field.name:
            return self.pin.value
        kind = self.fields[name].type
        assert isinstance(kind, Ranged)
        return kind.high if upper else kind.low

    def add(self, form: Linear, expr: Expr, weight: Rational) -> None:
        """Add to the form something that is at least `weight * expr`."""
        for factor, part in summands(expr, weight):
            self.budget.charge(1)
            measured = _measured(part)
            field = self.field(measured)
            is_token = self.is_pinned(measured) or (field and isinstance(field.type, Ranged))
            if (value := number(part)) is not None:
                form[""] += factor * value
            elif is_token and isinstance(measured, Name) and measured.type.kind != "list":
                form[measured.name] = form.get(measured.name, 0) + factor
            elif isinstance(part, Call) and part.function == "sum" and factor < 0:
                self.add(form, self.least_sum(part), factor)
            elif part.span.bounded:
                form[""] += factor * (part.span.high if factor > 0 else part.span.low)
            else:
                raise OverflowError

    def least_sum(self, total: Call) -> Expr:
        """A lower bound on `sum(a)` or `sum(len(x) for x in a)`."""
        items, aspect = total.args[0], "value"
        smallest = items.type.items[0].span.low if items.type.items else -1
        match items:
            case Comprehension(term, (Clause(target, items, ()),)):
                inner = _measured(term)
                is_item = isinstance(inner, Name) and inner.name == target
                is_length = inner.type.kind == "str"
                aspect = "" if not is_item else "length" if is_length else "value" * (inner is term)
        if smallest < 0 or not total.span.bounded:
            return named("", total.type)  # known only by its span
        if self.pin and self.is_pinned(items) and aspect == self.pin.aspect:
            return whole(self.pin.field.name)
        count = self.length(items)
        return times(literal(smallest), count) if count else literal(total.span.low)


def _measured(expr: Expr) -> Expr:
    """The `s` of `len(s)`; anything else is its own measure."""
    return expr.args[0] if isinstance(expr, Call) and expr.function == "len" else expr


def _size(span: Span) -> int:
    return span.high - span.low + 1
