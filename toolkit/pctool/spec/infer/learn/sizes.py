"""The limits that only large inputs reach: of counts, and of sizes taken together.

A large input is slow to make and to check. So a count is first tried in an input that ends right
after it: if the validator complains as it does of any input that ends there, the count has passed.
"""

from contextlib import suppress

from pctool.spec.infer.form import HIGH, LOW, Case, Field, value_of
from pctool.spec.infer.learn.edits import Pins, Style, TooLarge, token_count
from pctool.spec.infer.learn.hints import (
    hints_for,
    is_named,
    named_beyond,
)
from pctool.spec.infer.learn.probing import Prober, bisected
from pctool.spec.infer.learn.relations import (
    evidence,
    holds,
    relations,
)
from pctool.spec.infer.source import number_source

MOST_TOKENS = 1_100_000  # in a whole probe
_MOST_COUNT = 10**7 + 1  # beyond it, a validator may fail for want of memory
_TOKENS_IN_CASES = 300_000
_USUAL_CASES = 100  # where the validator takes any number


def learn_limits(prober: Prober) -> None:
    """As far as complaints and small inputs show them."""
    form = prober.form
    peaks: dict[Field, int] = {}  # greatest values that can stand together
    for one in form.fields:
        is_size, bound = one in form.sizes, one.ends[HIGH]
        if not (is_size or one.is_count) or not prober.contexts(one, 1):
            continue
        earlier = {f: top for f, top in peaks.items() if f.block == one.block or not f.is_count}
        if one.is_count and not (bound.relation and earlier and is_size):
            _learn_count(prober, one, earlier)
        values = form.values(prober.contexts(one, 1)[0], len(form.blocks))
        values |= {f.name: top for f, top in earlier.items()}
        if not is_size or (allowed := one.limit(HIGH, values)) is None:
            continue
        allowed = min(allowed, _MOST_COUNT) if one.is_count else allowed
        peaks[one] = (_greatest(prober, one, earlier, allowed) if earlier else None) or allowed
        if peaks[one] < allowed:
            _explain(prober, one, peaks[one], earlier)


def _learn_count(prober: Prober, one: Field, earlier: Pins) -> None:
    bound, most = one.ends[HIGH], _greatest(prober, one, {}, _MOST_COUNT)
    if most == _MOST_COUNT and not bound.relation:
        case = prober.contexts(one, 1)[0]
        row = next(prober.form.rows(one, case))[0]
        beyond = sorted(n for n in prober.hints.numbers if _MOST_COUNT <= n < 2**31)
        stops = (n for n in beyond if not prober.gets_past(case, one, row, {one: n + 1}))
        bound.constant = next(
            (n for n in stops if prober.gets_past(case, one, row, {one: n})), None
        )
    if not most or most == _MOST_COUNT or (bound.relation and most <= one.top):
        return
    form, case = prober.form, prober.contexts(one, 1)[0]
    row, _, values = next(form.rows(one, case))
    rows = evidence(form, one, HIGH, prober.cases)
    exact = [
        r for r in relations(form, one) if value_of(r, values) == most and holds(r, HIGH, rows)
    ]
    if exact and earlier and prober.gets_past(case, one, row, {**earlier, one: most + 1}):
        bound.relation = exact[0]
    elif not (exact and bound.relation):
        bound.constant = named_beyond(prober, one, HIGH, most)


def _explain(prober: Prober, one: Field, peak: int, earlier: Pins) -> None:
    """Why the field goes only so far when the earlier ones are at their greatest."""
    if one.ends[HIGH].constant is None and is_named(prober, one, peak) and peak >= one.top:
        one.ends[HIGH].constant = peak
        return
    joint = [
        f"{other.name} {sign} {one.name} <= {number_source(str(total))}"
        for other, top in earlier.items()
        for total in sorted(prober.hints.numbers)
        for sign, rest in (("*", total // max(top, 1)), ("+", total - top))
        if rest == peak
    ]
    prober.form.blocks[one.block].after += joint[:1]


def _greatest(prober: Prober, one: Field, pins: Pins, ceiling: int) -> int | None:
    """Beside these values of earlier fields. None if not even its least value passes."""
    case = prober.contexts(one, 1)[0]
    row, _, values = next(prober.form.rows(one, case))
    values |= {f.name: top for f, top in pins.items()}
    start = max(one.limit(LOW, values) or 0, 1) if pins else one.top
    hints = hints_for(prober, one, HIGH)
    hints |= {size for h in hints for top in pins.values() for size in (h // max(top, 1), h - top)}

    def passes(size: int) -> bool:
        if any(f.is_count for f in (one, *pins)):
            return prober.gets_past(case, one, row, {**pins, one: size})
        return any(prober.accepts(prober.refits(case, {**pins, one: size})))

    with suppress(TooLarge):
        if passes(ceiling):
            return ceiling
        if not pins or passes(start):
            return bisected(passes, start, ceiling - 1, hints)
    return None


def learn_limit_slowly(prober: Prober, one: Field) -> None:
    """For a validator that says nothing, or checks a count only after it has read the rest."""
    bound, styles = one.ends[HIGH], list(Style)
    if not one.is_count or bound.constant or bound.relation or not prober.contexts(one, 1):
        return
    case, start = prober.contexts(one, 1)[0], one.top
    row = next(prober.form.rows(one, case))[0]

    def passes(size: int) -> bool:
        is_accepted = whole_case(prober, case, {one: size}, styles, row) is not None
        if is_accepted:
            bound.seen = size  # in case the time runs out
        return is_accepted

    most = bisected(passes, start, MOST_TOKENS, hints_for(prober, one, HIGH) | {MOST_TOKENS})
    bound.constant = named_beyond(prober, one, HIGH, most) if most < MOST_TOKENS else start


def whole_case(
    prober: Prober, case: Case, pins: Pins, styles: list[Style], row: int | None = None
) -> Case | None:
    """An accepted case with these sizes. Once a style serves a large one, `styles` is only that."""
    tried = []
    for style in styles:
        with suppress(TooLarge):
            new = prober.editor.refitted(case, pins, style, 3 * MOST_TOKENS, row)
            if new not in tried and prober.accepts([new])[0]:
                styles[:] = [style] if token_count(new) > 1000 else styles
                return new
            tried.append(new)
    return None


def learn_cases(prober: Prober) -> None:
    """How many a file may have."""
    form, bounds = prober.form, prober.form.cases.ends
    if form.repeat == "once":
        return
    case, start = min(prober.cases, key=token_count), form.cases.top or 1

    def is_accepted(count: int) -> bool:
        return prober.oracle.accepts([form.write([case] * count)])[0]

    def gets_past(count: int) -> bool:
        return prober.complaint(b"%d\n" % count) == prober.complaint(b"%d\n" % start)

    hints = hints_for(prober, form.cases, HIGH)
    if form.repeat == "counted" and not gets_past(_MOST_COUNT):
        bounds[HIGH].constant = bisected(gets_past, start, _MOST_COUNT - 1, hints)
    else:
        ceiling = _TOKENS_IN_CASES // max(token_count(case), 1)
        most = bisected(is_accepted, start, ceiling, hints | {ceiling})
        bounds[HIGH].constant = most if most < ceiling else max(start, _USUAL_CASES)
    bounds[LOW].constant = 0 if is_accepted(0) else prober.copies
