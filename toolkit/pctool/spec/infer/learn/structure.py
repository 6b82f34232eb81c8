"""Choosing among the layouts that fit the tests, by changing their counts and asking again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product

from pctool.spec.infer.form import (
    DECIMAL,
    HIGH,
    INTEGER,
    LOW,
    Block,
    Case,
    Field,
    Form,
    Misfit,
    arm_fields,
    form_of,
    value_of,
)
from pctool.spec.infer.layout import Layout, Test, layouts, split_lines, with_alternatives
from pctool.spec.infer.learn.edits import token_count, with_row, with_token
from pctool.spec.infer.learn.probing import SMALL, Hints, Oracle, Prober, spaced
from pctool.spec.infer.learn.relations import (
    guess_ranges,
    size_reached,
)
from pctool.spec.infer.learn.tokens import classify

_MOST_READINGS = 8
_SLACK = 1
_EXTRA_COST = 4  # a layout that needs so much more than the simplest fits only by chance
_SHORT_LINE = 6  # a longer one holds no counts
_MOST_TAGS = 6
_EXTREMES = ("0", "99", "99999")
_FIRST_LINES = 3


def learn_structure(tests: Sequence[bytes], oracle: Oracle, hints: Hints) -> Prober | None:
    """`tests` are in order of size."""
    examples = [*tests, *_neighbours(tests, oracle)]
    best: tuple[float, Prober] | None = None
    for given in (examples, tests):
        fitting = layouts(list(map(split_lines, given)), _SLACK)
        likely = [layout for layout in fitting if layout.cost <= fitting[0].cost + _EXTRA_COST]
        # Cases with counts of their own hardly fit by chance, though loops may say it in less.
        counted = [layout for layout in likely if layout.repeat == "counted"][:1]
        first = (p for p in _all_readings(counted, given, oracle, hints) if _has_counts(p.form))
        readings = chain(first, _all_readings(likely, given, oracle, hints))
        for prober in islice(readings, _MOST_READINGS):
            if (score := _resizable_share(prober) - _uneven_loops(prober) / 100) == 1:
                return prober
            best = best if best and best[0] >= score else (score, prober)
        if best:
            return best[1]
    return None


def _all_readings(
    found: Sequence[Layout], inputs: Sequence[bytes], oracle: Oracle, hints: Hints
) -> Iterator[Prober]:
    for layout in found:
        for each in with_alternatives(layout):
            yield from _readings(each, inputs, oracle, hints)


def _has_counts(form: Form) -> bool:
    return any(one.is_count and one.block < len(form.blocks) - 1 for one in form.sizes)


def _neighbours(tests: Sequence[bytes], oracle: Oracle) -> list[bytes]:
    """Valid inputs near the smallest tests, found without any idea of their layout."""
    small = [split_lines(data) for data in tests if len(data.split()) <= SMALL]
    chosen = [test for test in small if sum(map(len, test)) > 3][:1] or small[-1:]
    junk = [data + b"? ? ?\n" for data in tests[:1]]
    may_add = not any(oracle.accepts(junk))  # else the validator does not see where an input ends
    near = (each for test in chosen for each in _changes(test, may_add))
    inputs = list(dict.fromkeys("".join(f"{' '.join(x)}\n" for x in t).encode() for t in near))
    return [data for data, is_valid in zip(inputs, oracle.accepts(inputs), strict=True) if is_valid]


def _changes(test: Test, may_add: bool) -> Iterator[Test]:
    firsts = {len(line): i for i, line in reversed(list(enumerate(test)))}  # of each width
    lines = sorted({*range(len(test))[:_FIRST_LINES], *sorted(firsts.values())[:4], len(test) - 1})
    places = [
        (i, j)
        for i in lines
        if len(test[i]) <= _SHORT_LINE
        for j, token in enumerate(test[i][: 2 if i else None])
        if token.isdigit() and INTEGER(token)
    ]
    for (i, j), step in product(places, (1, -1) if may_add else (1,)):
        number = int(test[i][j])
        new = [*test[:i], [*test[i][:j], str(number + step), *test[i][j + 1 :]], *test[i + 1 :]]
        yield from [new] * (step == 1)
        if may_add and number <= SMALL:
            is_head = i == 0 or len(test[i]) == 1
            counted = [
                k for k in sorted({*lines, i + 1}) if k == i or (is_head and i < k < len(test))
            ]
            yield from _resized(new, i, counted, step)
    for i in lines:
        if may_add and test[i] and not DECIMAL(test[i][-1]):  # it may be free text
            yield [*test[:i], [*test[i], test[i][-1]], *test[i + 1 :]]
    if may_add:
        yield [*test, *test]
        yield [*test, test[-1]]
        if len(test[0]) == 1 and test[0][0].isdigit():
            yield [[str(2 * int(test[0][0]))], *test[1:], *test[1:]]


def _resized(test: Test, count_line: int, lines: Sequence[int], step: int) -> Iterator[Test]:
    """With one line, token or letter more or less."""
    for k in lines:
        line = test[k]
        if k > count_line:
            yield [*test[:k], *[line] * (1 + step), *test[k + 1 :]]
        if line and (k > count_line or len(line) > 1):
            yield [*test[:k], [*line[:-1], *line[-1:] * (1 + step)], *test[k + 1 :]]
    later = test[count_line + 1 :]
    if count_line == 0 and later and all(len(line) == len(later[0]) > 0 for line in later):
        head = test[: count_line + 1]
        wider = [[*line[:-1], *line[-1:] * (1 + step)] for line in later]
        yield [*head, *wider]
        yield [*head, *wider[:-1], *wider[-1:] * (1 + step)]
        yield [*head, *([x[0][:-1] + x[0][-1:] * (1 + step)] for x in later)]


def _readings(
    layout: Layout, inputs: Sequence[bytes], oracle: Oracle, hints: Hints
) -> Iterator[Prober]:
    """The layout, with each way to tie the lengths of its words to earlier numbers."""
    with suppress(Misfit):
        form = form_of(layout)
        files = [form.read(data) for data in inputs]
        cases = [case for file in files for case in file]
        options = [_lengths(form, one, cases) for one in form.fields]
        for lengths in islice(product(*options), 4):
            form = form_of(layout)
            for one, length in zip(form.fields, lengths, strict=True):
                one.length = length
                classify(one, [token for case in cases for token in form.tokens(one, case)])
            for one in form.sizes:
                one.is_count |= one.name in lengths
            prober = Prober(form, oracle, hints, _small(cases))
            if form.repeat != "once" and not any(prober.accepts(prober.cases[:1])):
                prober.copies = min(len(file) for file in files if file)
            guess_ranges(prober, form.fields)
            yield prober


def _lengths(form: Form, one: Field, cases: Sequence[Case]) -> list[str | None]:
    def is_length(size: Field) -> bool:
        return all(
            str(len(token)) == case[size.block][0][size.index]
            for case in cases
            for token in form.tokens(one, case)
        )

    tokens = [token for case in cases for token in form.tokens(one, case)]
    is_alone = len(form.blocks[one.block].arms[one.arm]) == 1 and not one.count
    is_word = any(len(token) > 1 for token in tokens) and (
        is_alone or not all(map(INTEGER, tokens))
    )
    earlier = [f for f in form.fields[: form.fields.index(one)] if form.is_single(f)]
    sizes = [f for f in earlier if is_word and not one.is_count and is_length(f)]
    return [*(f.name for f in sorted(sizes, key=lambda f: f.is_count)), None]


def _small(cases: Sequence[Case]) -> list[Case]:
    unique = list({repr(case): case for case in cases}.values())
    small = [case for case in unique if token_count(case) <= SMALL]
    return small[:60] or sorted(unique, key=token_count)[:2]


def _resizable_share(prober: Prober) -> float:
    """Of the counts and other sizes, those that can change if what they count changes too."""
    counts = [one for one in prober.form.fields if one.is_count or one in prober.form.sizes]
    options = [
        [
            new
            for case in prober.contexts(one, 2)
            for number, row, _ in islice(prober.form.rows(one, case), 1)
            for size in sorted(
                {int(row[one.index]) + step for step in (1, -1)}
                | ({1, 2} if one.is_count else set())
            )
            if 0 < size != int(row[one.index])
            for new in prober.refits(case, {one: size}, number)
        ]
        for one in counts
    ]
    accepted = prober.keep_accepted(options)
    if prober.form.repeat != "once":
        more = prober.form.write(prober.cases[:1] * (prober.copies + 1))
        return (accepted + prober.oracle.accepts([more])[0]) / (len(counts) + 1)
    return accepted / len(counts) if counts else 1


def _uneven_loops(prober: Prober) -> int:
    """Those whose first and last rows allow different things, as if one did not belong."""
    pairs = []
    for number, block in enumerate(prober.form.blocks):
        case = next((case for case in prober.cases if len(case[number]) > 2), None)
        if case and block.count and not block.tag and not any(f.count for f in block.arms[None]):
            rows = case[number]
            others = (
                [[*row[:-1], token] for row in rows[1:2] for token in (row[-1], *_EXTREMES)]
                if rows[1]
                else []
            )
            pairs.append(
                [[with_row(case, number, at, row) for row in others] for at in (0, len(rows) - 1)]
            )
    prober.accepts([case for pair in pairs for cases in pair for case in cases])
    return sum(prober.accepts(first) != prober.accepts(last) for first, last in pairs)


def split_by_tag(prober: Prober, number: int) -> Block | None:
    """The loop as a `match`, if its first token has few values and they allow different lines."""
    form = prober.form
    block = form.blocks[number]
    fields = block.arms.get(None, [])
    if not (
        len(fields) > 1 and block.count and block.lines == 1 and _has_few_values(prober, fields[0])
    ):
        return None
    widths = {row[0]: len(row) - 1 for case in prober.cases for row in case[number]}
    retagged = [
        with_token(case, number, at, 0, tag)
        for case in prober.cases
        for at, row in enumerate(case[number])
        for tag in widths
        if tag != row[0]
    ]
    shapes = {(row[0], len(row) - 1) for case in prober.cases for row in case[number]}
    if len(shapes) > len(widths) or prober.accepts(spaced(retagged, 40)).count(False) < 2:
        return None
    arms: dict[str | None, list[Field]] = {
        tag: arm_fields(form, number, tag, width) for tag, width in sorted(widths.items())
    }
    for one in (one for arm in arms.values() for one in arm):
        classify(one, [token for case in prober.cases for token in form.tokens(one, case)])
    return Block(block.count, arms, form.new_name(["kind"]))


def _has_few_values(prober: Prober, one: Field) -> bool:
    low, high = (one.ends[side].seen or 0 for side in (LOW, HIGH))
    if one.kind != "int":
        return one.kind == "choice" or (high == 1 and len(one.chars) <= _MOST_TAGS)
    relation = one.ends[HIGH].relation or size_reached(prober, [one])
    places = [  # where no relation would forbid one more
        (case, number)
        for case in prober.contexts(one, 3)
        for number, _, values in islice(prober.form.rows(one, case), 1)
        if not relation or value_of(relation, values) > high
    ]
    beyond = [new for case, at in places for new in prober.refits(case, {one: high + 1}, at)]
    if high - low >= _MOST_TAGS or not beyond or any(prober.accepts(beyond)):
        return False
    # A vertex may be rejected for a rule of the whole graph, which is checked after the last line.
    case, at = places[0]
    return not (relation and prober.gets_past(case, one, at, {one: high + 1}))
