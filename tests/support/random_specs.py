"""Seeded random specs that use the whole format language, and random inputs for any spec."""

import re
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

from pctool.base.errors import UserError
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Assert,
    Cases,
    Char,
    Float,
    For,
    If,
    Int,
    Let,
    Line,
    Match,
    OneOf,
    State,
    blocks_of,
    fields_in,
    walk,
)
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.state import Multiset, Queue, Set, Stack, UnionFind
from pctool.spec.validate.validator import validate

_AWKWARD_NAMES = (
    "class_ new y1 i j k t tokens lines len max EOF errno string my_name myName _x Math"
)
_TOKENS = [
    ("int(-9, 9)", "number"),
    ("int(0, 3)", "number"),
    ("int(-2**31, 2**31 - 1)", "number"),
    ("int(-2**63, 2**63 - 1)", "number"),
    ("int(-10**40, 10**40)", "number"),
    ("oneof(-1, 5, 10**12)", "number"),
    ("float(-100, 100, digits=3)", "float"),
    ('char("!-~")', "string"),
    ('char("ab")', "string"),
    ('word(1, 4, "ab")', "string"),
    ('word(1, 9, "!-~")', "string"),
    ('oneof("a", "ab", "0")', "string"),
]
_LINE_ENDS = ['text(0, 6, " ab")', 'text(1, 9, " -~")', 'word(0, 2, "ab")', 'text(0, 4, " aé€")']


# The lines of a round, for each kind of state `s`. The first is always possible, and does the most
# to make the others so. `x`, `y` and `z` become new names, T the type of a member.
_READS = ["x: member(s)", "x: int(1, len(s))", "x: T; assert x not in s", "pass; s.clear()"]
_UNORDERED = [
    "x: T; s.add(x)",
    "x: member(s); s.remove(x)",
    "x: T; s.remove(x)",
    "x: T; s.discard(x)",
    "x: T; assert x not in s; s.add(x)",
    "x: T; s.add(x); assert len(s) <= 5",
    "x: member(s); y: T; s.remove(x); s.add(y)",
    "x: int(1, 2); y: array(x, member(s))",
    "pass; s.remove(min(s))",
    "x: member(s); assert x == max(s)",
    *_READS,
]
_ORDERED = [
    "x: T; s.push(x)",
    "pass; s.pop()",
    "pass; s.pop()",
    "x: T; assert x == s.top(); s.pop()",
    "x: int(0, 1); assert len(s) >= 2; z = s.pop(); s.push(z)",
    "x: T; assert not s or x != s.top(); s.push(x)",
    *_READS,
]
_ROUNDS = {
    "set": _UNORDERED,
    "multiset": _UNORDERED,
    "stack": _ORDERED,
    "queue": _ORDERED,
    "edges": [
        "x: int(1, n); y: int(1, n); s.add((x, y))",
        "x: int(1, n); y: int(1, n); s.remove((x, y))",
        "x: int(1, n); y: int(x, n); assert (x, y) not in s; s.add((x, y))",
        "x: int(1, n); y: int(1, n); assert (x, y) in s",
    ],
    "union_find": [
        "x: int(1, n); y: int(1, n); s.union(x, y)",
        "x: int(1, n); y: int(1, n); assert not s.same(x, y); s.union(x, y)",
        "x: int(1, n); y: int(1, n); assert s.same(x, y)",
        "x: int(1, n); y: int(1, s.size(x))",
        "x: int(1, n); assert s.find(x) == x",
        "x: int(1, len(s))",
    ],
    "counter": [
        "x: int(0, 60 - s); s += x",
        "x: int(1, s); s -= x",
        "x: int(1, 9); s += x; assert s <= 60",
        "x: int(1, 9); s -= x; assert s >= 0",
        "x: int(s, 60); s = x",
        "pass; s = 0",
        "x: array(s % 3, int(0, s))",
    ],
}
_MEMBERS = ["int(1, 5)", "int(1, n)", "int(-10**9, 10**9)", 'word(1, 2, "ab")', 'char("abc")']


def random_spec(rng, state=False):
    """With `state`, a loop of operations on one or two pieces of state."""
    while True:
        # Some draws are ill-typed or always divide by zero, and the parser says so.
        with suppress(UserError):
            lines = _with_state(rng) if state else _SpecWriter(rng).file()
            spec = parse_spec("\n".join(lines) + "\n")
            if random_input(spec, rng) is not None:
                return spec


def _with_state(rng):
    lines, rounds = ["n: int(2, 6); q: int(1, 30)"], []
    for name in ("held", "other")[: rng.randint(1, 2)]:
        kind, member = rng.choice(list(_ROUNDS)), rng.choice(_MEMBERS)
        start = {"edges": "set()", "union_find": "union_find(n)", "counter": "0"}.get(kind)
        if not start and rng.random() < 0.3:
            lines.append(f"{name}_start: array(n, {member})")
            start = f"{kind}({name}_start)"
        lines.append(f"{name} = {start or kind + '()'}")
        for line in [_ROUNDS[kind][0], *rng.sample(_ROUNDS[kind][1:], rng.randint(1, 3))]:
            names = {"s": name, "T": member} | {v: f"{v}{len(rounds)}" for v in "xyz"}
            rounds.append(re.sub(r"\b[sTxyz]\b", lambda found, names=names: names[found[0]], line))
    rng.shuffle(rounds)
    if rng.random() < 0.7:
        tokens = rng.choice([range(1, 9), [f'"{token}"' for token in ("+", "-", "?", *"ABCDE")]])
        arms = [f"case {token}: {line}" for token, line in zip(tokens, rounds, strict=False)]
        body = ["match op:", *_indented(arms)]
    else:
        arms = [f"{'el' * (i > 0)}if op == {i}: {line}" for i, line in enumerate(rounds)]
        body = [f"op: int(0, {len(rounds) - 1})", *arms]
    if rng.random() < 0.3:
        test = "held % 2" if "held = 0" in lines else "len(held) % 2"
        body += [f"if {test}:", "    note: int(0, 9)"]
    lines += ["for _ in range(q):", *_indented(body)]
    if rng.random() < 0.3:
        return ["t: int(1, 3)", "for _ in cases(t):", *_indented(lines)]
    return lines


class _SpecWriter:
    def __init__(self, rng):
        self.rng = rng
        self.by_lines = rng.random() < 0.5
        self.unused = [*(f"f{n}" for n in range(200)), *rng.sample(_AWKWARD_NAMES.split(), 6)]

    def file(self):
        scope = {}
        lines = self.block(scope, 0) if self.rng.random() < 0.7 else []
        if lines and self.rng.random() < 0.4:
            return lines
        index = self.unused.pop()
        until = self.rng.choice(["0 0", "END", "-1"])
        head = self.rng.choice(["max=4", "max=4, min=0", f'max=4, until="{until}"', "cases"])
        if head == "cases":
            lines.append("cases: int(0, 4)")
        body = self.block(scope | {index: "number"}, 1)
        return [*lines, f"for {index} in cases({head}):", *_indented(body)]

    def block(self, scope, depth):
        kinds = [self.line] * 3 + [self.loop, self.branch, self.match, self.let] * (depth < 3)
        chosen = [self.line, *self.rng.choices(kinds, k=self.rng.randint(0, 4 - depth))]
        if depth and self.rng.random() < 0.3:
            self.rng.shuffle(chosen)
        return [line for kind in chosen for line in kind(scope, depth)]

    def line(self, scope, _depth):
        fields = []
        for _ in range(self.rng.randint(1, 3)):
            name = self.unused.pop()
            token, kind = self.rng.choice(_TOKENS)
            if self.rng.random() < 0.25:
                if self.rng.random() < 0.4:
                    members = self.rng.choices(_TOKENS, k=self.rng.randint(2, 3))
                    token, kind = f"({', '.join(member for member, _ in members)})", "tuple"
                token, kind = f"array({self.count(scope)}, {token})", f"{kind}s"
            fields.append(f"{name}: {token}")
            scope[name] = kind
        if self.by_lines and self.rng.random() < 0.4:
            name = self.unused.pop()
            fields = [*fields[: self.rng.choice([0, 9])], f"{name}: {self.rng.choice(_LINE_ENDS)}"]
            scope[name] = "string"
        return ["; ".join(fields), *["blank()"] * (self.rng.random() < 0.1)]

    def loop(self, scope, depth):
        index = self.unused.pop()
        count = self.count(scope)
        head = self.rng.choice([count, count, f"1, {count} + 1", f"{count}, -2, -2"])
        inner = scope | {index: "number"}
        body = self.block(inner, depth + 1)
        scope.update({name: f"{inner[name]}s" for name in inner if name not in (*scope, index)})
        return [f"for {index} in range({head}):", *_indented(body)]

    def branch(self, scope, depth):
        heads = [f"if {self.condition(scope, 2)}:", f"elif {self.condition(scope, 1)}:", "else:"]
        chosen = [heads[0], *(head for head in heads[1:] if self.rng.random() < 0.5)]
        return self.branches(scope, chosen, [[] for _ in chosen], depth)

    def match(self, scope, depth):
        name = self.unused.pop()
        patterns = self.rng.choice([["1", "2 | -3", "10000000000"], ['"ADD"', '"?" | "a"'], ["7"]])
        scope[name] = "string" if '"' in patterns[0] else "number"
        starts = [["pass"] * self.rng.randint(0, 1) for _ in patterns]
        arms = self.branches(scope, [f"case {pattern}:" for pattern in patterns], starts, depth)
        return [f"match {name}:", *_indented(arms)]

    def branches(self, scope, heads, starts, depth):
        before, lines = dict(scope), []
        shared = self.unused.pop()
        for head, start in zip(heads, starts, strict=True):
            inner = dict(before)
            body = [*start, *self.line(inner, depth)]
            if self.rng.random() < 0.3:
                body += self.block(inner, depth + 1)
            if self.rng.random() < 0.3:
                body.append(f"{shared}: int(-5, 10**{self.rng.choice([1, 12, 25])})")
                inner[shared] = "number"
            lines += [head, *_indented(body)]
            scope.update(inner)
        return lines

    def let(self, scope, _depth):
        name, value = self.unused.pop(), self.number(scope, 2)
        scope[name] = "number"
        return [f"{name} = {value}"]

    def pick(self, scope, kind, otherwise):
        return self.rng.choice([name for name in scope if scope[name] == kind] or [otherwise])

    def count(self, scope):
        return f"{self.number(scope, self.rng.randint(0, 2))} % 4"

    def number(self, scope, depth):
        if depth == 0:
            return self.pick(scope, "number", "3")
        a, b = self.number(scope, depth - 1), self.number(scope, depth - 1)
        items, text = self.pick(scope, "numbers", "[1, 2]"), self.pick(scope, "string", '"ab"')
        return self.rng.choice([
            f"({a} + {b})", f"({a} - 7)", f"({a} * {b})", f"({a} // -3)", f"({a} % -5)", f"(-{a})",
            f"({a} // ({b} * 2 + 1))", f"({a} % ({b} * 2 + 1))", f"abs({a})", f"min({a}, {b})",
            f"len({text})", f"sum({items})", f"len({items})", f"max({items} + [{a}])",
            f"({a} if {self.condition(scope, depth - 1)} else {b})", f'count({text}, "a")',
            f"sum(x // 2 + {a} for x in {items} if x > 0)",
            f"({self.pick(scope, 'float', '1.5')} // 0.3)",
        ])  # fmt: skip

    def condition(self, scope, depth):
        a, b = self.number(scope, depth), self.number(scope, 0)
        text, decimal = self.pick(scope, "string", '"ab"'), self.pick(scope, "float", "1.5")
        simple = [
            f"{a} < {b}", f"{a} % 2", f"{a} in (0, 1, -1)", f"{a} / 3 >= {b}", f"{decimal} > 0.1",
            f'{text} == "a"', f'{text} < "b"', f'"a" in {text}', f"{decimal} * 10 % 2 < 1", text,
        ]  # fmt: skip
        first, second = self.rng.choices(simple, k=2)
        return self.rng.choice([first, first, f"not {first}", f"({first} or {second})"])


def _indented(lines):
    return [f"    {line}" for line in lines]


def random_input(spec, rng):
    """A valid input, found by trying each round until it passes; None if a few tries fail."""
    for _ in range(10):
        with suppress(ArithmeticError, LookupError, ValueError):
            data = "".join(f"{line}\n" for line in _lines(spec.body, {}, rng)).encode()
            if validate(spec, data) is None:
                return data
    return None


_compiled = {}


def _value(expr, values):
    key = id(expr)
    if key not in _compiled:
        _compiled[key] = (expr, compile_expression(expr))  # the expression keeps its id alive
    return _compiled[key][1](values)


def _lines(block, values, rng):
    for statement in block:
        if isinstance(statement, Line):
            yield " ".join(_tokens(statement.fields, values, rng))
        elif isinstance(statement, Let):
            values[statement.name] = _value(statement.value, values)
        elif isinstance(statement, Assert) and not _value(statement.condition, values):
            raise ValueError("the assert fails")
        elif isinstance(statement, State | Action):
            _change(statement, values)
        elif isinstance(statement, For):
            yield from _rounds(statement, values, rng)
        elif isinstance(statement, If | Match):
            values.update(_unread(statement))
            yield from _chosen(statement, values, rng)


_KINDS = {"set": Set, "multiset": Multiset, "stack": Stack, "queue": Queue, "union_find": UnionFind}


def _change(statement, values):
    args = [_value(arg, values) for arg in statement.args]
    name = statement.name if isinstance(statement, State) else statement.state
    if statement.kind == "counter":
        values[name] = args[0]
    elif isinstance(statement, State):
        values[name] = _KINDS[statement.kind](name, *args)
    else:
        getattr(values[name], statement.op)(*args)


def _chosen(statement, values, rng):
    if isinstance(statement, If):
        branches = statement.branches
        body = next(b.body for b in branches if not b.condition or _value(b.condition, values))
    else:
        first = list(_tokens([statement.field], values, rng))
        arm = next(arm for arm in statement.arms if values[statement.field.name] in arm.values)
        yield " ".join([*first, *_tokens(arm.fields, values, rng)])
        body = arm.body
    yield from _lines(body, values, rng)


def _unread(statement):
    """Each name that a statement defines, with the value that it has when skipped."""
    if isinstance(statement, Let):
        return {statement.name: {"str": "", "list": []}.get(statement.value.type.kind, 0)}
    kinds = {field.name: field.value_type.kind for field in fields_in((statement,))}
    names = {name: {"str": "", "list": []}.get(kind, 0) for name, kind in kinds.items()}
    for block in blocks_of(statement):
        for inner in block:
            names |= _unread(inner)
    return {name: [] for name in names} if isinstance(statement, For) else names


def _rounds(statement, values, rng):
    loop = statement.loop
    if isinstance(loop, Cases):
        indices = range(rng.randint(_value(loop.low, values), _value(loop.high, values)))
    else:
        indices = range(*(_value(end, values) for end in (loop.start, loop.stop, loop.step)))
    lists = {name: [] for name in _unread(statement)}
    changed = {s.state for s in walk(statement.body) if isinstance(s, Action)} & values.keys()
    for index in indices:
        for tries_left in reversed(range(30 if changed else 1)):
            inner = (
                values | {loop.index: index} | {name: deepcopy(values[name]) for name in changed}
            )
            try:
                yield from list(_lines(statement.body, inner, rng))
                break
            except ValueError:
                if not tries_left:
                    raise
        values.update({name: inner[name] for name in changed})
        for name, items in lists.items():
            items.append(inner[name])
    values.update(lists)
    if isinstance(loop, Cases) and loop.until is not None:
        yield loop.until


def _tokens(fields, values, rng):
    for field in fields:
        if isinstance(field.type, Array):
            count = _value(field.type.count, values)
            rows = [
                [_token(field, item, values, rng) for item in field.scalars] for _ in range(count)
            ]
            values[field.name] = [
                tuple(value for value, _ in row) if len(row) > 1 else row[0][0] for row in rows
            ]
            yield from (text for row in rows for _, text in row)
        else:
            values[field.name], text = _token(field, field.type, values, rng)
            yield text


def _token(field, scalar, values, rng):
    if field.member_of is None:
        return _draw(scalar, values, rng)
    members = sorted(_value(field.member_of, values))
    value = members[rng.randrange(len(members))]
    return value, str(value)


def _draw(scalar, values, rng):
    """A value and its text."""
    if isinstance(scalar, OneOf | Char):
        value = rng.choice(scalar.values if isinstance(scalar, OneOf) else scalar.charset.chars)
        return value, str(value)
    low, high = _value(scalar.low, values), _value(scalar.high, values)
    if isinstance(scalar, Float):
        text = f"{rng.uniform(low, high):.{rng.randint(scalar.min_digits, scalar.max_digits)}f}"
        return Fraction(text), text if Fraction(text) else text.removeprefix("-")
    small = max(low, min(high, rng.randint(-3, 3)))
    number = rng.choice([low, high, small, rng.randint(low, high), rng.randint(low, high)])
    if isinstance(scalar, Int):
        return number, str(number)
    text = "".join(rng.choices(scalar.charset.chars, k=number))
    return text, text
