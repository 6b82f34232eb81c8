"""Finds the columns of a loop that form edges, ranges or points, and the room that they need."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pctool.inputs.generate import algebra, rounds
from pctool.inputs.generate.algebra import called, divided, literal, minus, plus, times
from pctool.inputs.generate.predicates import envelope, inner_names, neighbour_order, step_named
from pctool.inputs.generate.steps import Block, Fact, Joint, Number, Repeat, previous
from pctool.spec.syntax.expressions import Expr

_ON_VERTICES = ("tree", "connected", "dag", "bipartite", "reachable")


def find_joints(
    loop: Repeat, facts: list[Fact], known: frozenset[str]
) -> Iterator[tuple[Joint, list[Fact]]]:
    """Each joint of a narrowed loop, with the slacks that it implies.

    `facts` are the conditions around the loop; those on names in `known` come too late to use.
    """
    taken: set[str] = set()
    claims: dict[tuple[str, ...], list[Fact]] = {}
    for fact in facts:
        names = _claimed(fact.expr, loop)
        if names and all(isinstance(step_named(loop.body, name), Number) for name in names):
            claims.setdefault(names[::-1] if names[::-1] in claims else names, []).append(fact)
    for names, about in claims.items():
        joint = None if taken & set(names) else _asserted(loop, names, about, known)
        if joint:
            taken |= set(names)
            yield joint, [Fact(slack, about[0].origin) for slack in _room(joint, loop.count)]
    yield from ((_with_weight(joint, loop), []) for joint in _guesses(loop.body, loop, taken))


def with_guesses(branch: Block, loop: Repeat) -> Block:
    """A branch inside a loop with its own ranges and pairs."""
    return replace(branch, joints=tuple(_guesses(branch, loop, set())))


def _guesses(block: Block, loop: Repeat, taken: set[str]) -> Iterator[Joint]:
    for first, second in pairwise(step for step in block.steps if isinstance(step, Number)):
        joint = None if taken & {first.name, second.name} else _guessed(loop, first, second)
        if joint:
            taken |= set(joint.names)
            yield joint


def _claimed(condition: Expr, loop: Repeat) -> tuple[str, ...] | None:
    args = condition.args
    if called(condition, *_ON_VERTICES):
        lists = args[1:3]
        if condition.value == "tree" and any(called(side, "range") for side in lists):
            return rounds.columns(tuple(side for side in lists if not called(side, "range")), loop)
    elif called(condition, "simple", "convex", "simple_polygon", "distinct"):
        lists = args if condition.value == "distinct" else args[:2]
    else:
        link = rounds.each_round(condition, loop)
        found = link and neighbour_order(link)
        ends = [s.name for s in loop.body.steps if found and previous(s.name) == found[0]]
        return (found[1], ends[0]) if found and ends and ends[0] != found[1] else None
    names = rounds.columns(lists, loop)
    return names if names and len(set(names)) == 2 else None


def _label(loop: Repeat, steps: list[Number]) -> str:
    return loop.label if loop.items else "-".join(step.label for step in steps)


def _direction(first: Number, second: Number) -> tuple[str, int] | None:
    """Whether one of the two is bounded by the other, and their least distance if it is 0 or 1."""
    for later, earlier, flip in ((second, first, False), (first, second, True)):
        for bounds, rising in ((later.lows, True), (later.highs, False)):
            gaps = [minus(bound.expr, earlier.unknown) for bound in bounds]
            found = [gap.value if rising else -gap.value for gap in gaps if gap.is_literal]
            if found and max(found) >= 0:
                return "ascending" if rising != flip else "descending", int(max(found) > 0)
    return None


def _plain(loop: Repeat, first: Number, second: Number) -> Joint:
    direction = _direction(first, second)
    (lows, highs), (other_lows, other_highs) = envelope(first, loop), envelope(second, loop)
    rules = set()
    if direction:
        rules = {direction[0], "strict"} if direction[1] else {direction[0]}
        lows, highs = (lows, other_highs) if "ascending" in rules else (other_lows, highs)
    elif first.unknown.span != second.unknown.span or _names(highs) != _names(other_highs):
        rules = {"unlike"}
    if any(check.expr.op == "!=" and first.name in check.expr.names for check in second.checks):
        rules.add("strict")
    names, label = (first.name, second.name), _label(loop, [first, second])
    joint = Joint("ranges" if direction else "pairs", label, names, lows, highs, frozenset(rules))
    return replace(joint, scale=first.scale, members=(first.label, second.label))


def _names(exprs: tuple[Expr, ...]) -> frozenset[str]:
    return frozenset[str]().union(*(expr.names for expr in exprs))


def _guessed(loop: Repeat, first: Number, second: Number) -> Joint | None:
    """Neighbours with no assert on them: ranges if one bounds the other, else edges or points."""
    for step in (first, second):
        if step.is_size or step.choices or step.distinct or step.order or step.links:
            return None
    joint = _plain(loop, first, second)
    if "unlike" in joint.rules or first.scale != second.scale or first.is_parent:
        return None
    return joint


def _with_weight(joint: Joint, loop: Repeat) -> Joint:
    numbers = [step for step in loop.body.steps if isinstance(step, Number)]
    others = [step for step in numbers if step.name not in joint.names]
    if len(others) != 1 or others[0].digits or others[0].distinct or others[0].is_size:
        return joint
    lows, highs = envelope(others[0], loop)
    origin = others[0].origin
    bounds = [tuple(Fact(expr, origin) for expr in side) for side in (lows, highs)]
    return replace(joint, weight=replace(others[0], lows=bounds[0], highs=bounds[1]))


def _asserted(
    loop: Repeat, names: tuple[str, ...], about: list[Fact], late: frozenset[str]
) -> Joint | None:
    steps = [step for name in names if isinstance(step := step_named(loop.body, name), Number)]
    calls = {fact.expr.value: fact.expr.args for fact in about}
    if len(steps) == 1:
        return _parents(loop, steps[0], calls["tree"])
    joint = _plain(loop, *steps)
    if "convex" in calls or "simple_polygon" in calls:
        lows, highs = envelope(steps[1], loop)
        square = replace(joint, lows=joint.lows + lows, highs=joint.highs + highs)
        return replace(square, kind="convex" if "convex" in calls else "polygon")
    if any(name in calls for name in (*_ON_VERTICES, "simple")):
        return _graph(loop, joint, calls, late)
    if "distinct" in calls:
        return None if "unlike" in joint.rules else replace(joint, rules=joint.rules | {"distinct"})
    link = rounds.each_round(about[0].expr, loop)
    found = link and neighbour_order(link)
    if not found or "ascending" not in joint.rules:
        return None
    return replace(joint, kind="chain", gaps=(int("strict" in joint.rules), found[2]))


def _parents(loop: Repeat, step: Number, args: tuple[Expr, ...]) -> Joint | None:
    """tree(n, p, range(2, n + 1)): each round gives the parent of the next vertex."""
    start = args[-1]
    children = rounds.range_of(next(side for side in args[1:3] if called(side, "range")))
    if children is None or algebra.key(minus(children[0], start)) != algebra.key(literal(1)):
        return None
    rules = frozenset(["ascending"] if step.is_parent else [])
    last = plus(plus(start, args[0]), -1)
    return Joint("parents", step.label, (step.name,), (start,), (last,), rules)


def _graph(
    loop: Repeat, joint: Joint, calls: dict[str, tuple[Expr, ...]], late: frozenset[str]
) -> Joint | None:
    rules = set(joint.rules) | {name for name in calls if name != "distinct"}
    ends: tuple[Expr, ...] = ()
    for name in _ON_VERTICES:
        if name in calls:
            start = calls[name][-1]
            joint = replace(joint, lows=(start,), highs=(plus(plus(start, calls[name][0]), -1),))
            rules.discard("unlike")
    if "unlike" in rules or _names(joint.lows + joint.highs) & (late | inner_names(loop)):
        return None
    if "simple" in calls and calls["simple"][2].value:
        rules.add("directed")
    elif "distinct" in calls and "simple" not in calls:
        rules |= {"simple", "directed"}
    if "reachable" in calls:
        ends = calls["reachable"][3:5]
        rules |= {"one_way"} if calls["reachable"][5].value else set()
    elif "tree" in calls and not (calls["tree"][3].is_literal and calls["tree"][3].value is None):
        ends = calls["tree"][3:4]
        rules.add("one_way")
    joint = replace(joint, rules=frozenset(rules), ends=() if _names(ends) & late else ends)
    return _with_weight(replace(joint, kind="tree" if "tree" in calls else "graph"), loop)


def _room(joint: Joint, count: Expr) -> Iterator[Expr]:
    if joint.kind in ("convex", "polygon"):
        yield plus(count, -3)
        return
    rules = joint.rules
    for n in (plus(minus(high, low), 1) for low in joint.lows for high in joint.highs):
        pairs = divided(times(n, plus(n, -1)), literal(2))
        if joint.kind in ("tree", "parents"):
            yield from (plus(minus(count, n), 1), plus(minus(n, count), -1))
        elif joint.kind == "chain":
            yield plus(minus(n, times(literal(sum(joint.gaps)), count)), joint.gaps[1] - 1)
        elif joint.kind == "graph":
            yield from _room_in_graph(joint, n, pairs, count)
        elif "distinct" in rules and rules & {"strict", "ascending", "descending"}:
            most = times(literal(2), pairs) if joint.kind == "pairs" else pairs
            yield minus(most if "strict" in rules else plus(most, n), count)


def _room_in_graph(joint: Joint, n: Expr, pairs: Expr, count: Expr) -> Iterator[Expr]:
    rules = joint.rules
    if "connected" in rules:
        yield plus(minus(count, n), 1)
    if len(joint.ends) == 2:
        yield algebra.either(algebra.test("==", *joint.ends), literal(0), plus(count, -1))
    if "simple" in rules:
        most = divided(times(n, n), literal(4)) if "bipartite" in rules else pairs
        both_ways = "directed" in rules and not rules & {"dag", "ascending", "descending"}
        yield minus(times(literal(1 + both_ways), most), count)
    elif rules & {"dag", "bipartite"}:
        yield minus(times(plus(n, -1), literal(count.span.high)), count)
