"""A spec from a few tests and the validators that accept them.

The tests give a layout. The validators then judge many inputs that are close to the tests, and each
bound goes as far as they allow.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from pctool.spec.infer.draft import draft_spec, readable, sample_of
from pctool.spec.infer.form import HIGH, LOW, Block, Bound, Case, Field, Misfit
from pctool.spec.infer.learn.asserts import learn_asserts
from pctool.spec.infer.learn.edits import TooLarge
from pctool.spec.infer.learn.places import spread_sizes, turn_pairs
from pctool.spec.infer.learn.probing import Hints, Oracle, OutOfTime, Prober
from pctool.spec.infer.learn.ranges import check_relations, is_bounded, learn_range, look_past_rules
from pctool.spec.infer.learn.relations import (
    evidence,
    guess_ranges,
    holds,
    infer_labels,
)
from pctool.spec.infer.learn.sizes import learn_cases, learn_limit_slowly, learn_limits
from pctool.spec.infer.learn.structure import learn_structure, split_by_tag
from pctool.spec.infer.learn.tokens import learn_kinds, learn_letters
from pctool.spec.infer.learn.totals import learn_total
from pctool.spec.infer.source import quoted, source_of, type_source
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.source import SpecError
from pctool.spec.validate.validator import InvalidInput, validate

_SMALL_BYTES = 10_000
_HEADER = "# Learnt from the tests and the validators: check it against the statement.\n"
_CUT_SHORT = "# The time ran out, so some bounds are only as far as the probes got.\n"


def learnt_spec(inputs: Sequence[bytes], oracle: Oracle, hints: Hints) -> str | None:
    """The source of a spec that accepts every input. Without a better one, it is their draft."""
    tests = readable(inputs)
    with suppress(OutOfTime, Misfit, InvalidInput, SpecError):
        if tests and (prober := learn_structure(_small(tests), oracle, hints)):
            header = _HEADER + _CUT_SHORT * (not _learn(prober, tests))
            return header + _accepting(prober, tests)
    return draft_spec(inputs)


def _small(tests: Sequence[bytes]) -> list[bytes]:
    return sample_of([data for data in tests if len(data) <= _SMALL_BYTES] or tests[:1])


def _learn(prober: Prober, tests: Sequence[bytes]) -> bool:
    """Whether there was time for it all."""
    form = prober.form
    files = [form.read(data) for data in _small(tests)]
    form.cases.ends[LOW].seen = min(*map(len, files), prober.copies)
    form.cases.ends[HIGH].seen = max(map(len, files))
    tested = [case for file in files for case in file]
    steps: list[Callable[[], object]] = [
        partial(spread_sizes, prober),
        partial(_learn_kinds, prober, form.fields),
        *(partial(_learn_block, prober, number) for number in reversed(range(len(form.blocks)))),
        partial(check_relations, prober),
        partial(learn_cases, prober),
        partial(learn_limits, prober),
        partial(infer_labels, form, tested),
        partial(_learn_rules, prober),
    ]
    is_whole = True
    for step in steps:  # Complaints outlast verdicts, so counts are found even if a step ran out.
        try:
            step()
        except OutOfTime:
            is_whole = False
        except TooLarge:
            continue
    return is_whole


def _learn_rules(prober: Prober) -> None:
    steps = [] if learn_asserts(prober) else [look_past_rules]
    for step in (*steps, learn_limit_slowly, learn_total):
        for one in prober.form.fields:
            step(prober, one)


def _learn_kinds(prober: Prober, fields: Sequence[Field]) -> None:
    before = {one: (one.kind, one.digits) for one in fields}
    learn_kinds(prober, fields)
    if any((one.kind, one.digits) != before[one] for one in fields):  # sizes have other units now
        for one in fields:
            one.ends = {LOW: Bound(), HIGH: Bound()}
        guess_ranges(prober, fields)
    for one in fields:
        if one.kind == "word":
            one.name = prober.form.new_name(
                ["row" if one.length and not prober.form.is_single(one) else "s"]
            )


def _learn_block(prober: Prober, number: int) -> None:
    """Later fields come first, as they are made to fit each value that an earlier one is given."""
    blocks = prober.form.blocks
    whole, known = blocks[number], len(prober.cases)
    for one in reversed(fields := _fields(whole)):
        if one.index < 2 and len(fields) > 1:
            turn_pairs(
                prober, number, prober.contexts(one, 3) if one.index else prober.cases[known:]
            )
        _learn_field(prober, one)
    if tagged := split_by_tag(prober, number):
        blocks[number] = tagged
        guess_ranges(prober, _fields(tagged))
        _learn_kinds(prober, _fields(tagged))
        for one in reversed(_fields(tagged)):
            _learn_field(prober, one)
        if len({tuple(map(type_source, arm)) for arm in tagged.arms.values()}) == 1:
            blocks[number] = whole


def _fields(block: Block) -> list[Field]:
    return [one for arm in block.arms.values() for one in arm]


def _learn_field(prober: Prober, one: Field) -> None:
    learn_letters(prober, one)
    if is_bounded(one):
        learn_range(prober, one)
    if one.pattern and not one.count:
        claims = prober.form.blocks[one.block].inside.setdefault(one.arm, [])
        claims.append(f"matches({one.name}, {quoted(one.pattern)})")


def _accepting(prober: Prober, tests: Sequence[bytes]) -> str:
    """The source, without whatever a test breaks."""
    form = prober.form
    spec = parse_spec(source_of(form))
    for data in tests:
        if validate(spec, data):
            _admit(prober, data)
            spec = parse_spec(source_of(form))
    return source_of(form)


def _admit(prober: Prober, data: bytes) -> None:
    form = prober.form
    cases = form.read(data)
    for side in (LOW, HIGH):
        bound = form.cases.ends[side]
        bound.constant = side * max(side * len(cases), side * (bound.constant or bound.seen or 0))
    try:
        for one in form.fields:
            _widen(prober, one, cases)
    except ValueError as error:  # a word among what were numbers
        raise Misfit from error
    lists = [form.totals, *(c for b in form.blocks for c in (b.after, *b.inside.values()))]
    claims = [(each, claim) for each in lists for claim in each]
    for each in lists:
        each.clear()
    if violation := validate(parse_spec(source_of(form)), data):
        raise InvalidInput(violation)
    for each, claim in claims:
        each.append(claim)
        if validate(parse_spec(source_of(form)), data):
            each.pop()


def _widen(prober: Prober, one: Field, cases: Sequence[Case]) -> None:
    prober.note(one, cases)
    for side, bound in one.ends.items():
        if bound.relation and not holds(
            bound.relation, side, evidence(prober.form, one, side, cases)
        ):
            bound.relation = None
        if bound.constant is not None and side * (bound.seen or 0) > side * bound.constant:
            bound.constant = bound.seen
