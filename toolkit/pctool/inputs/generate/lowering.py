"""From a spec's statements to steps, with a plan's restrictions on fields written into them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction, Value
from pctool.inputs.generate import algebra
from pctool.inputs.generate.algebra import literal, minus, opened, test, variable, whole
from pctool.inputs.generate.settings import as_number, described
from pctool.inputs.generate.steps import (
    Block,
    Choice,
    Compute,
    Fact,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    Symbol,
    names_of,
)
from pctool.spec.syntax import tree
from pctool.spec.syntax.expressions import BOOL, Constant, Expr, Span, Type, conjuncts
from pctool.spec.validate.document import unread

# A bound on other values counts as a size, as n does in a graph, up to this much.
_LARGEST_UNIVERSE = 10**7
_CASES = "cases__count"
_LENGTH = "__length"


@dataclass(frozen=True)
class _Scope:
    spec: tree.Spec
    restrictions: Mapping[str, Restriction]
    sizes: frozenset[str]
    depth: int = 0
    aliases: dict[str, Expr] = field(default_factory=dict)  # `Let`s and indices, written out
    earlier: list[tuple[str, tree.Scalar, bool]] = field(default_factory=list)  # and if a list

    def inner(self, loops: int) -> "_Scope":
        return replace(
            self, depth=self.depth + loops, aliases=dict(self.aliases), earlier=list(self.earlier)
        )

    def expr(self, expr: Expr) -> Expr:
        return algebra.substitute(expr, self.aliases)


def lower(spec: tree.Spec, restrictions: Mapping[str, Restriction]) -> Block:
    return _block(spec.body, _Scope(spec, restrictions, _size_fields(spec)))


def _size_fields(spec: tree.Spec) -> frozenset[str]:
    sizes: set[str] = set()
    depths = {each.name: len(each.loops) for each in spec.fields}
    small = {each.name for each in spec.fields if each.value_type.span.high <= _LARGEST_UNIVERSE}
    for each in reversed(spec.fields):
        is_array = isinstance(each.type, tree.Array)
        counts = [loop.count for loop in each.loops if loop.count]
        if isinstance(each.type, tree.Array):
            counts.append(each.type.count)
        for item in _items(each):
            if isinstance(item, tree.Word | tree.Text):
                counts += [item.low, item.high]
            elif isinstance(item, tree.Int):
                depth = len(each.loops) + is_array
                sizes |= {name for name in item.high.names & small if depths[name] < depth}
        sizes = sizes.union(*(count.names for count in counts))
    for statement in reversed(list(tree.walk(spec.body))):
        if isinstance(statement, tree.Let) and statement.name in sizes:
            sizes |= statement.value.names
    scalars = {each.name for each in spec.fields if isinstance(each.type, tree.Int | tree.OneOf)}
    return frozenset(sizes & scalars)


def _items(declared: tree.Field) -> tuple[tree.Scalar, ...]:
    return declared.type.items if isinstance(declared.type, tree.Array) else (declared.type,)


def _block(statements: tree.Block, scope: _Scope) -> Block:
    steps: list[Step] = []
    facts: list[Fact] = []
    for statement in statements:
        match statement:
            case tree.Line():
                steps += [step for each in statement.fields for step in _field(each, scope)]
            case tree.Let():
                scope.aliases[statement.name] = scope.expr(statement.value)
                steps.append(Compute(statement.name, "", scope.aliases[statement.name]))
            case tree.Assert():
                for part in conjuncts(statement.condition):
                    origin = Origin(f"assert {part.text}", statement.line)
                    facts += [Fact(each, origin) for each in conjuncts(scope.expr(part))]
            case tree.For():
                steps += _loop(statement, scope, facts)
            case tree.If():
                conditions = [b.condition and scope.expr(b.condition) for b in statement.branches]
                bodies = [branch.body for branch in statement.branches]
                steps.append(_choice(conditions, bodies, scope))
            case tree.Match():
                steps += _match(statement, scope)
    return Block(tuple(steps), tuple(facts))


def _match(statement: tree.Match, scope: _Scope) -> list[Step]:
    head = statement.field
    token = variable(head.name, head.value_type)
    values = tuple(value for arm in statement.arms for value in arm.values)
    conditions = [_among(token, arm.values) for arm in statement.arms]
    bodies = [(tree.Line(arm.fields, arm.line), *arm.body) for arm in statement.arms]
    return [_symbol(head.name, head.name, values, scope), _choice([*conditions], bodies, scope)]


def _among(token: Expr, values: tuple[Value, ...]) -> Expr:
    listed: Any = values
    options = [test("==", token, Constant(v, type=token.type, text=repr(v))) for v in listed]
    return test("or", *options, Constant(False, type=BOOL))


def _choice(conditions: list[Expr | None], bodies: list[tree.Block], scope: _Scope) -> Choice:
    blocks = tuple(_block(body, scope.inner(0)) for body in bodies)
    lets = {
        name: _unset(step, name)
        for block in blocks
        for step in block.steps
        for name in names_of(step)
        if name in _visible(block)
    }
    fields = {f.name: unread(f, scope.depth) for body in bodies for f in tree.fields_in(body)}
    return Choice("", "", tuple(conditions), blocks, lets | fields)


def _unset(step: Step, name: str) -> object:
    """What stands for a `Let` in a branch that was not taken."""
    if isinstance(step, Choice):
        return step.unread[name]
    kind = step.value.type.kind if isinstance(step, Compute) else "list"
    return [] if kind == "list" else "" if kind == "str" else 0


def _loop(statement: tree.For, scope: _Scope, facts: list[Fact]) -> list[Step]:
    loop, inner = statement.loop, scope.inner(1)
    steps: list[Step] = []
    if loop.count is not None:
        count = scope.expr(loop.count)
    elif isinstance(loop, tree.Cases):
        bounds = tree.Int(loop.low, loop.high)
        steps.append(_number(_CASES, "cases", bounds, loop.line, scope, is_size=True))
        count = whole(_CASES, bounds.span.low, bounds.span.high)
    position = whole(f"round__{loop.line}", 0, max(0, count.span.high - 1))
    if loop.index:
        inner.aliases[loop.index] = position
        if isinstance(loop, tree.Range):
            stride = algebra.times(scope.expr(loop.step), position)
            inner.aliases[loop.index] = algebra.plus(scope.expr(loop.start), stride)
    body = _block(statement.body, inner)
    label = next(iter(tree.field_names(statement.body)), "loop")
    if isinstance(loop, tree.Cases):
        label = "cases"
        body = replace(body, facts=body.facts + _not_the_terminator(statement.body, loop))
        if loop.count is not None and "cases" in scope.restrictions:
            facts += _restricted(count, "cases", scope.restrictions["cases"])
    own = body.names
    scope.earlier.extend(
        (f.name, f.type, True)
        for f in tree.fields_in(statement.body)
        if f.name in own and not f.conditional and len(f.loops) == inner.depth
        if not isinstance(f.type, tree.Array)
    )
    is_cases = isinstance(loop, tree.Cases)
    computed = {step.name: step.value for step in body.steps if isinstance(step, Compute)}
    return [
        *steps,
        Repeat("", label, count, position, body, _visible(body), (), is_cases, computed),
    ]


def _visible(block: Block) -> tuple[str, ...]:
    """The names that the spec itself declares in a block."""
    return tuple(sorted(name for name in block.names if not name.endswith(_LENGTH)))


def _not_the_terminator(body: tree.Block, loop: tree.Cases) -> tuple[Fact, ...]:
    first = next((each for each in body if not isinstance(each, tree.Let | tree.Assert)), None)
    if loop.until is None or not isinstance(first, tree.Line | tree.Match):
        return ()
    fields = first.fields if isinstance(first, tree.Line) else (first.field,)
    scalars = [each for each in fields if not isinstance(each.type, tree.Array)]
    tokens = loop.until.split(" ", len(fields) - 1)
    if len(tokens) < len(scalars) or not scalars:
        return ()
    differences = []
    for each, token in zip(scalars, tokens, strict=False):
        value = as_number(token) if each.value_type.is_number else token
        if value is None:
            return ()
        other = Constant(value, type=each.value_type, text=token)
        differences.append(test("!=", variable(each.name, each.value_type), other))
    differs = test("or", *differences) if len(differences) > 1 else differences[0]
    return (Fact(differs, Origin(f'cases(until="{loop.until}")', loop.line)),)


def _field(declared: tree.Field, scope: _Scope) -> list[Step]:
    name, kind = declared.name, declared.type
    if not isinstance(kind, tree.Array):
        steps = _scalar(name, name, kind, declared.line, scope)
        scope.earlier.append((name, kind, False))
        return steps
    element = declared.value_type.items[0]
    kinds = element.items if len(kind.items) > 1 else (element,)
    items = tuple(variable(f"{name}__{i}", each) for i, each in enumerate(kinds))
    steps = []
    for i, (item, scalar) in enumerate(zip(items, kind.items, strict=True)):
        label = f"{name}.{i}" if len(items) > 1 else name
        steps += _scalar(item.value, label, scalar, declared.line, scope)
    if len(items) == 1:
        scope.earlier.append((name, kind.items[0], True))
    count = scope.expr(kind.count)
    position = whole(f"{name}__place", 0, max(0, count.span.high - 1))
    return [Repeat(name, name, count, position, Block(tuple(steps)), (name,), items)]


def _scalar(name: str, label: str, kind: tree.Scalar, line: int, scope: _Scope) -> list[Step]:
    if isinstance(kind, tree.Char):
        return [_symbol(name, label, tuple(kind.charset.chars), scope)]
    if isinstance(kind, tree.OneOf):
        numbers = tuple(sorted(value for value in kind.values if isinstance(value, int)))
        if not numbers:
            return [_symbol(name, label, kind.values, scope)]
        bounds = tree.Int(literal(numbers[0]), literal(numbers[-1]))
        step = _number(name, label, bounds, line, scope, name in scope.sizes)
        allowed = tuple(n for n in numbers if not step.choices or n in step.choices)
        return [replace(step, choices=allowed or _refuse(label, scope, numbers))]
    if isinstance(kind, tree.Int | tree.Float):
        step = _number(name, label, kind, line, scope, name in scope.sizes)
        return [replace(step, echo=_echo(kind, scope))]
    length = _number(name + _LENGTH, f"len({label})", kind, line, scope, is_size=True)
    fixed = scope.expr(kind.low) if algebra.key(kind.low) == algebra.key(kind.high) else None
    trim = isinstance(kind, tree.Text) and kind.trim
    letters = [str(c) for c in _symbol(name, label, tuple(kind.charset.chars), scope, True).values]
    ends = scope.expr(kind.low), scope.expr(kind.high)
    string = String(name, label, length.unknown, fixed, "".join(letters), trim, ends)
    return [length, replace(string, echo=_echo(kind, scope))]


def _echo(kind: tree.Scalar, scope: _Scope) -> str | None:
    """The nearest earlier field that a solution is likely to compare this one with."""
    for name, other, is_list in reversed(scope.earlier):
        if isinstance(kind, tree.Int) and isinstance(other, tree.Int):
            if is_list and name not in scope.sizes and kind.span.high == other.span.high:
                return name
        elif (
            isinstance(kind, tree.Word | tree.Text)
            and isinstance(other, tree.Word | tree.Text | tree.Char)
            and set(kind.charset.chars) & set(other.charset.chars)
        ):
            return name
    return None


def _restriction(label: str, scope: _Scope) -> Restriction | None:
    """A restriction on an array of tuples holds for each member."""
    return scope.restrictions.get(label) or scope.restrictions.get(label.partition(".")[0])


def _symbol(
    name: str, label: str, values: tuple[Value, ...], scope: _Scope, letters: bool = False
) -> Symbol:
    restriction = _restriction(label, scope)
    if restriction is None:
        return Symbol(name, label, values)
    if restriction.choices:
        wanted = {str(choice) for choice in restriction.choices}
        allowed = [value for value in values if str(value) in wanted]
        if len(allowed) < len(wanted):
            allowed = []
    else:
        low, high = restriction.low, restriction.high
        allowed = [
            value
            for value in values
            if (number := as_number(value)) is not None and not letters
            if (low is None or low <= number) and (high is None or number <= high)
        ]
    if letters and not allowed:
        remedy = f"restrict len({label}) for its length, or list letters: {{choices: [a, b]}}"
        raise UserError(None, f"{label}: a string cannot be {described(restriction)}", remedy)
    return Symbol(name, label, tuple(allowed) or _refuse(label, scope, values))


def _refuse(label: str, scope: _Scope, values: tuple[Value, ...]) -> tuple[int, ...]:
    message = f"{label}: the spec does not allow {described(_restriction(label, scope))}"
    remedy = f"use one of: {' '.join(map(str, values))}"
    raise UserError(None, message, remedy, "parameter-out-of-range")


def _number(
    name: str, label: str, kind: tree.Ranged, line: int, scope: _Scope, is_size: bool
) -> Number:
    digits = (kind.min_digits, kind.max_digits) if isinstance(kind, tree.Float) else None
    span = kind.span
    if isinstance(kind, tree.Word | tree.Text):
        span = Span(max(0, span.low), span.high)
    unknown = variable(name, Type("float" if digits else "int", span))
    origin = Origin(f"{label} in {kind.low.text}..{kind.high.text}", line)
    ends = [minus(unknown, scope.expr(kind.low)), minus(scope.expr(kind.high), unknown)]
    declared = [Fact(slack, origin) for end in ends for slack in opened(end)]
    choices: tuple[int, ...] = ()
    step = Number(name, label, unknown, origin, digits, is_size=is_size)
    restriction = _restriction(label, scope)
    if restriction is None and _counts_cases(name, scope.spec):
        restriction = scope.restrictions.get("cases")
    if restriction is not None:
        facts = _restricted(unknown, label, restriction)
        declared += [Fact(slack, f.origin) for f in facts for slack in algebra.slacks(f.expr)]
        scaled = [value * step.scale for value in _numbers(label, restriction.choices)]
        if any(
            value.denominator != 1 or not span.low <= value / step.scale <= span.high
            for value in scaled
        ):
            message = f"{label}: the spec does not allow {described(restriction)}"
            allowed = f"up to {digits[1]} decimals" if digits else "integers"
            remedy = f"it allows {allowed} in {kind.low.text}..{kind.high.text}"
            raise UserError(None, message, remedy, "parameter-out-of-range")
        choices = tuple(sorted({int(value) for value in scaled})) if len(scaled) > 1 else ()
    return replace(step, declared=tuple(declared), choices=choices)


def _counts_cases(name: str, spec: tree.Spec) -> bool:
    count = spec.cases.loop.count if spec.cases else None
    return count is not None and count.op == "name" and count.value == name


def _restricted(subject: Expr, label: str, restriction: Restriction) -> list[Fact]:
    origin = Origin(f"{label}: {described(restriction)}", None)
    choices = _numbers(label, restriction.choices)
    lows = _numbers(label, (restriction.low,)) if restriction.low is not None else choices
    highs = _numbers(label, (restriction.high,)) if restriction.high is not None else choices
    tests = [test(">=", subject, literal(min(lows)))] if lows else []
    tests += [test("<=", subject, literal(max(highs)))] if highs else []
    return [Fact(each, origin) for each in tests]


def _numbers(label: str, values: tuple[Value, ...]) -> list[Fraction]:
    numbers = [as_number(value) for value in values]
    if None in numbers:
        wrong = values[numbers.index(None)]
        raise UserError(None, f"{label}: '{wrong}' is not a number", "give a number or [low, high]")
    return [Fraction(number) for number in numbers if number is not None]
