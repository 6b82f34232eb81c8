"""A spec's expressions as TeX, with lists numbered the way a statement numbers them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from pctool.rendering.statement.derived.numbers import decimal, grouped, power_text
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import Array, Cases, Field, Loop, Range, Spec

OR, AND, RELATION, MODULO, SUM, PRODUCT, POWER, ATOM = range(8)
_RELATIONS = {
    "<": "<",
    "<=": r"\le",
    ">": ">",
    ">=": r"\ge",
    "==": "=",
    "!=": r"\ne",
    "in": r"\in",
    "not in": r"\notin",
}
# The sign, its strength, and the least strength that each side may have without brackets.
_OPERATORS = {
    "+": ("+", SUM, SUM, SUM),
    "-": ("-", SUM, SUM, PRODUCT),
    "*": (r"\cdot", PRODUCT, PRODUCT, PRODUCT),
    "/": ("/", SUM, PRODUCT, POWER),
    "%": (r"\bmod", MODULO, POWER, POWER),
} | {op: (sign, RELATION, MODULO, MODULO) for op, sign in _RELATIONS.items()}
_FENCES = {
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
    "tuple": ("(", ")"),
    "set": (r"\{", r"\}"),
}


class NoFormula(Exception):
    """The expression would be no clearer as mathematics than as it was typed."""


class Term(NamedTuple):
    tex: str
    strength: int = ATOM

    def within(self, strength: int) -> str:
        return self.tex if self.strength >= strength else f"({self.tex})"


class Axis(NamedTuple):
    """One level of a field's list. Test cases have no letter, as each stands alone."""

    letter: str | None
    first: int | None  # the subscript of the first element, where it is a plain number


@dataclass(frozen=True)
class Reference:
    """A field, with its outermost axes fixed by these subscripts."""

    name: str
    axes: tuple[Axis, ...]
    subscripts: tuple[str | None, ...]

    @property
    def tex(self) -> str:
        return symbol(self.name, *filter(None, self.subscripts))

    @property
    def next_axis(self) -> Axis:
        if len(self.subscripts) == len(self.axes):
            raise NoFormula
        return self.axes[len(self.subscripts)]

    def at(self, subscript: str | None) -> "Reference":
        return replace(self, subscripts=(*self.subscripts, subscript))

    def element(self) -> "Reference":
        return self.at(self.next_axis.letter)


def symbol(name: str, *subscripts: str) -> str:
    if numbered := re.fullmatch(r"([A-Za-z])_?([0-9]+)", name):
        name, subscripts = numbered[1], (numbered[2], *subscripts)
    base = name if re.fullmatch("[A-Za-z]", name) else r"\mathit{" + name.replace("_", r"\_") + "}"
    return base + ("_{" + ",".join(subscripts) + "}" if subscripts else "")


def number(value: int | Fraction) -> Term:
    if value < 0:
        return Term("-" + number(-value).within(PRODUCT), SUM)
    if value.denominator != 1:
        if text := decimal(Fraction(value)):
            return Term(text)
        above, below = number(value.numerator), number(value.denominator)
        return Term(rf"\frac{{{above.tex}}}{{{below.tex}}}", POWER)
    if power := power_text(int(value), r" \cdot ", "^{%d}"):
        return Term(power, SUM if power[-1] != "}" else PRODUCT if " " in power else POWER)
    return Term(grouped(int(value)))


@dataclass(frozen=True)
class Scope:
    """A place in a spec: the loops that are open there, and what comprehensions have bound."""

    spec: Spec
    loops: tuple[Loop, ...] = ()
    bound: Mapping[str, Reference] | None = None

    def inside(self, loop: Loop) -> "Scope":
        return replace(self, loops=(*self.loops, loop))

    def axes(self, loops: tuple[Loop, ...], array: bool = False) -> tuple[Axis, ...]:
        taken = {field.name for field in self.spec.fields} | {loop.index for loop in loops}
        letters = [letter for letter in "ijkpqrstuvwxyz" if letter not in taken]
        axes = []
        for loop in [*loops, *[None] * array]:
            if isinstance(loop, Cases):
                axes.append(Axis(None, None))
            elif isinstance(loop, Range) and loop.index:
                plain = loop.start.is_literal and loop.step.is_literal and loop.step.value == 1
                axes.append(Axis(symbol(loop.index), loop.start.value if plain else None))
            else:
                axes.append(Axis(letters.pop(0) if letters else "i", 1))
        return tuple(axes)

    def field(self, field: Field) -> Reference:
        axes = self.axes(field.loops, isinstance(field.type, Array))
        rounds = sum(loop in self.loops for loop in field.loops)
        return Reference(field.name, axes, tuple(axis.letter for axis in axes[:rounds]))

    def reference(self, expr: Expr) -> Reference:
        if expr.op == "index":
            whole = self.reference(expr.args[0])
            return whole.at(self._subscript(expr.args[1], whole.next_axis))
        if expr.op != "name":
            raise NoFormula
        return self._named(expr.value)

    def _named(self, name: str) -> Reference:
        if self.bound and name in self.bound:
            return self.bound[name]
        fields = self.spec.declarations(name)
        return self.field(fields[0]) if fields else Reference(name, (), ())

    def _subscript(self, index: Expr, axis: Axis) -> str:
        # A negative index counts from the end, which a subscript can't say.
        if axis.first is None or (index.is_literal and index.value < 0) or index.op == "neg":
            raise NoFormula
        return self.shifted(index, axis.first)

    def shifted(self, expr: Expr, offset: int) -> str:
        """`expr + offset`, with the constants added up."""
        if expr.is_literal:
            return number(expr.value + offset).tex
        if expr.op in ("+", "-") and expr.args[1].is_literal and expr.type.kind == "int":
            sign = 1 if expr.op == "+" else -1
            return self.shifted(expr.args[0], offset + sign * expr.args[1].value)
        tail = f" {'+' if offset > 0 else '-'} {number(abs(offset)).within(PRODUCT)}"
        return self.term(expr).within(SUM) + (tail if offset else "")

    def term(self, expr: Expr) -> Term:
        if expr.is_literal:
            return _literal(expr.value)
        if expr.op in ("name", "index"):
            return Term(self.reference(expr).tex)
        if expr.op == "call":
            return self._call(expr.value, expr.args)
        if expr.op in ("+", "-") and expr.args[1].is_literal and expr.type.kind == "int":
            return Term(self.shifted(expr, 0), SUM)
        if expr.op == "and" and (chain := self._chain(expr.args)):
            return chain
        if expr.op in ("in", "not in"):
            return _combined(expr.op, [self.term(expr.args[0]), self._members(expr.args[1])])
        if expr.op in ("==", "!=") and expr.args[0].type.kind in ("list", "tuple"):
            raise NoFormula
        return _combined(expr.op, [self.term(arg) for arg in expr.args])

    def _members(self, container: Expr) -> Term:
        """What follows `in`, where a list or a tuple stands for a set."""
        if container.type.kind == "str":
            raise NoFormula
        if container.is_literal:
            return _literals("set", sorted(container.value))
        if container.op in ("list", "tuple"):
            return _combined("set", [self.term(member) for member in container.args])
        return self.term(container)

    def _chain(self, parts: tuple[Expr, ...]) -> Term | None:
        """`a < b and b < c` as it was typed: a < b < c."""
        if any(part.op not in ("<", "<=", ">", ">=", "==") for part in parts):
            return None
        if any(left.args[1] != right.args[0] for left, right in pairwise(parts)):
            return None
        links = (
            f"{_RELATIONS[part.op]} {self.term(part.args[1]).within(MODULO)}" for part in parts
        )
        return Term(" ".join([self.term(parts[0].args[0]).within(MODULO), *links]), RELATION)

    def _call(self, function: str, args: tuple[Expr, ...]) -> Term:
        if function in ("len", "abs"):
            if function == "len" and args[0].op not in ("name", "index"):
                raise NoFormula
            return Term(f"|{self.term(args[0]).tex}|")
        if function in ("min", "max", "gcd") and len(args) > 1:
            return Term(rf"\{function}({', '.join(self.term(arg).tex for arg in args)})")
        if function in ("sum", "min", "max") and len(args) == 1:
            element, limits = self.elements(args[0])
            below = f"_{{{limits}}}" if limits else ""
            return Term(rf"\{function}{below} {element.within(PRODUCT)}", SUM)
        raise NoFormula

    def elements(self, expr: Expr) -> tuple[Term, str]:
        """A list's typical element, and the range of its index unless that is the whole list."""
        if expr.op != "each":
            return Term(self.reference(expr).element().tex), ""
        scope, ranges = self.binding(expr)
        return scope.term(expr.args[0]), ranges

    def binding(self, comprehension: Expr) -> tuple["Scope", str]:
        """The scope inside a comprehension, and the ranges of its counters."""
        scope, ranges = self, []
        # One letter for two things would pair elements that the spec leaves apart.
        taken = self._letters_in(comprehension)
        for clause in comprehension.args[1:]:
            if len(clause.args) > 1:
                raise NoFormula
            source, target = clause.args[0], clause.value
            if source.op == "call" and source.value == "range":
                ranges.append(scope._counter(target, source.args))
                letter: str | None = symbol(target)
                names = {target: Reference(target, (), ())}
            else:
                lists = scope._walked_lists(target, source)
                axes = {whole.next_axis for whole in lists.values()}
                if len(axes) > 1:
                    raise NoFormula
                letter = axes.pop().letter
                names = {name: whole.element() for name, whole in lists.items()}
            if letter in taken:
                raise NoFormula
            taken.add(letter)
            scope = replace(scope, bound={**(scope.bound or {}), **names})
        return scope, r",\ ".join(ranges)

    def _letters_in(self, expr: Expr) -> set[str | None]:
        """The symbols and subscripts of what an expression takes from around it."""
        references = [self._named(name) for name in expr.names]
        subscripts = {letter for whole in references for letter in whole.subscripts if letter}
        return {*subscripts, *(symbol(whole.name) for whole in references)}

    def _walked_lists(self, target: object, source: Expr) -> dict[str, Reference]:
        if isinstance(target, str):
            return {target: self.reference(source)}
        is_zip = source.op == "call" and source.value == "zip"
        if not is_zip or not isinstance(target, tuple) or set(map(type, target)) != {str}:
            raise NoFormula
        return dict(zip(target, map(self.reference, source.args), strict=True))

    def _counter(self, name: str, args: tuple[Expr, ...]) -> str:
        if len(args) == 3 and not (args[2].is_literal and args[2].value == 1):
            raise NoFormula
        first = self.term(args[0]).tex if len(args) > 1 else "0"
        return rf"{first} \le {symbol(name)} \le {self.shifted(args[min(1, len(args) - 1)], -1)}"


def _literal(value: object) -> Term:
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return number(value)
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9.+*?()]+", value):
        return Term(rf"\texttt{{{value}}}")
    if isinstance(value, tuple):
        return _literals("tuple", value)
    if isinstance(value, set | frozenset):
        return _literals("set", sorted(value))
    raise NoFormula


def _literals(kind: str, values: Sequence[object]) -> Term:
    if not 0 < len(values) <= 12:
        raise NoFormula
    return _combined(kind, [_literal(value) for value in values])


def _combined(op: str, terms: list[Term]) -> Term:
    if op in _OPERATORS:
        sign, strength, left, right = _OPERATORS[op]
        return Term(f"{terms[0].within(left)} {sign} {terms[1].within(right)}", strength)
    if op in _FENCES:
        return Term(", ".join(term.tex for term in terms).join(_FENCES[op]))
    if op == "//":
        return _combined("floor", [_combined("/", terms)])
    if op == "**":
        return Term(f"{terms[0].within(ATOM)}^{{{terms[1].tex}}}", POWER)
    if op == "neg":
        return Term("-" + terms[0].within(PRODUCT), SUM)
    if op in ("and", "or"):
        joined = rf" \text{{ {op} }} ".join(term.within(RELATION) for term in terms)
        return Term(joined, AND if op == "and" else OR)
    raise NoFormula
