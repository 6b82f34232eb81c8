"""The Constraints and Subtasks sections: a spec's bounds, asserts and state, each told once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import assert_never

from pctool.contest.groups import Group
from pctool.rendering.statement.derived.conditions import across_cases, condition, sentence
from pctool.rendering.statement.derived.field_types import describe_values
from pctool.rendering.statement.derived.formulas import NoFormula, Scope, symbol
from pctool.rendering.statement.derived.prose import as_typed, code, escaped, formula, listed
from pctool.rendering.statement.derived.repeats import Facts, facts_of, implies, merged
from pctool.rendering.statement.derived.state import describe_action, describe_state
from pctool.spec.syntax.expressions import Call, Expr, Logic, compare, conjuncts, named
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Assert,
    Block,
    Cases,
    Field,
    For,
    If,
    Let,
    Line,
    Match,
    Ranged,
    Scalar,
    Spec,
    State,
    Statement,
    expressions_of,
    precondition,
    value_type,
    walk,
)
from pctool.spec.syntax.types import BOOL, Type


@dataclass(frozen=True)
class _When:
    """Some branches of one `if` or `match`."""

    choice: int  # tells the statement from others that read alike
    subject: str  # a match's token; empty for an `if`
    ways: tuple[tuple[str, ...], ...]  # for each branch, its values or its condition
    chosen: frozenset[int]

    def __str__(self) -> str:
        ways = [way for branch in sorted(self.chosen) for way in self.ways[branch]]
        return f"if {self.subject} is {listed(ways, 'or')}" if self.subject else ", or ".join(ways)


@dataclass(frozen=True)
class _Rule:
    scope: Scope
    text: str
    when: tuple[_When, ...] = ()  # outermost first
    moment: str = ""  # when it holds, if it speaks of state
    facts: Facts = field(default_factory=dict)  # none if it only describes
    value: tuple[str, Scalar] | None = None  # the symbol and type of a field
    claim: tuple[Assert, Expr] | None = None  # an assert, and the part of it that this is
    is_change: bool = False  # changes are told in their order, however often

    def __str__(self) -> str:
        if not self.is_change:
            return ", ".join([self.text + self.moment, *map(str, reversed(self.when))])
        ways = list(map(str, self.when))
        then = "then " * any(way.startswith("if") for way in ways)
        text = ", ".join([*ways, then + self.text])
        return text[0].upper() + text[1:]


def describe_constraints(spec: Spec) -> list[str]:
    return _told(_rules(spec))


def describe_subtasks(spec: Spec | None, groups: Sequence[Group], words: dict[str, str]) -> str:
    """A table. A group's constraints are the asserts that its spec has beyond the problem's."""
    general = {str(rule) for rule in _rules(spec) if rule.claim} if spec else set()
    rows = [(words["subtask"], words["points"], words["constraints"]), (":--", "--:", ":--")]
    for group in groups:
        own = _rules(group.spec) if group.spec else []
        rules = _told([rule for rule in own if rule.claim and str(rule) not in general])
        if not rules and not group.config.tests:
            rules = [words["unconstrained"]]
        if group.config.depends_on:
            rules.append(f"{words['requires']} {', '.join(map(escaped, group.config.depends_on))}")
        rows.append((escaped(group.name), f"{group.config.points:g}", "; ".join(rules)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _told(rules: list[_Rule]) -> list[str]:
    lines: list[str] = []
    for _, group in groupby(_across_branches(_without_repeats(rules)), _shared_line):
        run = list(group)
        may_repeat = run[0].is_change or run[0].moment
        lines += [line for line in _lines(run) if may_repeat or line not in lines]
    return lines


def _without_repeats(rules: list[_Rule]) -> list[_Rule]:
    """Without the asserts that a bound or another assert says already, wherever they apply."""
    kept: list[_Rule] = []
    known: dict[tuple[_When, ...], Facts] = {}
    for rule in sorted(rules, key=lambda rule: (len(rule.when), rule.value is None)):
        outer = [known.get(rule.when[:depth], {}) for depth in range(len(rule.when) + 1)]
        new = {
            key: slack
            for key, slack in rule.facts.items()
            if not any(implies(facts, {key: slack}) for facts in outer)
        }
        if new or not rule.claim:
            kept.append(rule)
            known[rule.when] = merged(outer[-1], new)
    places = set(map(id, kept))
    return [rule for rule in rules if id(rule) in places]


def _across_branches(rules: list[_Rule]) -> list[_Rule]:
    """What several branches say is said once, and with no condition if all of them say it."""
    for depth in range(max((len(rule.when) for rule in rules), default=0), 0, -1):
        joined: dict[object, _Rule] = {}
        for position, rule in enumerate(rules):
            if len(rule.when) < depth or rule.is_change:
                joined[position] = rule
                continue
            outer, own, inner = rule.when[: depth - 1], rule.when[depth - 1], rule.when[depth:]
            said = frozenset(rule.facts.items()) if rule.claim and not rule.moment else rule.text
            key: object = (said, rule.moment, outer, own.choice, inner)
            first = joined.setdefault(key, rule)
            both = replace(own, chosen=first.when[depth - 1].chosen | own.chosen)
            joined[key] = replace(first, when=(*outer, both, *inner))
        rules = [
            replace(rule, when=tuple(w for w in rule.when if len(w.chosen) < len(w.ways)))
            for rule in joined.values()
        ]
    return rules


def _shared_line(rule: _Rule) -> object:
    """Neighbours of one type share a line, as in 1 ≤ u, v ≤ n, and so do an assert's parts."""
    if rule.value:
        return describe_values(rule.scope, ["x"], rule.value[1]), rule.when, rule.moment
    return (id(rule.claim[0]) if rule.claim else id(rule)), rule.when, rule.moment


def _lines(run: list[_Rule]) -> list[str]:
    first = run[0]
    if first.value:
        names = [rule.value[0] for rule in run if rule.value]
        return [str(replace(first, text=describe_values(first.scope, names, first.value[1])))]
    parts = tuple(rule.claim[1] for rule in run if rule.claim)
    if parts[1:] and all(rule.text.startswith("$") for rule in run):
        whole = Logic("and", parts, type=BOOL)
        text = formula(first.scope, whole)
        if text.startswith("$") and r"\text" not in text:  # a chain, such as a < b < c
            return [str(replace(first, text=text + across_cases(first.scope, whole)))]
    return list(dict.fromkeys(map(str, run)))


def _rules(spec: Spec) -> list[_Rule]:
    return list(_Walk(spec).block(Scope(spec), spec.body))


class _Walk:
    """Goes through a spec in order, and remembers what last happened to each piece of state."""

    def __init__(self, spec: Spec) -> None:
        self._states = {state.name for state in spec.states}
        self._ahead = [step for step in walk(spec.body) if isinstance(step, Action)]
        self._latest: dict[str, str] = {}  # the changes since the last line was read, in words

    def block(self, scope: Scope, block: Block) -> Iterator[_Rule]:
        for statement in block:
            yield from self._statement(scope, statement)

    def _statement(self, scope: Scope, statement: Statement) -> Iterator[_Rule]:
        match statement:
            case Line(fields):
                self._latest = {}
                yield from self._fields(scope, fields)
            case Let(name, value):
                text = f"Let ${symbol(name)}$ be {formula(scope, value)}"
                yield _Rule(scope, text, moment=self._moment(scope, value))
            case Assert():
                yield from self._assert(scope, statement)
            case State():
                yield _Rule(scope, describe_state(scope, statement))
            case Action():
                yield from self._action(scope, statement)
            case For(loop, body):
                if isinstance(loop, Cases) and loop.count is None:
                    low, high = formula(scope, loop.low), formula(scope, loop.high)
                    yield _Rule(scope, f"There are between {low} and {high} test cases")
                yield from self.block(scope.inside(loop), body)
                self._latest = {}
            case If() | Match():
                yield from self._choice(scope, statement)
            case _:
                assert_never(statement)

    def _action(self, scope: Scope, action: Action) -> Iterator[_Rule]:
        if needed := precondition(action):
            yield from self._assert(scope, Assert(needed, None, action.line))
        self._ahead.pop(0)
        self._latest[action.state] = text = describe_action(scope, action)
        yield _Rule(scope, text, is_change=True)

    def _choice(self, scope: Scope, choice: If | Match) -> Iterator[_Rule]:
        if isinstance(choice, Match):
            self._latest = {}
            subject = f"${scope.field(choice.field).tex}$"
            ways = tuple(tuple(map(code, arm.values)) for arm in choice.arms)
            bodies = [(Line(arm.fields, arm.line), *arm.body) for arm in choice.arms]
        else:
            subject, ways = "", tuple(self._conditions(scope, choice))
            bodies = [branch.body for branch in choice.branches]
        before, changed = self._latest, set[str]()
        for index, body in enumerate(bodies):
            self._latest = dict(before)
            when = _When(id(choice), subject, ways, frozenset([index]))
            yield from (replace(r, when=(when, *r.when)) for r in self.block(scope, body))
            changed.update(step.state for step in walk(body) if isinstance(step, Action))
        self._latest = before | dict.fromkeys(changed, "the line has taken effect")

    def _conditions(self, scope: Scope, choice: If) -> Iterator[tuple[str]]:
        earlier: list[str] = []
        for branch in choice.branches:
            test = branch.condition
            own = [condition(scope, test) + self._moment(scope, test)] if test else []
            unless = [f"unless {listed(earlier, 'or')}"] if earlier else []
            yield (", ".join([f"if {text}" for text in own] + unless),)
            earlier += own

    def _moment(self, scope: Scope, *exprs: Expr) -> str:
        states = self._states & {name for expr in exprs for name in expr.names}
        if not states:
            return ""
        if changes := [text for state, text in self._latest.items() if state in states]:
            return f" after {listed(dict.fromkeys(changes))}"
        is_over = not any(action.state in states for action in self._ahead)
        in_round = any(not isinstance(loop, Cases) for loop in scope.loops)
        return " in the end" if is_over and not in_round else " at that moment"

    def _facts(self, scope: Scope, expr: Expr) -> Facts:
        """State is another value after each change, and an index in each loop."""
        changes = len(self._ahead) if self._states & expr.names else None
        loops = tuple(loop.line for loop in scope.loops if loop.index in expr.names)
        facts = facts_of(scope.spec, expr)
        return {(key, changes, loops): slack for key, slack in facts.items()}

    def _assert(self, scope: Scope, statement: Assert) -> Iterator[_Rule]:
        """The setter's message stands in for what has no wording here."""
        for part in conjuncts(statement.condition):
            try:
                text = sentence(scope, part) + across_cases(scope, part)
            except NoFormula:
                text = escaped(statement.message) if statement.message else as_typed(scope, part)
            moment, facts = self._moment(scope, part), self._facts(scope, part)
            yield _Rule(scope, text, (), moment, facts, claim=(statement, part))

    def _fields(self, scope: Scope, fields: Sequence[Field]) -> Iterator[_Rule]:
        # The type of a member only encloses the members; the assert after it says what holds.
        for declared in (declared for declared in fields if declared.member_of is None):
            whole, scalars = scope.field(declared), declared.scalars
            whole = whole.element() if isinstance(declared.type, Array) else whole
            for position, scalar in enumerate(scalars, 1):
                name = (whole.at(str(position)) if scalars[1:] else whole).tex
                text = describe_values(scope, [name], scalar)
                moment = self._moment(scope, *expressions_of(scalar))
                bounds = () if scalars[1:] else _bounds(declared.name, scalar)
                facts = merged(*(self._facts(scope, bound) for bound in bounds))
                yield _Rule(scope, text, (), moment, facts, value=(name, scalar))


def _bounds(name: str, scalar: Scalar) -> tuple[Expr, ...]:
    if not isinstance(scalar, Ranged):
        return ()
    value: Expr = named(name, value_type(scalar))
    if not value.type.is_number:
        value = Call("len", (value,), type=Type("int", value.span))
    return compare(scalar.low, "<=", value), compare(value, "<=", scalar.high)
