"""A spec's expressions as TeX, with lists numbered the way a statement numbers them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, assert_never

from pctool.rendering.statement.derived.indices import counted_from_one
from pctool.rendering.statement.derived.numbers import decimal, grouped, power_text
from pctool.spec.analysis.algebra import linear
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Collection,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Contains,
    Expr,
    Index,
    Logic,
    Name,
    Not,
    Query,
    Slice,
    Target,
    Unary,
    structure,
)
from pctool.spec.syntax.expressions import number as constant_number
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

# What is asked of some state: {s} is its name, and {0} and {1} are the arguments.
_QUERIES = {
    "len": ("|{s}|", ATOM),
    "items": ("{s}", ATOM),
    "has": (r"{0} \in {s}", RELATION),
    "min": (r"\min {s}", SUM),
    "max": (r"\max {s}", SUM),
    "top": (r"\text{{the top of }} {s}", MODULO),
    "queue top": (r"\text{{the front of }} {s}", MODULO),
    "count": (r"\text{{the number of copies of }} {0} \text{{ in }} {s}", MODULO),
    "union_find len": (r"\text{{the number of components of }} {s}", MODULO),
    "find": (r"\text{{the least vertex connected to }} {0} \text{{ in }} {s}", MODULO),
    "size": (r"\text{{the size of the component of }} {0} \text{{ in }} {s}", MODULO),
    "same": (r"{0} \text{{ is connected to }} {1} \text{{ in }} {s}", RELATION),
    "not has": (r"{0} \notin {s}", RELATION),
    "not same": (r"{0} \text{{ is not connected to }} {1} \text{{ in }} {s}", RELATION),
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


def whole_number(expr: Expr) -> int | None:
    value = constant_number(expr)
    return value if isinstance(value, int) else None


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
                first = whole_number(loop.start) if whole_number(loop.step) == 1 else None
                axes.append(Axis(symbol(loop.index), first))
            else:
                axes.append(Axis(letters.pop(0) if letters else "i", 1))
        return tuple(axes)

    def field(self, field: Field) -> Reference:
        axes = self.axes(field.loops, isinstance(field.type, Array))
        rounds = sum(loop in self.loops for loop in field.loops)
        return Reference(field.name, axes, tuple(axis.letter for axis in axes[:rounds]))

    def reference(self, expr: Expr) -> Reference:
        match expr:
            case Index(container, index):
                whole = self.reference(container)
                return whole.at(self._subscript(index, whole.next_axis))
            case Name(name):
                return self._named(name)
        raise NoFormula

    def _named(self, name: str) -> Reference:
        if self.bound and name in self.bound:
            return self.bound[name]
        fields = self.spec.declarations(name)
        return self.field(fields[0]) if fields else Reference(name, (), ())

    def _subscript(self, index: Expr, axis: Axis) -> str:
        # A negative index counts from the end, which a subscript can't say.
        if axis.first is None or (constant_number(index) or 0) < 0 or isinstance(index, Unary):
            raise NoFormula
        terms, constant = linear(index)
        parts = [(factor, self.term(part).within(PRODUCT)) for factor, part in terms]
        return _signed_sum(parts, constant + axis.first)

    def shifted(self, expr: Expr, offset: int) -> str:
        """`expr + offset`, with the constants added up."""
        match expr:
            case Constant(int() | Fraction() as value):
                return number(value + offset).tex
            case Arithmetic("+" | "-" as op, left, Constant(int() as by)):
                return self.shifted(left, offset + (by if op == "+" else -by))
        tail = f" {'+' if offset > 0 else '-'} {number(abs(offset)).within(PRODUCT)}"
        return self.term(expr).within(SUM) + (tail if offset else "")

    def term(self, expr: Expr) -> Term:  # noqa: C901 (a case for each kind of node)
        match expr:
            case Constant(data):
                return _literal(data)
            case Name() | Index():
                return Term(self.reference(expr).tex)
            case Call(function, args):
                return self._call(function, args)
            case Arithmetic("+" | "-", _, Constant(int())):
                return Term(self.shifted(expr, 0), SUM)
            case Compare("==" | "!=", left) if left.type.kind in ("list", "tuple"):
                raise NoFormula
            case Arithmetic(op, left, right) | Compare(op, left, right):
                return _combined(op, [self.term(left), self.term(right)])
            case Contains(item, container, negated):
                sides = [self.term(item), self._members(container)]
                return _combined("not in" if negated else "in", sides)
            case Logic(joint, parts):
                chain = self._chain(parts) if joint == "and" else None
                return chain or _combined(joint, [self.term(part) for part in parts])
            case Unary(function, operand):
                return _combined(function, [self.term(operand)])
            case Collection(kind, members):
                return _combined(kind, [self.term(member) for member in members])
            case Query():
                return self._query(expr, expr.op)
            case Not(Query(op="has" | "same") as query):
                return self._query(query, f"not {query.op}")
            case Not() | Conditional() | Slice() | Comprehension():
                raise NoFormula
        assert_never(expr)

    def _query(self, query: Query, asked: str) -> Term:
        form, strength = _QUERIES.get(f"{query.kind} {asked}") or _QUERIES[asked]
        args = (self.term(arg).within(SUM) for arg in query.args)
        return Term(form.format(*args, s=symbol(query.state)), strength)

    def _members(self, container: Expr) -> Term:
        """What follows `in`, where a list or a tuple stands for a set."""
        match container:
            case _ if container.type.kind == "str":
                raise NoFormula
            case Constant(list() | tuple() | set() as members):
                return _literals("set", sorted(list[Any](members)))
            case Collection(_, parts):
                return _combined("set", [self.term(part) for part in parts])
        return self.term(container)

    def _chain(self, parts: tuple[Expr, ...]) -> Term | None:
        """`a < b and b < c` as it was typed: a < b < c."""
        links = [part for part in parts if isinstance(part, Compare) and part.op != "!="]
        if len(links) < len(parts):
            return None
        if any(structure(a.right) != structure(b.left) for a, b in pairwise(links)):
            return None
        rest = (f"{_RELATIONS[link.op]} {self.term(link.right).within(MODULO)}" for link in links)
        return Term(" ".join([self.term(links[0].left).within(MODULO), *rest]), RELATION)

    def _call(self, function: str, args: tuple[Expr, ...]) -> Term:
        match function, args:
            case ("len", [Name() | Index() as inner]) | ("abs", [inner]):
                return Term(f"|{self.term(inner).tex}|")
            case ("min" | "max" | "gcd", [_, _, *_]):
                return Term(rf"\{function}({', '.join(self.term(arg).tex for arg in args)})")
            case ("int", [digits]):
                return Term(rf"\text{{the number }} {self.term(digits).within(ATOM)}", MODULO)
            case ("sum", [Query(state, op="items")]):
                return Term(rf"\text{{the sum of the members of }} {symbol(state)}", MODULO)
            case ("sum" | "min" | "max", [items]):
                element, limits = self.elements(items)
                below = f"_{{{limits}}}" if limits else ""
                return Term(rf"\{function}{below} {element.within(PRODUCT)}", SUM)
        raise NoFormula

    def elements(self, expr: Expr) -> tuple[Term, str]:
        """A list's typical element, and the range of its index unless that is the whole list."""
        if not isinstance(expr, Comprehension):
            return Term(self.reference(expr).element().tex), ""
        scope, element, ranges = self.binding(expr)
        return scope.term(element), ranges

    def binding(self, comprehension: Comprehension) -> tuple["Scope", Expr, str]:
        """The scope inside a comprehension, its element, and the ranges of its counters."""
        comprehension = counted_from_one(comprehension, self._starts_at_one)
        scope, ranges = self, []
        # One letter for two things would pair elements that the spec leaves apart.
        taken = self._letters_in(comprehension)
        for clause in comprehension.clauses:
            letter: str | None
            match clause.target, clause.items:
                case _ if clause.conditions:
                    raise NoFormula
                case str(target), Call("range", args):
                    ranges.append(scope._counter(target, args))
                    letter, names = symbol(target), {target: Reference(target, (), ())}
                case str(target), Query(state, op="items"):
                    ranges.append(rf"{symbol(target)} \in {symbol(state)}")
                    letter, names = symbol(target), {target: Reference(target, (), ())}
                case _:
                    lists = scope._walked_lists(clause.target, clause.items)
                    axes = {whole.next_axis for whole in lists.values()}
                    if len(axes) > 1:
                        raise NoFormula
                    letter = axes.pop().letter
                    names = {name: whole.element() for name, whole in lists.items()}
            if letter in taken:
                raise NoFormula
            taken.add(letter)
            scope = replace(scope, bound={**(scope.bound or {}), **names})
        return scope, comprehension.element, r",\ ".join(ranges)

    def _starts_at_one(self, items: Expr) -> bool:
        try:
            return self.reference(items).next_axis.first == 1
        except NoFormula:
            return False

    def _letters_in(self, expr: Expr) -> set[str | None]:
        """The symbols and subscripts of what an expression takes from around it."""
        references = [self._named(name) for name in expr.names]
        subscripts = {letter for whole in references for letter in whole.subscripts if letter}
        return {*subscripts, *(symbol(whole.name) for whole in references)}

    def _walked_lists(self, target: Target, source: Expr) -> dict[str, Reference]:
        match target, source:
            case str(name), _:
                return {name: self.reference(source)}
            case tuple(names), Call("zip", lists) if set(map(type, names)) == {str}:
                return dict(zip(map(str, names), map(self.reference, lists), strict=True))
        raise NoFormula

    def _counter(self, name: str, args: tuple[Expr, ...]) -> str:
        if len(args) == 3 and whole_number(args[2]) != 1:
            raise NoFormula
        first = self.term(args[0]).tex if len(args) > 1 else "0"
        return rf"{first} \le {symbol(name)} \le {self.shifted(args[min(1, len(args) - 1)], -1)}"


def _signed_sum(terms: list[tuple[int | Fraction, str]], constant: int | Fraction) -> str:
    """Multiples of formulas and a constant, with what is subtracted after a part that is not."""
    parts = [
        (
            factor < 0,
            tex
            if abs(factor) == 1
            else rf"{number(max(factor, -factor)).within(PRODUCT)} \cdot {tex}",
        )
        for factor, tex in sorted(terms, key=lambda term: term[0] < 0)
    ]
    if constant or not parts:
        place = 0 if parts and parts[0][0] else len(parts)
        parts.insert(place, (constant < 0, number(max(constant, -constant)).within(PRODUCT)))
    return " ".join(f"{'-' if minus else '+'} {tex}" for minus, tex in parts).removeprefix("+ ")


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
