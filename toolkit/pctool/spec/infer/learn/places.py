"""The cases and tokens in which a field is probed."""

from collections.abc import Iterator, Sequence

from pctool.spec.infer.form import Case, Field, Values
from pctool.spec.infer.learn.edits import spelled, with_token
from pctool.spec.infer.learn.probing import Prober

_CONTEXTS = 3

Place = tuple[Case, int, int, Values]  # a row, a token in it, and the values before it


def places_of(prober: Prober, one: Field, side: int) -> list[Place]:
    """In each context where the field goes furthest, and then at both ends."""
    best, others = [], []
    for case in prober.contexts(one, _CONTEXTS):
        spots = [
            (case, number, index, values)
            for number, row, values in prober.form.rows(one, case)
            for index in range(one.index, len(row) if one.count else one.index + 1)
        ]
        best.append(max(spots, key=lambda s: side * one.size(case[one.block][s[1]][s[2]])))
        others += [s for s in (spots[-1], spots[0]) if s is not best[-1]]
    return [*best[:1], *others[:2], *best[1:], *others[2:4]]


def changed(prober: Prober, one: Field, place: Place, size: int) -> list[Case]:
    case, row, index, _ = place
    if size < 0 and (one.is_count or one.kind not in ("int", "real")):
        return []
    if one.count or one.kind != "int":
        token = spelled(one, size, case[one.block][row][index])
        return [with_token(case, one.block, row, index, token)] * bool(token or one.kind == "text")
    return prober.refits(case, {one: size}, row)


def spread_sizes(prober: Prober) -> None:
    """Adds cases whose sizes are roomy and all differ, so that bounds can be told apart."""
    sizes = prober.form.sizes[::-1]
    if not sizes:
        return
    case = prober.contexts(sizes[0], 1)[0]
    # Sizes that bound each other can only grow together.
    together = {
        one: int(case[one.block][0][one.index]) + 3 for one in sizes if one.block == sizes[-1].block
    }
    prober.keep(case := prober.first_accepted([prober.refits(case, together)])[0] or case)
    for turn, one in enumerate(sizes):
        taken = prober.form.values(case, len(case))
        now = taken[one.name]
        wishes = _roomier(now, turn)
        options = [
            prober.refits(case, {one: size}) for size in wishes if size not in taken.values()
        ]
        prober.keep(case := next(filter(None, prober.first_accepted(options)), case))


def _roomier(size: int, turn: int) -> Iterator[int]:
    gaps = (4 + turn % 3, 2, 1) if size < 12 else (-size // 2, 1, -1)
    return (size + gap for gap in gaps)


def turn_pairs(prober: Prober, number: int, cases: Sequence[Case]) -> None:
    """Where two numbers of a row may change places, what is seen of one is seen of the other."""
    block = prober.form.blocks[number]
    kinds = [(one.kind, one.count, one.is_count) for one in block.arms.get(None, [])[:2]]
    if block.count and kinds == [("int", None, False)] * 2:
        turned = [
            [*case[:number], [[*row[1::-1], *row[2:]] for row in case[number]], *case[number + 1 :]]
            for case in cases
        ]
        prober.keep_accepted([[case] for case in turned])
