"""A first `input.spec` for a problem that has only tests.

Reading every test by a guessed layout gives each field's tokens, from which the types and bounds
follow.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from pctool.spec.infer.columns import Column
from pctool.spec.infer.form import HIGH, LOW, Case, Field, Form, Misfit, form_of
from pctool.spec.infer.layout import layouts, split_lines
from pctool.spec.infer.source import source_of
from pctool.spec.parse.parser import parse_spec
from pctool.spec.predicates.record import Edges, Items
from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.source import SpecError
from pctool.spec.validate.validator import InvalidInput, validate

_HEADER = (
    "# A draft from the tests: check the names and the observed bounds against the statement.\n"
)
_SAMPLE_TESTS = 24
_SAMPLE_BYTES = 400_000
_LAYOUTS_TRIED = 4

Columns = dict[Field, Column]
Describer = Callable[[Form, Columns, Sequence[bytes]], str]


def draft_spec(inputs: Sequence[bytes]) -> str | None:
    """The source of a spec that accepts every input, if a useful one is found."""
    return described(readable(inputs), _drafted)


def described(tests: Sequence[bytes], describe: Describer) -> str | None:
    """By the likeliest layout that reads all the tests, and that `describe` does not refuse."""
    found = layouts(list(map(split_lines, sample_of(tests)))) if tests else []
    for layout in found[:_LAYOUTS_TRIED]:
        with suppress(Misfit, InvalidInput, SpecError):
            form = form_of(layout)
            return describe(form, _columns(form, tests), tests)
    return None


def readable(inputs: Sequence[bytes]) -> list[bytes]:
    """The different inputs in order of size; none if any is not plain lines of text."""
    tests = sorted(set(inputs), key=lambda data: (len(data), data))
    try:
        chars = set[str]().union(*(data.decode() for data in tests)) - {"\n"}
    except UnicodeDecodeError:
        return []
    is_plain = chars and "\r" not in chars and all(data.endswith(b"\n") for data in tests)
    return tests if is_plain else []


def sample_of(tests: Sequence[bytes]) -> list[bytes]:
    """Tests of all sizes but the largest, which would only slow the search."""
    small = [data for data in tests if len(data) <= _SAMPLE_BYTES]
    return small[:: len(small) // _SAMPLE_TESTS + 1] if len(small) >= 3 else list(tests[:3])


def _columns(form: Form, tests: Sequence[bytes]) -> Columns:
    columns = {one: Column(one.kind == "text") for one in form.fields}
    numbers_of_cases = []
    for data in tests:
        cases = form.read(data)
        numbers_of_cases.append(len(cases))
        for case in cases:
            _observe(form, columns, case)
    form.cases.ends[LOW].seen = min(numbers_of_cases)
    form.cases.ends[HIGH].seen = max(numbers_of_cases)
    return columns


def _drafted(form: Form, columns: Columns, tests: Sequence[bytes]) -> str:
    source = _HEADER + source_of(form, lambda one: columns[one].type_source(one.is_count))
    for data in tests:
        if violation := validate(parse_spec(source), data):
            raise InvalidInput(violation)
    for claim in _guessed_claims(form, columns):
        longer = f"{source}{'    ' * (form.repeat != 'once')}assert {claim}\n"
        with suppress(SpecError):  # the predicate takes other arguments
            if not any(validate(parse_spec(longer), data) for data in tests):
                source = longer
    return source


def _observe(form: Form, columns: Columns, case: Case) -> None:
    counts: dict[str, int] = {}
    for one, column in columns.items():
        tokens = form.tokens(one, case)
        column.observe(tokens, counts)
        is_size = one.is_count or (one.block == 0 and len(form.blocks) > 1)
        if is_size and form.is_single(one) and column.is_whole:
            counts |= {one.name: int(tokens[0]), f"{one.name} - 1": int(tokens[0]) - 1}


def _guessed_claims(form: Form, columns: Columns) -> Iterator[str]:
    for block in form.blocks:
        fields = block.arms.get(None, [])
        if not block.count and fields and fields[-1].count and columns[fields[-1]].ceiling:
            yield from _claims(Items(unique=True, consecutive=True), fields[-1:], columns)
        size, is_one_less, _ = (block.count or "").partition(" - 1")
        ends = [one for one in fields[:2] if not one.count and columns[one].is_whole]
        if is_one_less and len(ends) == 2:
            yield from _claims(Edges(spanning=True, fewest=True), ends, columns, size)


def _claims(
    shape: Items | Edges, lists: list[Field], columns: Columns, *size: str
) -> Iterator[str]:
    """A call of each predicate that has this shape."""
    start = ["start=0"] * (min(columns[one].ends[0] for one in lists) == 0)
    for name, predicate in PREDICATES.items():
        if predicate.shape == shape:
            yield f"{name}({', '.join([*size, *(one.name for one in lists), *start])})"
