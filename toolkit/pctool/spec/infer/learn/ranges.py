"""The bounds of numbers and lengths, as far as small probes show them."""

from collections.abc import Sequence

from pctool.spec.infer.form import HIGH, LOW, Case, Field, value_of
from pctool.spec.infer.learn.hints import (
    ENDLESS,
    LONGEST,
    ceiling_of,
    hints_for,
    is_named,
    is_open,
    named_beyond,
)
from pctool.spec.infer.learn.places import Place, changed, places_of
from pctool.spec.infer.learn.probing import Prober, bisected, furthest, spaced
from pctool.spec.infer.learn.relations import (
    breaches,
    evidence,
    holds,
    relations,
    times_met,
    try_to_break,
)

_WIDTH = 4  # hints in a batch


def is_bounded(one: Field) -> bool:
    return one.kind != "choice" and not one.length


def learn_range(prober: Prober, one: Field) -> None:
    prober.note(one, prober.cases)
    if one.ends[HIGH].seen is not None:
        for side in (HIGH, LOW):
            _learn_end(prober, one, side)


def _learn_end(prober: Prober, one: Field, side: int) -> None:
    form, bound = prober.form, one.ends[side]
    places = places_of(prober, one, side)
    is_size = one.is_count and side == HIGH  # its limit is beyond small probes
    stop = None if is_size else _reach(prober, one, side, places[:1], hints_only=True)
    rows = evidence(form, one, side, prober.cases)
    open_relations = [each for each in relations(form, one) if holds(each, side, rows)]
    if stop is not None and _has_stopped(prober, one, side, places[0]):
        seen = side * (bound.seen or 0) - (side == LOW)  # a relation must be as tight somewhere
        open_relations = [
            each
            for each in open_relations
            if any(side * value_of(each, v) <= seen for v, _ in rows)
        ]
    if open_relations:
        try_to_break(prober, one, side, places[:5], open_relations)
        rows = evidence(form, one, side, prober.cases)
    prober.note(one, prober.cases)
    met = [each for each in open_relations if holds(each, side, rows) and times_met(each, rows) > 1]
    bound.relation = min(
        met, key=lambda each: sum(side * value_of(each, values) for values, _ in rows), default=None
    )
    if stop is None or is_open(prober, one, stop):
        bound.constant = None
    elif bound.relation:
        bound.constant = bound.seen if _has_a_constant_too(prober, one, side) else None
    else:
        bound.constant = _constant(prober, one, side, places, stop)


def _reach(
    prober: Prober,
    one: Field,
    side: int,
    places: Sequence[Place],
    start: int | None = None,
    hints_only: bool = False,
) -> int:
    """The furthest size that is accepted in any of the places. Its case is kept."""
    sizes = [one.size(case[one.block][row][index]) for case, row, index, _ in places]
    start = side * max(side * size for size in (sizes if start is None else [*sizes, start]))
    found: dict[int, Case] = {}

    def passes(values: list[int]) -> list[bool]:
        options = [[c for p in places for c in changed(prober, one, p, side * v)] for v in values]
        accepted = zip(values, prober.first_accepted(options), strict=True)
        found.update((value, case) for value, case in accepted if case)
        return [value in found for value in values]

    ceiling = ceiling_of(one)
    hints = hints_for(prober, one, side) | ({ceiling} if ceiling == ENDLESS else set())
    width, stop = 2 if ceiling == LONGEST else _WIDTH, side * start
    if side == LOW:  # most numbers are never negative
        stop = furthest(passes, stop, 1, {-2, -1, 0, 1}, width, hints_only=True)
    if side == HIGH or (not (one.is_count or ceiling == LONGEST) and stop > 0) or stop < -2:
        stop = furthest(passes, stop, ceiling, hints, width, hints_only)
    if stop in found and not is_open(prober, one, stop):
        prober.note(one, [found[stop]])
        prober.keep(found[stop])
    return side * stop


def _has_a_constant_too(prober: Prober, one: Field, side: int) -> bool:
    """As in `int(1, min(n, 20))`: it stops at a number of the source, with the relation unmet."""
    relation, seen = one.ends[side].relation or "", one.ends[side].seen or 0
    if not is_named(prober, one, seen) or (side == HIGH and seen not in prober.hints.numbers):
        return False
    roomy = [
        (case, number, one.index, values)
        for case in prober.cases
        for number, _, values in prober.form.rows(one, case)
        if side * (value_of(relation, values) - seen) > (side == HIGH)
    ]
    further = [c for place in spaced(roomy, 6) for c in changed(prober, one, place, seen + side)]
    return bool(roomy) and not any(prober.accepts(further))


def _constant(
    prober: Prober, one: Field, side: int, places: Sequence[Place], stop: int
) -> int | None:
    """Where there is no relation, and the first search got to `stop`."""
    seen = one.ends[side].seen or 0
    if stop == seen and is_named(prober, one, stop) and _has_stopped(prober, one, side, places[0]):
        return stop
    if (stated := _stated_bound(prober, one, side)) is not None:
        return stated
    stop = _reach(prober, one, side, places[:3], seen)
    if is_open(prober, one, stop):
        return None
    reached = prober.first_accepted([changed(prober, one, place, stop) for place in places[:4]])
    is_agreed = one.kind in ("int", "real") and prober.form.is_single(one) and all(reached)
    return stop if is_agreed else named_beyond(prober, one, side, stop)


def _has_stopped(prober: Prober, one: Field, side: int, place: Place) -> bool:
    return not any(prober.accepts(changed(prober, one, place, (one.ends[side].seen or 0) + side)))


def _stated_bound(prober: Prober, one: Field, side: int) -> int | None:
    """The bound that the validator checks as it reads, whatever its other rules are."""
    if one.count or one.kind not in ("int", "real"):
        return None
    case = prober.contexts(one, 1)[0]
    row = next(prober.form.rows(one, case))[0]
    start, hints = side * (one.ends[side].seen or 0), hints_for(prober, one, side)
    ceiling = 2 * max(start, *hints, 500 * 10 ** one.digits[1]) + 1

    def passes(size: int) -> bool:
        return prober.gets_past(case, one, row, {one: side * size})

    if passes(ceiling) or not passes(start):
        return None
    size = side * bisected(passes, start, ceiling - 1, hints)
    return size if is_named(prober, one, size) else None


def look_past_rules(prober: Prober, one: Field) -> None:
    """Where the validators have rules that were not found, those may have passed for bounds."""
    for side, bound in one.ends.items():
        is_usual = not bound.relation and side == LOW and bound.constant in (0, 1)
        if is_usual or not is_bounded(one) or not prober.contexts(one, 1):
            continue
        if (stated := _stated_bound(prober, one, side)) is not None:
            _, _, values = next(prober.form.rows(one, prober.contexts(one, 1)[0]))
            bound.constant = stated
            if bound.relation and side * stated > side * value_of(bound.relation, values):
                bound.relation = None


def check_relations(prober: Prober) -> None:
    """A relation may hold by chance, so each is tried where it is tightest until all stand."""
    form = prober.form
    ends = [(one, side) for one in form.fields if is_bounded(one) for side in (HIGH, LOW)]
    while ends := [(one, side) for one, side in ends if one.ends[side].relation]:
        prober.keep_accepted([cases for one, side in ends for cases in breaches(prober, one, side)])
        ends = [
            (one, side)
            for one, side in ends
            if not holds(
                one.ends[side].relation or "", side, evidence(form, one, side, prober.cases)
            )
        ]
        for one, side in ends:
            _learn_end(prober, one, side)
