"""Bounds that depend on earlier values, such as `k <= n`."""

from collections.abc import Sequence
from itertools import combinations

from pctool.spec.infer.form import HIGH, LOW, ROUND, Bound, Case, Field, Form, Values, value_of
from pctool.spec.infer.learn.edits import token_count
from pctool.spec.infer.learn.hints import ceiling_of
from pctool.spec.infer.learn.places import Place, changed
from pctool.spec.infer.learn.probing import Prober, spaced

_MOST_VERTICES = 10**6


def relations(form: Form, one: Field) -> list[str]:
    """What a bound of the field may be, in terms of earlier values; the likeliest first."""
    if one.kind == "real":
        return []
    line = form.blocks[one.block].arms[one.arm]
    sizes = [f.name for f in form.sizes if f.block < one.block]
    own = [f.name for f in line if f.kind == "int" and f.index < one.index]
    names = [*sizes, *own, *[ROUND] * bool(form.blocks[one.block].count)]
    found = [f"{name}{shift}" for shift in ("", " - 1", " + 1") for name in names]
    found += [f"{ROUND} + 2"] * (ROUND in names)
    known = [*sizes, *own] if form.is_single(one) else sizes
    for n in known:
        forms = ("N * (N - 1) // 2", "N * (N - 1)", "N * N", "N * (N + 1) // 2", "2 * N", "N // 2")
        found += [each.replace("N", n) for each in (*forms, "-N", "N - 2")]
    for a, b in combinations(known, 2):
        found += [f"{a} * {b}", f"{a} * {b} - 1", f"{a} + {b}", f"{a} - {b}"]
    return found


def evidence(form: Form, one: Field, side: int, cases: Sequence[Case]) -> list[tuple[Values, int]]:
    """For each row, the values before the field and its furthest size there."""
    pick = max if side == HIGH else min
    return [
        (values, pick(map(one.size, row[one.index : None if one.count else one.index + 1])))
        for case in cases
        for _, row, values in form.rows(one, case)
    ]


def holds(relation: str, side: int, rows: Sequence[tuple[Values, int]]) -> bool:
    return all(side * size <= side * value_of(relation, values) for values, size in rows)


def times_met(relation: str, rows: Sequence[tuple[Values, int]]) -> int:
    """At how many different values it is reached."""
    return len({size for values, size in rows if size == value_of(relation, values)})


def guess_ranges(prober: Prober, fields: Sequence[Field]) -> None:
    """Only so that rows can be made to fit other sizes before the true bounds are known."""
    form = prober.form
    for one in fields:
        prober.note(one, prober.cases)
    for one in (f for f in fields if f.kind == "int" and not form.is_single(f)):
        peers = [f for f in form.blocks[one.block].arms[one.arm][:2] if f.kind == "int"]
        peers = peers if one in peers and not (one.count or one.is_count) else [one]
        low = min(1, *(f.ends[LOW].seen or 0 for f in peers))
        one.ends[LOW].constant = low
        one.ends[HIGH].relation = size_reached(prober, peers)


def size_reached(prober: Prober, peers: Sequence[Field]) -> str | None:
    """An earlier size that these fields reach and never exceed, as vertices do."""
    form, from_zero = prober.form, min(f.ends[LOW].seen or 0 for f in peers) == 0
    rows = [row for f in peers for row in evidence(form, f, HIGH, prober.cases)]
    sizes = (f"{f.name}{' - 1' * from_zero}" for f in form.sizes if f.block < peers[0].block)
    return next((size for size in sizes if holds(size, HIGH, rows) and times_met(size, rows)), None)


def try_to_break(
    prober: Prober, one: Field, side: int, places: Sequence[Place], open_relations: Sequence[str]
) -> None:
    """Keeps the furthest case in each place, among those at a relation's value and just past it."""
    plans = [(place, _sizes_to_try(one, side, place, open_relations)) for place in places]
    options = [changed(prober, one, place, size) for place, sizes in plans for size in sizes]
    results = iter(prober.first_accepted(options))
    for _, sizes in plans:
        accepted = [case for _ in sizes if (case := next(results))]
        for case in accepted[-1:]:
            prober.keep(case)


def _sizes_to_try(one: Field, side: int, place: Place, open_relations: Sequence[str]) -> list[int]:
    case, row, index, values = place
    now = side * one.size(case[one.block][row][index])
    limits = sorted({side * value_of(relation, values) for relation in open_relations})
    nearest = [limit for limit in limits if now <= limit < ceiling_of(one)]
    chosen = {*nearest[:2], *spaced(nearest[2:], 4 if one.is_count else 1)}
    return [side * size for size in sorted(chosen | {limit + 1 for limit in chosen}) if size > now]


def breaches(prober: Prober, one: Field, side: int) -> list[list[Case]]:
    """Cases that are just past the relation, or as far as the field has gone elsewhere."""
    relation, furthest_seen = one.ends[side].relation or "", one.ends[side].seen or 0
    by_limit: dict[int, Place] = {}
    for case in sorted(prober.cases, key=token_count, reverse=True):
        for number, _, values in prober.form.rows(one, case):
            by_limit[value_of(relation, values)] = (case, number, one.index, values)
    limits = spaced(sorted(by_limit, key=lambda limit: side * limit), 4, from_first=True)
    found = [
        [
            case
            for size in {limit + side, furthest_seen}
            if side * size > side * limit
            for case in changed(prober, one, by_limit[limit], size)
        ]
        for limit in limits
    ]
    if ROUND in relation.split():
        at = one.block
        found += [[[*c[:at], c[at][::-1], *c[at + 1 :]]] for c in prober.contexts(one, 3)]
    return found


def infer_labels(form: Form, cases: Sequence[Case]) -> None:
    """A validator may hold a vertex only to the greatest `n`, where the tests hold it to `n`.

    If one such field reaches `n`, the other columns are vertices too, though few tests show it.
    """
    for size in (f for f in form.sizes[:1] if not f.is_count and f.top <= _MOST_VERTICES):
        labels, is_met = {}, False
        for one in (f for f in form.fields if f.kind == "int" and f.block > size.block):
            bound, name = one.ends[HIGH], f"{size.name}{' - 1' * (one.ends[LOW].constant == 0)}"
            rows = evidence(form, one, HIGH, cases)
            if not bound.relation and 0 <= size.top - one.top <= 1 and holds(name, HIGH, rows):
                is_met = is_met or times_met(name, rows) > 0
                if times_met(name, rows) or not form.is_single(one):
                    labels[one] = Bound(bound.seen, None, name)
        for one in labels if is_met else ():
            one.ends[HIGH] = labels[one]
