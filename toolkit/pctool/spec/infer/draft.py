"""A first `input.spec` for a problem that has only tests.

A guessed layout is first written as a loose spec that takes any token. Reading every test with it
gives each field's tokens, from which the types and bounds follow.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from pctool.spec.infer.columns import Column, escaped_set, quoted
from pctool.spec.infer.layout import Count, Layout, LineFormat, Place, layouts
from pctool.spec.parse.parser import parse_spec
from pctool.spec.predicates.record import Edges, Items
from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.source import SpecError
from pctool.spec.validate.document import Document
from pctool.spec.validate.validator import InvalidInput, read_document, validate

_HEADER = (
    "# A draft from the tests: check the names and the observed bounds against the statement.\n"
)
_SAMPLE_TESTS = 24
_SAMPLE_BYTES = 400_000
_LAYOUTS_TRIED = 4

# The source of a field's type, from its name and whether it is a count or free text.
TypeOf = Callable[[str, bool, bool], str]


def draft_spec(inputs: Sequence[bytes]) -> str | None:
    """The source of a spec that accepts every input, if a useful one is found."""
    tests = sorted(set(inputs), key=lambda data: (len(data), data))
    try:
        chars = set[str]().union(*(data.decode() for data in tests)) - {"\n"}
    except UnicodeDecodeError:
        return None
    if not chars or "\r" in chars or not all(data.endswith(b"\n") for data in tests):
        return None
    sample = [
        [line.split(" ") if line else [] for line in data.decode().split("\n")[:-1]]
        for data in _sample(tests)
    ]
    for layout in layouts(sample)[:_LAYOUTS_TRIED]:
        with suppress(InvalidInput, SpecError):
            return _Draft(layout, tests, chars).source()
    return None


def _sample(tests: Sequence[bytes]) -> list[bytes]:
    """Tests of all sizes but the largest, which would only slow the search."""
    small = [data for data in tests if len(data) <= _SAMPLE_BYTES]
    return small[:: len(small) // _SAMPLE_TESTS + 1] if len(small) >= 3 else list(tests[:3])


@dataclass
class _Draft:
    layout: Layout
    tests: Sequence[bytes]
    chars: set[str]
    names: dict[Any, str] = field(default_factory=dict)  # by place
    columns: dict[str, Column] = field(default_factory=dict)
    counts: list[str] = field(default_factory=list)  # read once, and used to count something
    sizes: list[str] = field(default_factory=list)  # on the first line; they may bound something

    def source(self) -> str:
        self.name_counts()
        loose = parse_spec(self.render(self.loose_type, "0", "10**9"))
        numbers_of_cases = []
        for data in self.tests:
            units = self.units(read_document(loose, data))
            numbers_of_cases.append(len(units))
            for unit in units:
                self.observe(unit)
        ends = str(min(numbers_of_cases)), str(max(numbers_of_cases))
        source = _HEADER + self.render(self.observed_type, *ends)
        for data in self.tests:
            if violation := validate(parse_spec(source), data):
                raise InvalidInput(violation)
        for claim in self.guessed_claims():
            longer = f"{source}{'    ' * (self.layout.repeat != 'once')}assert {claim}\n"
            with suppress(SpecError):  # the predicate takes other arguments
                if not any(validate(parse_spec(longer), data) for data in self.tests):
                    source = longer
        return source

    def name_counts(self) -> None:
        used = [*self.layout.steps, *(s.count for s in self.layout.shapes if s.own_count is None)]
        places = sorted({one.place for one in used if one and one.place})
        if len(self.layout.steps) > 1 and self.layout.steps[0] is None:
            self.sizes = [self.name((0, j), "nmqk") for j in self.layout.shapes[0].sizes]
        self.counts = [self.name(place, "nmqk") for place in places]

    def name(self, key: Any, wishes: Sequence[str]) -> str:
        if key not in self.names:
            options = chain(wishes, (f"{wishes[0]}{i}" for i in count(2)))
            self.names[key] = next(o for o in options if o not in {*self.names.values(), "t"})
        return self.names[key]

    def loose_type(self, name: str, is_count: bool, is_text: bool) -> str:
        self.columns.setdefault(name, Column(is_text))
        if is_count:
            return "int(0, 10**9)"
        kind = "text(0" if is_text else "word(1"
        return f"{kind}, 10**9, {quoted('0' + escaped_set(self.chars))})"

    def observed_type(self, name: str, is_count: bool, is_text: bool) -> str:
        return self.columns[name].type_source(is_count)

    def render(self, type_of: TypeOf, fewest: str, most: str) -> str:
        limits = f"max={most}" + f", min={fewest}" * (fewest == "0")
        head = {
            "once": "",
            "counted": f"t: int({fewest}, {most})\nfor _ in cases(t):\n",
            "until": f"for _ in cases({limits}, until={quoted(self.layout.last_line)}):\n",
            "to the end": f"for _ in cases({limits}):\n",
        }[self.layout.repeat]
        lines = []
        for i, (step, shape) in enumerate(zip(self.layout.steps, self.layout.shapes, strict=True)):
            if step:
                lines.append(f"for _ in range({self.count_source(step, i)}):")
            lines += ["    " * bool(step) + line for line in self.lines(i, shape, type_of)]
        return head + "".join(f"{'    ' * bool(head)}{line}\n" for line in lines)

    def count_source(self, number: Count, step: int) -> str:
        if number.place is None:
            return str(number.offset)
        place: Place = (step, number.place[1]) if number.place[0] < 0 else number.place
        offset = f" {'+' if number.offset > 0 else '-'} 1" * bool(number.offset)
        return f"{f'{number.scale} * ' * (number.scale > 1)}{self.names[place]}{offset}"

    def lines(self, step: int, shape: LineFormat, type_of: TypeOf) -> list[str]:
        def declare(key: Any, wishes: Sequence[str], is_count: bool = False) -> str:
            name = self.name(key, wishes)
            return f"{name}: {type_of(name, is_count or name in self.counts, shape.is_text)}"

        if shape.is_text:
            return [declare((step, "text"), ["s"])]
        if shape.arms:
            lines = [f"match {self.name((step, 'kind'), ['kind'])}:"]
            for token, width in shape.arms:
                fields = [declare((step, token, j), "xyzlrijpgh") for j in range(width)]
                pattern = token if token.isdigit() and str(int(token)) == token else quoted(token)
                lines.append(f"    case {pattern}: {'; '.join(fields) or 'pass'}")
            return lines
        wishes = "uvwxyz" if self.layout.steps[step] and shape.width > 1 else "xyzpr"
        fields = [
            declare((step, j), "k" if j == shape.own_count else wishes, j == shape.own_count)
            for j in range(shape.width)
        ]
        if shape.count:
            name, _, element = declare((step, "array"), "abcd").partition(": ")
            fields.append(f"{name}: array({self.count_source(shape.count, step)}, {element})")
        return ["; ".join(fields) or "blank()"]

    def units(self, document: Document) -> list[Document]:
        if self.layout.repeat == "once":
            return [document]
        cases = zip(*(document[name] for name in self.columns), strict=True)
        return [dict(zip(self.columns, values, strict=True)) for values in cases]

    def observe(self, unit: Document) -> None:
        counts: dict[str, int] = {}
        for name, column in self.columns.items():
            tokens = [token for token in _flattened(unit[name]) if token or column.is_text]
            column.observe(tokens, counts)
            if name in (*self.counts, *self.sizes) and column.is_whole:
                counts |= {name: int(unit[name]), f"{name} - 1": int(unit[name]) - 1}

    def guessed_claims(self) -> Iterator[str]:
        for i, (step, shape) in enumerate(zip(self.layout.steps, self.layout.shapes, strict=True)):
            array = self.names.get((i, "array"))
            if not step and array and self.columns[array].ceiling:
                yield from self.claims(Items(unique=True, consecutive=True), [array])
            if step and step.place and step.offset == -1 and shape.width >= 2:
                ends = [self.names[i, 0], self.names[i, 1]]
                if all(self.columns[end].is_whole for end in ends):
                    edges = Edges(spanning=True, fewest=True)
                    yield from self.claims(edges, ends, self.names[step.place])

    def claims(self, shape: Items | Edges, lists: list[str], *size: str) -> Iterator[str]:
        """A call of each predicate that has this shape."""
        start = ["start=0"] * (min(self.columns[name].ends[0] for name in lists) == 0)
        for name, predicate in PREDICATES.items():
            if predicate.shape == shape:
                yield f"{name}({', '.join([*size, *lists, *start])})"


def _flattened(value: Any) -> list[str]:
    if not isinstance(value, list):
        return [str(value)]
    while value and isinstance(value[0], list):
        value = list(chain.from_iterable(value))
    return list(map(str, value))
