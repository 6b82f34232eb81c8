"""From a spec's statements to steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import assert_never

from pctool.base.parameters import Restriction, Value
from pctool.inputs.constraints import params
from pctool.inputs.constraints.logic import any_of
from pctool.inputs.constraints.strings import floor_of
from pctool.inputs.rows.steps import (
    Block,
    Change,
    Choice,
    Compute,
    Declare,
    Fact,
    Number,
    Origin,
    Repeat,
    Require,
    Step,
    String,
    Symbol,
    changed_by,
    names_of,
)
from pctool.inputs.rows.values import as_number
from pctool.spec.analysis.algebra import minus, opened, plus, rewrite, substitute, times, whole
from pctool.spec.syntax import tree
from pctool.spec.syntax.expressions import (
    Expr,
    Index,
    Name,
    compare,
    conjuncts,
    literal,
    named,
    structure,
)
from pctool.spec.syntax.types import Span, Type
from pctool.spec.validate.document import unread

CASES = "cases__count"
LENGTH = "__length"
# A bound on other values counts as a size, as n does in a graph, up to this much.
_LARGEST_UNIVERSE = 10**7


@dataclass(frozen=True)
class _Scope:
    spec: tree.Spec
    restrictions: Mapping[str, Restriction]
    sizes: frozenset[str]
    depth: int = 0
    aliases: dict[str, Expr] = field(default_factory=dict)  # `Let`s and indices, written out
    stateful: set[str] = field(default_factory=set)  # state, and the `Let`s that read it
    earlier: list[tuple[str, tree.Scalar, bool]] = field(default_factory=list)  # and if a list
    # In a fused loop: its index, and for each list the field that stands for the list's element.
    lookups: tuple[str, Mapping[str, Expr]] = ("", {})

    def inner(self, loops: int) -> "_Scope":
        return replace(
            self, depth=self.depth + loops, aliases=dict(self.aliases), earlier=list(self.earlier)
        )

    def expr(self, expr: Expr) -> Expr:
        def looked_up(part: Expr) -> Expr | None:
            match part:
                case Index(Name(name), Name(index)) if index == self.lookups[0]:
                    return self.lookups[1].get(name)
            return None

        return substitute(rewrite(expr, looked_up) if self.lookups[0] else expr, self.aliases)


def lower(spec: tree.Spec, restrictions: Mapping[str, Restriction]) -> Block:
    """The steps, with a plan's restrictions on fields written into them."""
    return _block(spec.body, _Scope(spec, restrictions, _size_fields(spec)))


def once(block: Block) -> Repeat:
    """A whole file as the interpreter takes it."""
    position = whole("round__0", 0, 0)
    return Repeat(
        count=literal(1), position=position, body=block, fields=_visible(block), is_once=True
    )


def _size_fields(spec: tree.Spec) -> frozenset[str]:
    sizes: set[str] = set()
    depths = {each.name: len(each.loops) for each in spec.fields}
    small = {each.name for each in spec.fields if each.value_type.span.high <= _LARGEST_UNIVERSE}
    for each in spec.fields:
        counts = [loop.count for loop in each.loops if loop.count]
        if isinstance(each.type, tree.Array):
            counts.append(each.type.count)
        for item in each.scalars:
            if isinstance(item, tree.Word | tree.Text):
                counts += [item.low, item.high]
            elif isinstance(item, tree.Int):
                depth = len(each.loops) + isinstance(each.type, tree.Array)
                sizes |= {name for name in item.high.names & small if depths[name] < depth}
        sizes = sizes.union(*(count.names for count in counts))
    for statement in reversed(list(tree.walk(spec.body))):
        if isinstance(statement, tree.Let) and statement.name in sizes:
            sizes |= statement.value.names
    scalars = {each.name for each in spec.fields if isinstance(each.type, tree.Int | tree.OneOf)}
    return frozenset(sizes & scalars)


def _block(statements: tree.Block, scope: _Scope) -> Block:
    facts: list[Fact] = []
    steps: list[Step] = []
    for statement in statements:
        fused = _fused(statement, steps, scope) if isinstance(statement, tree.For) else None
        steps = fused or [*steps, *_steps(statement, scope, facts)]
    return Block(tuple(steps), tuple(facts))


def _steps(statement: tree.Statement, scope: _Scope, facts: list[Fact]) -> list[Step]:
    """Conditions that hold wherever they are tested go to `facts`."""
    match statement:
        case tree.Line():
            return [step for each in statement.fields for step in _field(each, scope)]
        case tree.Let(name, written):
            value = scope.expr(written)
            if value.names & scope.stateful:
                scope.stateful.add(name)
            else:
                scope.aliases[name] = value
            return [Compute(name=name, value=value)]
        case tree.Assert(condition, _, line):
            parts = [(part, Origin(f"assert {part.text}", line)) for part in conjuncts(condition)]
            return [step for part in parts for step in _required(*part, scope, facts)]
        case tree.State():
            scope.stateful.add(statement.name)
            state = replace(statement, args=tuple(map(scope.expr, statement.args)))
            return [Declare(name=state.name, state=state)]
        case tree.Action():
            needed, origin = tree.precondition(statement), Origin(statement.text, statement.line)
            action = replace(statement, args=tuple(map(scope.expr, statement.args)))
            change = Change(name=action.state, action=action)
            return [*(_required(needed, origin, scope, facts) if needed else ()), change]
        case tree.For():
            return _loop(statement, scope, facts)
        case tree.If(branches):
            conditions = [b.condition and scope.expr(b.condition) for b in branches]
            return [_choice(conditions, [branch.body for branch in branches], scope)]
        case tree.Match():
            return _match(statement, scope)
    assert_never(statement)


def _required(condition: Expr, origin: Origin, scope: _Scope, facts: list[Fact]) -> list[Step]:
    parts = [Fact(part, origin) for part in conjuncts(scope.expr(condition))]
    facts += [fact for fact in parts if not fact.expr.names & scope.stateful]
    return [Require(fact=fact) for fact in parts if fact.expr.names & scope.stateful]


def _match(statement: tree.Match, scope: _Scope) -> list[Step]:
    head, arms = statement.field, [arm for arm in statement.arms if arm.values]
    token = named(head.name, head.value_type)
    values = tuple(value for arm in arms for value in arm.values)
    symbol = _symbol(head.name, head.name, values, head.line, scope)
    conditions = [
        any_of(*(compare(token, "==", literal(value)) for value in arm.values))
        if arm.values
        else literal(False)
        for arm in statement.arms
    ]
    bodies = [(tree.Line(arm.fields, arm.line), *arm.body) for arm in statement.arms]
    return [symbol, _choice([*conditions], bodies, scope)]


def _choice(conditions: list[Expr | None], bodies: list[tree.Block], scope: _Scope) -> Choice:
    blocks = tuple(_block(body, scope.inner(0)) for body in bodies)
    lets = {
        name: _unset(step, name)
        for block in blocks
        for step in block.steps
        for name in sorted(names_of(step))
        if not name.endswith(LENGTH)
    }
    fields = {f.name: unread(f, scope.depth) for body in bodies for f in tree.fields_in(body)}
    return Choice(conditions=tuple(conditions), blocks=blocks, unread=lets | fields)


def _unset(step: Step, name: str) -> object:
    """What stands for a `Let` in a branch that was not taken."""
    if isinstance(step, Choice):
        return step.unread[name]
    kind = step.value.type if isinstance(step, Compute) else Type("list")
    return 0 if kind.is_number else "" if kind.kind == "str" else []


def _loop(statement: tree.For, scope: _Scope, facts: list[Fact]) -> list[Step]:
    loop, inner = statement.loop, scope.inner(1)
    steps: list[Step] = []
    if loop.count is not None:
        count = scope.expr(loop.count)
    elif isinstance(loop, tree.Cases):
        bounds = tree.Int(loop.low, loop.high)
        steps.append(_number(CASES, "cases", bounds, loop.line, scope, is_size=True))
        count = whole(CASES, bounds.span.low, bounds.span.high)
    count = _frozen(count, f"count__{loop.line}", steps, scope)
    position = whole(f"round__{loop.line}", 0, max(0, count.span.high - 1))
    if loop.index:
        inner.aliases[loop.index] = position
        if isinstance(loop, tree.Range):
            start = _frozen(scope.expr(loop.start), f"start__{loop.line}", steps, scope)
            stride = _frozen(scope.expr(loop.step), f"step__{loop.line}", steps, scope)
            inner.aliases[loop.index] = plus(start, times(stride, position))
    body = _block(statement.body, inner)
    label = next(iter(tree.field_names(statement.body)), "loop")
    if isinstance(loop, tree.Cases):
        label = "cases"
        body = replace(body, facts=body.facts + _not_the_terminator(statement.body, loop))
        if loop.count is not None and "cases" in scope.restrictions:
            facts += params.conditions(count, "cases", scope.restrictions["cases"])
    scope.earlier.extend(
        (f.name, f.type, True)
        for f in tree.fields_in(statement.body)
        if f.name in body.names and not f.conditional and len(f.loops) == inner.depth
        if not isinstance(f.type, tree.Array)
    )
    lets = [step for step in body.steps if isinstance(step, Compute)]
    repeat = Repeat(
        label=label,
        count=count,
        position=position,
        body=body,
        fields=_visible(body),
        is_cases=isinstance(loop, tree.Cases),
        is_indexed=loop.index is not None and loop.index in tree.names_used(statement.body),
        computed={step.name: step.value for step in lets if step.name not in scope.stateful},
    )
    return [*steps, repeat]


def _fused(statement: tree.For, steps: list[Step], scope: _Scope) -> list[Step] | None:
    """The steps with a loop that only looks at `a[i]` made part of the loop that reads `a`.

    That is how a spec keeps state over an array. Apart, the array would be drawn blind to it.
    """
    between = [*takewhile(lambda step: isinstance(step, Declare), reversed(steps))][::-1]
    before = steps[: len(steps) - len(between)]
    loop = before.pop() if before else None
    head, kinds = statement.loop, (tree.Assert, tree.Action, tree.If)
    if not isinstance(loop, Repeat) or not isinstance(head, tree.Range) or head.index is None:
        return None
    rounds = (head.start, head.step, scope.expr(head.count))
    if structure(rounds) != structure((literal(0), literal(1), loop.count)) or changed_by(loop):
        return None
    if len(loop.items) > 1 or not all(isinstance(s, kinds) for s in tree.walk(statement.body)):
        return None
    elements: dict[str, Expr] = {
        name: named(variable, tree.value_type(scope.spec.declarations(name)[0].scalars[0]))
        for name, variable in zip(loop.fields, loop.outputs, strict=True)
        if isinstance(loop.body.step(variable), Number | Symbol)
    }
    blind = replace(scope, lookups=(head.index, dict.fromkeys(elements, literal(0))))
    other_uses = [*map(blind.expr, tree.expressions_in(statement.body))]
    other_uses += [arg for step in between if isinstance(step, Declare) for arg in step.state.args]
    if any(expr.names.intersection(loop.fields) for expr in other_uses):
        return None
    inner = replace(scope.inner(1), lookups=(head.index, elements))
    inner.aliases[head.index] = loop.position
    added = _block(statement.body, inner)
    body = Block(loop.body.steps + added.steps, loop.body.facts + added.facts)
    return [*before, *between, replace(loop, body=body, is_indexed=True)]


def _frozen(expr: Expr, name: str, steps: list[Step], scope: _Scope) -> Expr:
    """A part of a loop's head, which must keep its value while the loop changes the state."""
    if not expr.names & scope.stateful:
        return expr
    steps.append(Compute(name=name, value=expr))
    return named(name, expr.type)


def _visible(block: Block) -> tuple[str, ...]:
    return tuple(sorted(name for name in block.names if not name.endswith(LENGTH)))


def _not_the_terminator(body: tree.Block, loop: tree.Cases) -> tuple[Fact, ...]:
    first = next((each for each in body if tree.field_names((each,))), None)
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
        differences.append(compare(named(each.name, each.value_type), "!=", literal(value)))
    return (Fact(any_of(*differences), Origin(f'cases(until="{loop.until}")', loop.line)),)


def _field(declared: tree.Field, scope: _Scope) -> list[Step]:
    name, kind = declared.name, declared.type
    if not isinstance(kind, tree.Array):
        steps = _scalar(name, name, kind, declared.line, scope)
        scope.earlier.append((name, kind, False))
        return steps
    items = tuple(named(f"{name}__{i}", tree.value_type(t)) for i, t in enumerate(kind.items))
    steps = []
    for i, (item, scalar) in enumerate(zip(items, kind.items, strict=True)):
        label = f"{name}.{i}" if len(items) > 1 else name
        steps += _scalar(item.name, label, scalar, declared.line, scope)
    if len(items) == 1:
        scope.earlier.append((name, kind.items[0], True))
    count = scope.expr(kind.count)
    position = whole(f"{name}__place", 0, max(0, count.span.high - 1))
    body = Block(tuple(steps))
    return [
        Repeat(
            name=name,
            label=name,
            count=count,
            position=position,
            body=body,
            fields=(name,),
            items=items,
        )
    ]


def _scalar(name: str, label: str, kind: tree.Scalar, line: int, scope: _Scope) -> list[Step]:
    if isinstance(kind, tree.Char):
        return [_symbol(name, label, tuple(kind.charset.chars), line, scope)]
    if isinstance(kind, tree.OneOf):
        numbers = tuple(sorted(value for value in kind.values if isinstance(value, int)))
        if not numbers:
            return [_symbol(name, label, kind.values, line, scope)]
        bounds = tree.Int(literal(numbers[0]), literal(numbers[-1]))
        step = _number(name, label, bounds, line, scope, name in scope.sizes)
        allowed = tuple(n for n in numbers if not step.choices or n in step.choices)
        return [replace(step, choices=allowed or params.refuse(label, scope.restrictions, numbers))]
    if isinstance(kind, tree.Int | tree.Float):
        step = _number(name, label, kind, line, scope, name in scope.sizes)
        return [replace(step, echo=_echo(kind, scope))]
    length = _number(name + LENGTH, f"len({label})", kind, line, scope, is_size=True)
    low, high = scope.expr(kind.low), scope.expr(kind.high)
    string = String(
        name=name,
        label=label,
        origin=length.origin,
        length=length.unknown,
        fixed_length=low if structure(low) == structure(high) else None,
        alphabet=params.letters(label, scope.restrictions, kind.charset.chars),
        trim=isinstance(kind, tree.Text) and kind.trim,
        ends=(low, high),
        floor=floor_of(name, kind.charset.chars, line, scope.spec),
        echo=_echo(kind, scope),
    )
    return [length, string]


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


def _symbol(name: str, label: str, values: tuple[Value, ...], line: int, scope: _Scope) -> Symbol:
    allowed = params.symbols(label, scope.restrictions, values)
    return Symbol(name=name, label=label, origin=Origin(label, line), values=allowed)


def _number(
    name: str, label: str, kind: tree.Ranged, line: int, scope: _Scope, is_size: bool
) -> Number:
    digits = (kind.min_digits, kind.max_digits) if isinstance(kind, tree.Float) else None
    span = kind.span
    if isinstance(kind, tree.Word | tree.Text):
        span = Span(max(0, span.low), span.high)
    unknown = named(name, Type("float" if digits else "int", span))
    allowed = f"{kind.low.text}..{kind.high.text}"
    origin = Origin(f"{label} in {allowed}", line)
    ends = [minus(unknown, scope.expr(kind.low)), minus(scope.expr(kind.high), unknown)]
    if kind.span.low < span.low:
        ends.append(unknown)
    step = Number(
        name=name,
        label=label,
        origin=origin,
        unknown=unknown,
        digits=digits,
        is_size=is_size,
        declared=tuple(Fact(slack, origin) for end in ends for slack in opened(end)),
    )
    restriction = params.restriction_on(label, scope.restrictions)
    count = scope.spec.cases.loop.count if scope.spec.cases else None
    if restriction is None and isinstance(count, Name) and count.name == name:
        restriction = scope.restrictions.get("cases")
    return params.restricted(step, restriction, allowed) if restriction else step
