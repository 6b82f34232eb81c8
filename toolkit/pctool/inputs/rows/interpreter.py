"""The one walk over a spec's steps that makes rows, for drawing, repairing and enumerating.

The walk works out each bound, takes the branches, keeps the state and tests the conditions. The
values come from a `Rounds`, of which each use has its own kind. Since a test may have a million
rows, the walk is compiled to Python: a function for each loop, and inside it one for a round.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count as counter
from typing import Any, TypeVar

from pcgen.scales import last_true
from pctool.inputs.rows.state import POOL, Journal, new_container
from pctool.inputs.rows.steps import (
    Block,
    Change,
    Choice,
    Compute,
    Declare,
    Fact,
    Leaf,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    names_of,
)
from pctool.inputs.rows.values import FAILURES, Values, rounded, stored
from pctool.spec.analysis.algebra import rewrite
from pctool.spec.syntax.expressions import (
    Call,
    Comprehension,
    Contains,
    Expr,
    Index,
    Query,
    literal,
    named,
    number,
    structure,
    subexpressions,
    target_names,
)
from pctool.spec.syntax.types import Type, list_of
from pctool.spec.validate.emit import literal_source, variable
from pctool.spec.validate.evaluate import execute
from pctool.spec.validate.program import Program
from pctool.spec.validate.runtime.meter import Meter

T = TypeVar("T")
# From how often the step's block has been entered, the step's bounds (in units of a number's last
# digit; of a string's length), and the other values that it reads, to its value.
Picker = Callable[[int, int, int, Values], Any]
Test = Callable[[Any], Origin | None]  # the first condition that a value would break


class Stuck(Exception):
    """Something could not be met with the values before it."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin


class Rounds(ABC):
    """Supplies the values for one run of one loop."""

    def __init__(self, loop: Repeat, count: int, values: Values) -> None:
        self.loop, self.count, self.values = loop, count, values
        self.columns: dict[str, list[Any]] = {name: [None] * count for name in loop.outputs}

    @abstractmethod
    def open(self, loop: Repeat, count: int, values: Values) -> "Rounds":
        """For a loop inside the present round. Its `columns` must hold its budgets' shares."""

    @abstractmethod
    def picker(self, step: Leaf) -> Picker: ...

    @abstractmethod
    def column(self, step: Leaf) -> list[Any]:
        """All values of an independent step, within its envelope."""

    def fix(self, step: Leaf, value: Any, low: int, high: int, test: Test, values: Values) -> Any:
        """Another value in place of one that fails the test."""
        raise Stuck(test(value) or step.origin)

    def run(self, make_round: Callable[[int], None]) -> None:
        for row in range(self.count):
            make_round(row)

    def insist(self, loop: Repeat, make_loop: Callable[[], T]) -> T:
        """An inner loop, with the conditions on its lists."""
        return make_loop()


def interpret(
    rounds: Rounds, meter: Meter, journal: Journal, balance: bool = False
) -> dict[str, Any]:
    """The values of a loop that has one round. Raises Stuck if `rounds` finds none."""
    _compiled(rounds.loop, tuple(rounds.values))(rounds, meter, journal, balance)
    return {name: rounds.columns[name][0] for name in rounds.loop.fields}


@lru_cache(maxsize=256)
def _compiled(loop: Repeat, given: tuple[str, ...]) -> Callable[..., None]:
    program = _RowProgram()
    program.add(*(f"{variable(name)} = rounds.values[{name!a}]" for name in given))
    program.rounds(loop, "rounds", list(given))
    names = execute(program.module("walk(rounds, meter, journal, balance)"))
    names.update(program.objects)
    walk: Callable[..., None] = names["walk"]
    return walk


class _Lazy(dict[int, Any]):
    """Values that are the same in all rounds, each worked out when a round first needs it."""

    def __init__(self, *makers: Callable[[], Any]) -> None:
        self.makers = makers

    def __missing__(self, key: int) -> Any:
        self[key] = self.makers[key]()
        return self[key]


def _under_curve(
    step: Number, slack: Callable[[Any], Any], low: int, high: int, hard: bool
) -> tuple[int, int]:
    """The part of the range where a slack that changes its sign once is not negative."""

    def holds(units: int) -> bool:
        try:
            return bool(slack(stored(step, units)) >= 0)
        except FAILURES:
            return False

    if low >= high:
        return low, high
    at_low, at_high = holds(low), holds(high)
    if at_low and not at_high:
        return low, last_true(low, high, holds)
    if not hard:
        return low, high if at_low else low
    if at_high and not at_low:
        return last_true(low, high, lambda units: not holds(units)) + 1, high
    return low, high


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value


@dataclass
class _Frame:
    """A loop whose round is being written."""

    loop: Repeat
    rounds: str  # the variable of its `Rounds`
    setup: list[str] = field(default_factory=list)  # lines that run before the first round
    invariants: dict[str, int] = field(default_factory=dict)  # their source, and place in a _Lazy
    seen: dict[str, str] = field(default_factory=dict)  # for unique fields: their set, and key


class _RowProgram(Program):
    def __init__(self) -> None:
        super().__init__()
        self.frames: list[_Frame] = []
        self.states: set[str] = set()
        self.lets: dict[Hashable, str] = {}  # The analysis wrote them out; this names them again.
        self.objects: dict[str, Any] = {"FAILURES": FAILURES, "NOTHING": {}}
        helpers = (Stuck, rounded, counter, new_container, _Lazy, _under_curve, _hashable)
        self.objects |= {f"row_{helper.__name__}": helper for helper in helpers}

    def refer(self, thing: object) -> str:
        name = self.fresh("THING")
        self.objects[name] = thing
        return name

    def stuck(self, origin: Origin) -> str:
        return f"raise row_Stuck({self.refer(origin)})"

    def guarded(self, origin: Origin, *lines: str) -> None:
        with self.under("try:"):
            self.add(*lines)
        self.add(f"except FAILURES: {self.stuck(origin)} from None")

    def require(self, tests: Iterable[tuple[str, Origin]]) -> None:
        for test, origin in tests:
            self.guarded(origin, f"if not {test}: {self.stuck(origin)}")

    def tests(self, step: Step) -> list[tuple[str, Origin]]:
        frame, tests = self.frames[-1], [(self.source(f.expr), f.origin) for f in step.checks]
        for names in step.unique:
            seen, key = self.fresh("seen"), f"({', '.join(map(variable, names))})"
            lists = (s for name in names if isinstance(s := frame.loop.body.step(name), Repeat))
            frame.seen[seen] = f"row__hashable([{key[1:-1]}])" if any(lists) else key
            frame.setup.append(f"{seen} = set()")
            origin = frame.loop.checks[0].origin if frame.loop.checks else Origin("no repeats")
            tests.append((f"({frame.seen[seen]} not in {seen})", origin))
        return tests

    def is_invariant(self, expr: Expr) -> bool:
        loop = self.frames[-1].loop
        return not loop.is_once and loop.inner.isdisjoint(expr.names)

    def once(self, source: str, kind: Type) -> Expr:
        """An expression for source that need not be worked out again in each round."""
        frame = self.frames[-1]
        place = frame.invariants.setdefault(source, len(frame.invariants))
        return Index(named(f"once__{frame.rounds}", kind), literal(place), type=kind)

    def source(self, expr: Expr) -> str:
        loops = (part for part in subexpressions(expr) if isinstance(part, Comprehension))
        bound = {n for part in loops for each in part.clauses for n in target_names(each.target)}

        def hoisted(part: Expr) -> Expr | None:
            if part.names & bound and not isinstance(part, Contains):
                return None
            match part:
                case Call() | Comprehension() if structure(part) in self.lets:
                    return named(self.lets[structure(part)], part.type)
                case Call() | Comprehension() if self.is_invariant(part):
                    return self.once(self.emit(part), part.type)
                case Contains(item, items, negated) if (
                    self.is_invariant(items)
                    and not items.names & bound
                    and items.type.kind == "list"
                    and item.type.kind not in ("list", "set")
                    and all(member.kind != "list" for member in item.type.items)
                    and not (isinstance(items, Call) and items.function == "range")
                ):
                    kind = Type("set", items.span, items.type.items)
                    found = self.once(f"set({self.emit(items)})", kind)
                    return Contains(item, found, negated, type=part.type)
            return None

        return self.emit(rewrite(expr, hoisted))

    def rounds(self, loop: Repeat, rounds: str, known: list[str]) -> None:
        """Fill `columns` of the `Rounds` in this variable."""
        frame, position = _Frame(loop, rounds), variable(loop.position.name)
        self.frames.append(frame)
        whole = [step for step in loop.body.steps if step in loop.independent]
        self.add(
            *(f"{rounds}.columns[{s.name!a}] = {rounds}.column({self.refer(s)})" for s in whole)
        )
        if len(whole) < len(loop.body.steps) or loop.body.facts:
            shares = [name for budget in loop.budgets for name in (budget.share, budget.due)]
            given = [*shares, *(step.name for step in whole)]
            made = [name for name in loop.outputs if name not in given]
            self.add(
                *(f"{variable(loop.column(n))} = {rounds}.columns[{n!a}]" for n in given + made)
            )
            with self.under(f"def make_round({position}):"):
                self.add(
                    *(f"{variable(n)} = {variable(loop.column(n))}[{position}]" for n in given)
                )
                columns = map(loop.column, loop.outputs)
                self.block(loop.body, position, [*known, loop.position.name, *shares, *columns])
                self.add(*(f"{variable(loop.column(n))}[{position}] = {variable(n)}" for n in made))
                self.add(*(f"{seen}.add({key})" for seen, key in frame.seen.items()))
            makers = "".join(f"lambda: {source}, " for source in frame.invariants)
            self.add(*[f"{variable(f'once__{rounds}')} = row__Lazy({makers})"] * bool(makers))
            self.add(*frame.setup, f"{rounds}.run(make_round)")
        self.frames.pop()

    def block(self, block: Block, slot: str, known: list[str]) -> None:
        self.require((self.source(fact.expr), fact.origin) for fact in block.facts)
        outer_lets = self.lets.copy()
        for step in block.steps:
            if isinstance(step, Leaf):
                if step not in self.frames[-1].loop.independent:
                    self.leaf(step, slot, known)
            elif isinstance(step, Repeat):
                self.loop(step, known)
            else:
                self.statement(step, known)
                self.require(self.tests(step))
            known = [
                *known,
                *([step.name] if isinstance(step, Declare) else sorted(names_of(step))),
            ]
        self.lets = outer_lets

    def statement(self, step: Step, known: list[str]) -> None:
        name = variable(step.name)
        match step:
            case Choice():
                self.choice(step, known)
            case Compute(value=value):
                self.guarded(
                    Origin(f"{step.name} = {value.text}"), f"{name} = {self.source(value)}"
                )
                if not value.names & self.states:
                    self.lets[structure(value)] = step.name
            case Declare(state=state):
                self.states.add(step.name)
                args = ", ".join(map(self.source, state.args))
                if state.kind != "counter":
                    args = f"row_new_container({state.kind!a}, {step.name!a}, journal, {args})"
                self.guarded(Origin(f"the start of {step.name}", state.line), f"{name} = {args}")
                self.add(f"def assign_{name}(value): nonlocal {name}; {name} = value")
            case Change(action=action):
                args = ", ".join(map(self.source, action.args))
                lines = [f"{name}.{action.op}({args})"]
                if action.kind == "counter":
                    lines = [f"journal.append((assign_{name}, {name}))", f"assign_{name}({args})"]
                self.guarded(Origin(action.text, action.line), *lines)

    def choice(self, step: Choice, known: list[str]) -> None:
        self.add(*(f"{variable(name)} = {unread!a}" for name, unread in step.unread.items()))
        tests = [self.source(test) if test else "True" for test in step.conditions]
        taken = self.fresh("taken")
        index = "".join(f"{i} if {test} else " for i, test in enumerate(tests))
        written = " or ".join(test.text for test in step.conditions if test)
        self.guarded(Origin(f"if {written}"), f"{taken} = {index}-1")
        for i, block in enumerate(step.blocks):
            with self.under(f"{'elif' if i else 'if'} {taken} == {i}:"):
                slot = self.fresh("slot")
                self.frames[-1].setup.append(f"next_{slot} = row_count().__next__")
                self.add(f"{slot} = next_{slot}()")
                self.block(block, slot, known)

    def loop(self, loop: Repeat, known: list[str]) -> None:
        outer, rounds, itself = self.frames[-1].rounds, self.fresh("rounds"), self.refer(loop)
        results = f"[{', '.join(map(variable, loop.fields))}]"
        with self.under("def make_loop():"):
            negative = Origin(f"{loop.count.text} >= 0")
            self.guarded(negative, f"size = {self.source(loop.count)}")
            self.add(f"if size < 0: {self.stuck(negative)}")
            self.add(f"{rounds} = {outer}.open({itself}, size, {self.values(known)})")
            self.rounds(loop, rounds, known)
            lists = [f"{rounds}.columns[{name!a}]" for name in loop.outputs]
            zipped = [f"list(zip({', '.join(lists)}))"] if len(loop.items) > 1 else lists
            self.add(f"{results} = [{', '.join(zipped)}]")
            self.require(self.tests(loop))
            self.add(f"return {results}")
        self.add(f"{results} = {outer}.insist({itself}, make_loop)")

    def values(self, names: Iterable[str]) -> str:
        pairs = ", ".join(f"{name!a}: {variable(name)}" for name in names)
        return f"{{{pairs}}}" if pairs else "NOTHING"

    def leaf(self, step: Leaf, slot: str, known: list[str]) -> None:
        frame, name, pick = self.frames[-1], variable(step.name), self.fresh("pick")
        itself, reads = self.refer(step), set[str]()
        if (
            step.member
            and isinstance(pool := step.member.pool, Query)
            and pool.op in ("items", "same")
        ):
            reads = set(pool.names)
        elif step.member:
            items, known, reads = step.member.pool, [*known, POOL], {POOL}
            if items.type.kind == "set":
                items = Call(
                    "sorted", (items, literal(False)), type=list_of(items.type.items[0], items.span)
                )
            self.guarded(step.origin, f"{variable(POOL)} = {self.source(items)}")
        frame.setup.append(f"{pick} = {frame.rounds}.picker({itself})")
        ends = "low, high"  # A string finds those of its length in them.
        if isinstance(step, Number):
            self.bounds(step, itself)
        elif isinstance(step, String):
            reads |= set(known) if step.pins or step.quotas else {step.length.name, step.echo or ""}
            if step.member:
                self.guarded(step.origin, f"low, high = {', '.join(map(self.source, step.ends))}")
        else:
            ends = "0, 0"
        self.add(f"{name} = {pick}({slot}, {ends}, {self.values(n for n in known if n in reads)})")
        if tests := self.tests(step):
            reads = reads.union(*(fact.expr.names for fact in step.checks))
            first = "".join(f"{self.refer(o)} if not {test} else " for test, o in tests)
            others = self.values(n for n in known if n in reads)
            self.add(f"try: holds = {' and '.join(test for test, _ in tests)}")
            self.add("except FAILURES: holds = False")
            with self.under("if not holds:"):
                with self.under(f"def test({name}):"):
                    self.add(f"try: return {first}None")
                    self.add(f"except FAILURES: return {self.refer(tests[0][1])}")
                self.add(f"{name} = {frame.rounds}.fix({itself}, {name}, {ends}, test, {others})")
        if isinstance(step, String):
            self.add(f"{variable(step.length.name)} = len({name})")

    def bounds(self, step: Number, itself: str) -> None:
        """Set `low` and `high`."""

        def tightest(facts: Iterable[Fact], up: bool) -> str:
            parts = [self.in_units(fact.expr, up, step.scale) for fact in facts]
            return parts[0] if len(parts) == 1 else f"{'max' if up else 'min'}({', '.join(parts)})"

        def under_curves(strength: str) -> None:
            for curve in (curve for curve in step.curves if curve.strength == strength):
                slack = f"lambda {variable(step.name)}: {self.source(curve.expr)}"
                hard = strength == "hard"
                self.add(f"low, high = row__under_curve({itself}, {slack}, low, high, {hard})")

        highs = [fact for fact in step.highs if fact.strength == "hard"]
        others = [f.origin for f in (*step.lows, *highs) if f.origin != step.origin]
        culprit = min(others, key=lambda origin: origin.line is not None, default=step.origin)
        self.guarded(culprit, f"low = {tightest(step.lows, True)}; high = {tightest(highs, False)}")
        self.add(f"if low > high: {self.stuck(culprit)}")
        under_curves("hard")
        for strength, applies in (("soft", "True"), ("balancing", "balance")):
            if any(fact.strength == strength for fact in step.highs + step.curves):
                with self.under(f"if {applies}:"):
                    if wishes := [fact for fact in step.highs if fact.strength == strength]:
                        self.guarded(
                            culprit, f"high = max(low, min(high, {tightest(wishes, False)}))"
                        )
                    under_curves(strength)

    def in_units(self, bound: Expr, up: bool, scale: int) -> str:
        if (value := number(bound)) is not None:
            return literal_source(rounded(value, up, scale))
        if scale == 1 and bound.type.kind == "int":
            return self.source(bound)
        if self.is_invariant(bound):
            return self.emit(
                self.once(f"row_rounded({self.emit(bound)}, {up}, {scale})", bound.type)
            )
        return f"row_rounded({self.source(bound)}, {up}, {scale})"
