"""Telling that a field plainly can't take one of its bounds.

The field is pinned to the bound, and each fact that the spec states is asked whether it can still
hold. A comparison becomes a linear form, whose largest value is found by replacing its names, last
declared first, with their own bounds. Whatever is not linear counts by its span. So "no" is sure,
and "yes" only means that nothing plain stands in the way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pctool.spec.analysis.limits import limits_in
from pctool.spec.syntax.expressions import BOOL, COMPARISONS, Expr, Span, Type
from pctool.spec.syntax.tree import Array, Field, Ranged, Spec, Text, Word
from pctool.spec.syntax.typecheck import combined, literal, named
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly

# Coefficients by name, with the constant under "". A string's name stands for its length.
Linear = dict[str, Fraction]
_ANY_NUMBER = Type("int")


@dataclass(frozen=True)
class Pin:
    """One of the field's tokens has this value, or this length."""

    field: Field
    scalar: Ranged
    value: Expr

    @property
    def aspect(self) -> str:
        return "length" if isinstance(self.scalar, Word | Text) else "value"


def comparison(left: Expr, op: str, right: Expr) -> Expr:
    return combined(op, BOOL, f"{left.text} {op} {right.text}", (left, right))


def can_hold(spec: Spec, facts: Sequence[Expr], pin: Pin | None) -> bool:
    solver = _Solver(spec, pin)
    return all(solver.allows(one) for fact in facts for one in (fact, *solver.implied(fact)))


@dataclass(frozen=True)
class _Solver:
    spec: Spec
    pin: Pin | None

    def field(self, expr: Expr) -> Field | None:
        """The field that a name plainly is. One in a branch may also stand for "not read"."""
        found = self.spec.declarations(expr.value) if expr.op == "name" else ()
        return found[0] if len(found) == 1 and not found[0].conditional else None

    def is_pinned(self, expr: Expr) -> bool:
        return self.pin is not None and (expr.op, expr.value) == ("name", self.pin.field.name)

    def length(self, items: Expr) -> Expr | None:
        """The count of a list that is one array, or one loop's rounds."""
        field = self.field(items)
        if field is None or items.type.kind != "list" or items.type.items[0].kind == "list":
            return None
        if isinstance(field.type, Array):
            return field.type.count
        return field.loops[-1].count

    def implied(self, fact: Expr) -> Iterator[Expr]:
        pin = self.pin
        if pin is None:
            return
        for limit in limits_in(fact):
            is_whole_token = limit.aspect == pin.aspect and limit.bound.type.is_number
            if limit.name == pin.field.name and is_whole_token and limit.op in COMPARISONS:
                yield comparison(self.token(), limit.op, limit.bound)
        if fact.op == "call":
            yield from self.implied_by_predicate(fact.value, fact.args)

    def token(self) -> Expr:
        assert self.pin
        return named(self.pin.field.name, _ANY_NUMBER)

    def implied_by_predicate(self, name: str, args: Sequence[Expr]) -> Iterator[Expr]:
        on_graph = name in ("tree", "connected")
        count = self.length(args[on_graph])
        if count is None:
            return
        if on_graph:
            yield comparison(_plus(count, literal(1)), "==" if name == "tree" else ">=", args[0])
        if name == "tree" and args[3].value is not None and self.is_pinned(args[2]):
            yield comparison(self.token(), "!=", args[3])
        if name == "permutation" and self.is_pinned(args[0]):
            yield comparison(self.token(), ">=", args[1])
            yield comparison(self.token(), "<", _plus(count, args[1]))
        element = args[0].type.items[0] if args[0].type.items else None
        if element is None or element.kind != "int":
            return
        if name in ("distinct", "increasing") and len(args) == 1:
            yield comparison(count, "<=", literal(_size(element.span)))
        if name == "simple" and args[1].type.items:
            vertices = _size(element.span | args[1].type.items[0].span)
            pairs = vertices * (vertices - 1)
            yield comparison(count, "<=", literal(pairs // 2 if args[2].value is False else pairs))

    def allows(self, fact: Expr) -> bool:
        if self.is_false_when_evaluated(fact):
            return False
        if fact.op not in COMPARISONS or not fact.args[0].type.is_number:
            return True
        left, right = fact.args
        above, below = self.largest_gap(left, right), self.largest_gap(right, left)
        return {
            ">": above > 0,
            ">=": above >= 0,
            "<": below > 0,
            "<=": below >= 0,
            "==": above >= 0 and below >= 0,
            "!=": above > 0 or below > 0,
        }[fact.op]

    def is_false_when_evaluated(self, fact: Expr) -> bool:
        """As `n % 2 == 0` is at n = 1."""
        pin = self.pin
        if not pin or fact.names != {pin.field.name} or not pin.value.is_literal:
            return False
        if pin.aspect != "value" or not _uses_only_numbers(fact):
            return False
        try:
            return not compile_expression(fact)({pin.field.name: pin.value.value})
        except (*NO_VALUE, TooCostly):
            return False

    def largest_gap(self, left: Expr, right: Expr) -> Fraction | float:
        form: Linear = {"": Fraction(0)}
        try:
            self.add(form, left, Fraction(1))
            self.add(form, right, Fraction(-1))
            for field in reversed(self.spec.fields):
                pinned = self.pin is not None and field.name == self.pin.field.name
                if (not pinned or (self.pin and field is self.pin.field)) and form.get(field.name):
                    weight = form.pop(field.name)
                    self.add(form, self.bound(field, weight > 0), weight)
        except OverflowError:
            return float("inf")
        return float("inf") if any(form[name] for name in form if name) else form[""]

    def bound(self, field: Field, upper: bool) -> Expr:
        if self.pin and field is self.pin.field:
            return self.pin.value
        assert isinstance(field.type, Ranged)
        return field.type.high if upper else field.type.low

    def add(self, form: Linear, expr: Expr, weight: Fraction) -> None:
        """Add to the form something that is at least `weight * expr`."""
        args = expr.args
        measured = args[0] if (expr.op, expr.value) == ("call", "len") else expr
        field = self.field(measured)
        if expr.is_literal:
            form[""] += weight * expr.value
        elif (measured.type.is_number or measured.type.kind == "str") and (
            self.is_pinned(measured) or (field and isinstance(field.type, Ranged))
        ):
            form[measured.value] = form.get(measured.value, 0) + weight
        elif expr.op in ("+", "-"):
            self.add(form, args[0], weight)
            self.add(form, args[1], weight if expr.op == "+" else -weight)
        elif expr.op == "neg":
            self.add(form, args[0], -weight)
        elif expr.op == "*" and (args[0].is_literal or args[1].is_literal):
            factor, other = args if args[0].is_literal else args[::-1]
            self.add(form, other, weight * factor.value)
        elif (expr.op, expr.value) == ("call", "sum") and weight < 0:
            self.add(form, self.least_sum(expr), weight)
        elif expr.span.bounded:
            form[""] += weight * (expr.span.high if weight > 0 else expr.span.low)
        else:
            raise OverflowError

    def least_sum(self, total: Expr) -> Expr:
        """A lower bound on `sum(a)` or `sum(len(x) for x in a)`."""
        items, aspect = total.args[0], "value"
        smallest = items.type.items[0].span.low if items.type.items else -1
        if items.op == "each" and len(items.args) == 2 and len(items.args[1].args) == 1:
            term, clause = items.args
            is_length = (term.op, term.value) == ("call", "len")
            inner = term.args[0] if is_length else term
            aspect = "length" if is_length and inner.type.kind == "str" else "value"
            if (inner.op, inner.value) != ("name", clause.value) or (
                is_length and aspect == "value"
            ):
                aspect = ""
            items = clause.args[0]
        count = self.length(items)
        if smallest < 0 or not total.span.bounded:
            return named("", total.type)  # known only by its span
        if self.pin and self.is_pinned(items) and aspect == self.pin.aspect:
            return self.token()
        if count is None:
            return literal(total.span.low)
        return combined("*", _ANY_NUMBER, "", (literal(smallest), count))


def _plus(left: Expr, right: Expr) -> Expr:
    return combined("+", _ANY_NUMBER, "", (left, right))


def _size(span: Span) -> int:
    return span.high - span.low + 1


def _uses_only_numbers(expr: Expr) -> bool:
    return expr.type.is_number if expr.op == "name" else all(map(_uses_only_numbers, expr.args))
