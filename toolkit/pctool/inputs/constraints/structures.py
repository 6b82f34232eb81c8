"""Finds the columns of a loop that form edges, ranges or points, and the room that they need."""

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import pairwise

from pctool.inputs.constraints import per_round
from pctool.inputs.constraints.sequences import link_order
from pctool.inputs.constraints.state import joins_components
from pctool.inputs.rows.steps import Block, Bounds, Fact, Number, Repeat, Structure
from pctool.spec.analysis.algebra import divided, either, minus, plus, times
from pctool.spec.predicates.record import Claim, Edges, Items, Polygon
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import Compare, Expr, compare, literal, number


def find_structures(
    loop: Repeat, facts: list[Fact], late: frozenset[str]
) -> Iterator[tuple[Structure, list[Fact]]]:
    """Each structure that the conditions around a loop assert, with the slacks that it implies.

    The names in `late` are read after the loop, so it cannot use them.
    """
    taken: set[str] = set()
    asserted: dict[tuple[str, ...], list[Fact]] = {}
    for fact in facts:
        names = _columns_of(fact.expr, loop)
        if names and all(isinstance(loop.body.step(name), Number) for name in names):
            asserted.setdefault(names[::-1] if names[::-1] in asserted else names, []).append(fact)
    for names, about in asserted.items():
        found = None if taken & set(names) else _asserted(loop, names, about, late)
        if found:
            taken |= set(names)
            yield found, [Fact(slack, about[0].origin) for slack in _room(found, loop.count)]


def with_guesses(block: Block, loop: Repeat) -> Block:
    """Neighbours with no assert on them: ranges if one bounds the other, else edges or points."""
    found = list(block.structures)
    for pair in pairwise(step for step in block.steps if isinstance(step, Number)):
        taken = {name for each in found for name in each.names}
        if any(s.name in taken or s.is_size or s.choices or s.order for s in pair):
            continue
        if any(per_round.looks_back_in(fact.expr, loop) for s in pair for fact in s.checks):
            continue
        guess = _plain(loop, *pair)
        if "unlike" not in guess.rules and pair[0].scale == pair[1].scale and not pair[0].is_parent:
            if joins_components(*pair, block):
                guess = replace(guess, kind="tree", rules=guess.rules | {"partial"})
            # A column without repeats is only taken for one end of a graph's edges.
            distinct = sum(step.distinct for step in pair)
            is_edge = guess.kind == "pairs" and distinct == 1 and _names(guess.bounds.highs)
            if not any(step.member for step in pair) and (is_edge or not distinct):
                found.append(_with_weight(guess, block))
    return replace(block, structures=tuple(found))


def _columns_of(condition: Expr, loop: Repeat) -> tuple[str, ...] | None:
    found = claim(condition)
    if found is None:
        link = _link(condition, loop)
        return (link[1], link[0]) if link and link[0] != link[1] and link[2] > 0 else None
    lists = tuple(each for each in found.lists if not per_round.range_of(each))
    names = per_round.columns(lists, loop)
    match found.shape:
        case None if found.predicate.draw or found.predicate.repair:
            return names if names and len(names) == len(found.lists) else None
        case Edges(fewest=True) if len(lists) == 1:
            return names
        case Edges() | Polygon() | Items(unique=True, ordered=False):
            return names if names and len(set(names)) == len(names) == 2 else None
    return None


def _link(condition: Expr, loop: Repeat) -> tuple[str, str, int, int] | None:
    each = per_round.each_round(condition, loop)
    return link_order(each.value, loop) if each and not each.guards else None


def _direction(first: Number, second: Number) -> tuple[str, bool] | None:
    """Whether the second is bounded by the first, and whether they must differ."""
    for later, earlier, flip in ((second, first, False), (first, second, True)):
        for bounds, rising in ((later.lows, True), (later.highs, False)):
            gaps = [number(minus(bound.expr, earlier.unknown)) for bound in bounds]
            found = [gap if rising else -gap for gap in gaps if gap is not None]
            if found and max(found) >= 0:
                return "ascending" if rising != flip else "descending", max(found) > 0
    return None


def _plain(loop: Repeat, first: Number, second: Number) -> Structure:
    direction = _direction(first, second)
    bounds, other = loop.envelopes[first], loop.envelopes[second]
    rules = set()
    if direction:
        rules = {direction[0], "strict"} if direction[1] else {direction[0]}
        lower, upper = (bounds, other) if "ascending" in rules else (other, bounds)
        bounds = Bounds(lower.lows, upper.highs)
    elif first.unknown.span != second.unknown.span or _names(bounds.highs) != _names(other.highs):
        rules = {"unlike"}
    tests = [check.expr for check in second.checks if first.name in check.expr.names]
    if any(isinstance(test, Compare) and test.op == "!=" for test in tests):
        rules.add("strict")
    return Structure(
        "ranges" if direction else "pairs",
        loop.label if loop.items else f"{first.label}-{second.label}",
        (first.name, second.name),
        bounds,
        frozenset(rules),
        members=(first.label, second.label),
        scale=first.scale,
    )


def _names(exprs: tuple[Expr, ...]) -> frozenset[str]:
    return frozenset[str]().union(*(expr.names for expr in exprs))


def _with_weight(found: Structure, block: Block) -> Structure:
    others = [s for s in block.steps if isinstance(s, Number) and s.name not in found.names]
    if len(others) != 1 or others[0].digits or others[0].distinct or others[0].is_size:
        return found
    return replace(found, weight=others[0].name)


def _asserted(
    loop: Repeat, names: tuple[str, ...], about: list[Fact], late: frozenset[str]
) -> Structure | None:
    steps = [step for name in names if isinstance(step := loop.body.step(name), Number)]
    claims = [found for fact in about if (found := claim(fact.expr))]
    if custom := next((each for each in claims if each.shape is None), None):
        is_early = not _names((*custom.scalars.values(),)) & (late | set(loop.fields))
        label = "-".join(step.label for step in steps)
        return Structure("custom", label, names, Bounds(), claim=custom) if is_early else None
    if len(steps) == 1:
        return _parents(steps[0], claims[0])
    plain = _plain(loop, *steps)
    if polygons := [each.shape for each in claims if isinstance(each.shape, Polygon)]:
        one, other = plain.bounds, loop.envelopes[steps[1]]
        square = Bounds(one.lows + other.lows, one.highs + other.highs)
        rules = frozenset(["bulging"] * any(shape.bulging for shape in polygons))
        return replace(plain, kind="polygon", bounds=square, rules=rules)
    if any(isinstance(each.shape, Edges) for each in claims):
        return _graph(loop, plain, claims, late)
    if claims:
        return None if "unlike" in plain.rules else replace(plain, rules=plain.rules | {"unique"})
    link = _link(about[0].expr, loop)
    if not link or "ascending" not in plain.rules:
        return None
    return replace(plain, kind="chain", gaps=(int("strict" in plain.rules), link[3]))


def _vertices(found: Claim) -> Bounds:
    start = found.args["start"]
    return Bounds((start,), (plus(plus(start, found.args["n"]), -1),))


def _parents(step: Number, found: Claim) -> Structure | None:
    """A tree of `p` and `range(2, n + 1)`: each round gives the parent of the next vertex."""
    children = next(filter(None, map(per_round.range_of, found.lists)))
    if number(minus(children[0], found.args["start"])) != 1:
        return None
    rules = frozenset(["ascending"] if step.is_parent else [])
    return Structure("parents", step.label, (step.name,), _vertices(found), rules)


def _graph(
    loop: Repeat, plain: Structure, claims: list[Claim], late: frozenset[str]
) -> Structure | None:
    """Its rules are the fields of `Edges`, and `directed` and `one_way` (of a path or a root)."""
    rules, bounds = set(plain.rules), plain.bounds
    ends: tuple[Expr, ...] = ()
    for each in claims:
        if not isinstance(shape := each.shape, Edges):
            continue
        rules |= {field.name for field in fields(shape) if getattr(shape, field.name)}
        if "n" in each.args:
            bounds = _vertices(each)
            rules.discard("unlike")
        if shape.plain and each.directed:
            rules.add("directed")
        if shape.path or ("root" in each.args and not ends):
            ends = (each.args["s"], each.args["t"]) if shape.path else (each.args["root"],)
            rules |= {"one_way"} if each.directed or not shape.path else set()
    if "plain" not in rules and any(isinstance(each.shape, Items) for each in claims):
        rules |= {"plain", "directed"}
    if "unlike" in rules or _names(bounds.lows + bounds.highs) & (late | loop.inner):
        return None
    graph = replace(
        plain,
        kind="tree" if "fewest" in rules else "graph",
        bounds=bounds,
        rules=frozenset(rules),
        ends=() if _names(ends) & (late | loop.inner) else ends,
    )
    return _with_weight(graph, loop.body)


def _room(found: Structure, count: Expr) -> Iterator[Expr]:
    if found.kind == "polygon":
        yield plus(count, -3)
        return
    rules, bounds = found.rules, found.bounds
    for n in (plus(minus(high, low), 1) for low in bounds.lows for high in bounds.highs):
        pairs = divided(times(n, plus(n, -1)), literal(2))
        if found.kind in ("tree", "parents"):
            yield from (plus(minus(count, n), 1), plus(minus(n, count), -1))
        elif found.kind == "chain":
            yield plus(minus(n, times(literal(sum(found.gaps)), count)), found.gaps[1] - 1)
        elif found.kind == "graph":
            yield from _room_in_graph(found, n, pairs, count)
        elif "unique" in rules and rules & {"strict", "ascending", "descending"}:
            most = times(literal(2), pairs) if found.kind == "pairs" else pairs
            yield minus(most if "strict" in rules else plus(most, n), count)


def _room_in_graph(found: Structure, n: Expr, pairs: Expr, count: Expr) -> Iterator[Expr]:
    rules = found.rules
    if "spanning" in rules:
        yield plus(minus(count, n), 1)
    if len(found.ends) == 2:
        yield either(compare(found.ends[0], "==", found.ends[1]), literal(0), plus(count, -1))
    if "plain" in rules:
        most = divided(times(n, n), literal(4)) if "two_sided" in rules else pairs
        both_ways = "directed" in rules and not rules & {"acyclic", "ascending", "descending"}
        yield minus(times(literal(1 + both_ways), most), count)
    elif rules & {"acyclic", "two_sided"}:
        yield minus(times(plus(n, -1), literal(count.span.high)), count)
