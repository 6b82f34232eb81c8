"""The Constraints and Subtasks sections: a spec's bounds and asserts, one to a line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pctool.contest.groups import Group
from pctool.rendering.statement.derived.conditions import describe_assert
from pctool.rendering.statement.derived.formulas import SUM, NoFormula, Scope, symbol
from pctool.rendering.statement.derived.prose import code, escaped, formula, listed
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import (
    Array,
    Assert,
    Block,
    Cases,
    Char,
    CharSet,
    Field,
    Float,
    For,
    If,
    Let,
    Line,
    Match,
    OneOf,
    Scalar,
    Spec,
    Text,
    Word,
)

_CLASSES = (
    ("printable ASCII characters and spaces", " ", "~"),
    ("printable ASCII characters other than the space", "!", "~"),
    ("lowercase letters `a` to `z`", "a", "z"),
    ("uppercase letters `A` to `Z`", "A", "Z"),
    ("digits", "0", "9"),
    ("spaces", " ", " "),
)


def describe_constraints(spec: Spec) -> list[str]:
    return list(dict.fromkeys(_block(Scope(spec), spec.body, bounds=True)))


def describe_subtasks(spec: Spec | None, groups: Sequence[Group], words: dict[str, str]) -> str:
    """A table. A group's constraints are the asserts that its spec has beyond the problem's."""
    general = list(_block(Scope(spec), spec.body, bounds=False)) if spec else []
    rows = [(words["subtask"], words["points"], words["constraints"]), (":--", "--:", ":--")]
    for group in groups:
        own = _block(Scope(group.spec), group.spec.body, bounds=False) if group.spec else ()
        rules = [rule for rule in own if rule not in general]
        if not rules and not group.config.tests:
            rules = [words["unconstrained"]]
        if group.config.depends_on:
            rules.append(f"{words['requires']} {', '.join(map(escaped, group.config.depends_on))}")
        rows.append((escaped(group.name), f"{group.config.points:g}", "; ".join(rules)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _block(scope: Scope, block: Block, bounds: bool) -> Iterator[str]:
    for statement in block:
        match statement:
            case Line() if bounds:
                yield from _fields(scope, statement.fields)
            case Let():
                yield f"Let ${symbol(statement.name)}$ be {formula(scope, statement.value)}"
            case Assert():
                yield from describe_assert(scope, statement)
            case For(loop=loop):
                if bounds and isinstance(loop, Cases) and loop.count is None:
                    low, high = formula(scope, loop.low), formula(scope, loop.high)
                    yield f"There are between {low} and {high} test cases"
                yield from _block(scope.inside(loop), statement.body, bounds)
            case If():
                yield from _branches(scope, statement, bounds)
            case Match():
                yield from _arms(scope, statement, bounds)


def _branches(scope: Scope, choice: If, bounds: bool) -> Iterator[str]:
    earlier: list[str] = []
    for branch in choice.branches:
        own = [f"if {formula(scope, branch.condition)}"] if branch.condition else []
        unless = [f"unless {listed(earlier, 'or')}"] if earlier else []
        yield from (
            f"{rule}, {', '.join(own + unless)}" for rule in _block(scope, branch.body, bounds)
        )
        earlier += [text.removeprefix("if ") for text in own]


def _arms(scope: Scope, choice: Match, bounds: bool) -> Iterator[str]:
    for arm in choice.arms:
        when = f"if ${scope.field(choice.field).tex}$ is {listed(map(code, arm.values), 'or')}"
        for rule in (
            *_fields(scope, arm.fields if bounds else ()),
            *_block(scope, arm.body, bounds),
        ):
            yield f"{rule}, {when}"


def _fields(scope: Scope, fields: Sequence[Field]) -> Iterator[str]:
    """Neighbours of one type share a line: 1 ≤ u, v ≤ n."""
    values = [value for field in fields for value in _values(scope, field)]
    for _, run in groupby(values, lambda value: _rule(scope, ["x"], value[1])):
        alike = list(run)
        yield _rule(scope, [name for name, _ in alike], alike[0][1])


def _values(scope: Scope, field: Field) -> list[tuple[str, Scalar]]:
    whole = scope.field(field)
    if not isinstance(field.type, Array):
        return [(whole.tex, field.type)]
    if len(field.type.items) == 1:
        return [(whole.element().tex, field.type.items[0])]
    members = enumerate(field.type.items, 1)
    return [(whole.element().at(str(position)).tex, item) for position, item in members]


def _rule(scope: Scope, names: list[str], scalar: Scalar) -> str:
    subject = listed(f"${name}$" for name in names)
    verb = "are each" if names[1:] else "is"
    if isinstance(scalar, OneOf):
        return f"{subject} {verb} {listed(map(code, scalar.values), 'or')}"
    if isinstance(scalar, Char):
        return f"{subject} {verb} one of the {_alphabet(scalar.charset)}"
    if isinstance(scalar, Word | Text):
        lengths = _between(scope, scalar.low, ", ".join(f"|{n}|" for n in names), scalar.high)
        trimmed = (
            ", with no space at either end" if isinstance(scalar, Text) and scalar.trim else ""
        )
        consist = "consist" if names[1:] else "consists"
        return f"{lengths}, and {subject} {consist} of {_alphabet(scalar.charset)}{trimmed}"
    bounds = _between(scope, scalar.low, ", ".join(names), scalar.high)
    if not isinstance(scalar, Float):
        return bounds
    fewest, most = scalar.min_digits, scalar.max_digits
    digits = f"exactly {most}" if fewest == most else f"{fewest} to {most}"
    return f"{bounds}, with {digits if fewest else f'at most {most}'} digits after the point"


def _between(scope: Scope, low: Expr, middle: str, high: Expr) -> str:
    try:
        least, most = scope.term(low).within(SUM), scope.term(high).within(SUM)
    except NoFormula:
        return f"${middle}$ is between {formula(scope, low)} and {formula(scope, high)}"
    return f"${middle} = {least}$" if least == most else rf"${least} \le {middle} \le {most}$"


def _alphabet(charset: CharSet) -> str:
    rest, names = set(charset.chars), []
    for name, first, last in _CLASSES:
        members = set(map(chr, range(ord(first), ord(last) + 1)))
        if members <= rest:
            names.append(name)
            rest -= members
    others = []
    for _, run in groupby(enumerate(sorted(rest)), lambda pair: ord(pair[1]) - pair[0]):
        shown = [code(c if c.isprintable() else ascii(c)[1:-1]) for _, c in run]
        others += [f"{shown[0]} to {shown[-1]}"] if len(shown) > 3 else shown
    if others:
        names.append(f"{'the ' if names else ''}characters {listed(others)}")
    return listed(names)
