"""A spec while it is being guessed: its fields, what is known of each, and its source.

An input is held as its tokens, so that a probe can break any rule. Counts and bounds that depend on
earlier values are expressions of the spec language, which are also Python's.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import chain, count
from types import CodeType
from typing import Literal

from pctool.spec.infer.layout import BREAK, Count, Layout, LineFormat, Repeat, joined

LOW, HIGH = -1, 1
ROUND = "i"  # a loop's index
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,1199}").fullmatch
DECIMAL = re.compile(r"(-(?=.*[1-9]))?(0|[1-9][0-9]{0,599})(\.[0-9]{1,30})?").fullmatch

Row = list[str]  # a line's tokens; free text is one token
Case = list[list[Row]]  # each block's rows
Values = dict[str, int]


class Misfit(Exception):
    """An input does not have the form."""


@dataclass
class Bound:
    """One end of a number or a length. With neither limit, it is the furthest value seen."""

    seen: int | None = None
    constant: int | None = None
    relation: str | None = None


@dataclass(eq=False)
class Field:
    name: str
    block: int
    arm: str | None  # the first token of the lines that have it
    index: int  # of its token on the line, or of its array's first
    kind: Literal["int", "real", "word", "text", "choice"] = "word"
    count: str | None = None  # of its elements, if it is an array
    is_count: bool = False
    ends: dict[int, Bound] = field(default_factory=lambda: {LOW: Bound(), HIGH: Bound()})
    length: str | None = None  # of a word whose length is given, as a grid's row
    chars: set[str] = field(default_factory=set)
    pattern: str | None = None
    choices: set[str] = field(default_factory=set)
    digits: tuple[int, int] = (0, 0)

    @property
    def top(self) -> int:
        bound = self.ends[HIGH]
        return (bound.seen or 0) if bound.constant is None else bound.constant

    @property
    def is_break(self) -> bool:
        return BREAK in self.choices

    def size(self, token: str) -> int:
        """What its bounds apply to: a number in units of its last place, or a length."""
        if self.kind == "int":
            return int(token)
        if self.kind == "real":
            whole, _, part = token.partition(".")
            return int(whole + part.ljust(self.digits[1], "0"))
        return len(token)

    def decimal(self, size: int, fewest: int) -> str:
        whole, _, part = format(Decimal(f"{size}e-{self.digits[1]}"), "f").partition(".")
        return f"{whole}.{part.rstrip('0').ljust(fewest, '0')}".rstrip(".")

    def limit(self, side: int, values: Values) -> int | None:
        bound = self.ends[side]
        relation = self.length or bound.relation
        limits = [value_of(relation, values)] if relation else []
        limits += [] if bound.constant is None else [bound.constant]
        return side * min(side * limit for limit in limits) if limits else None


@dataclass
class Block:
    """One line, or `count` lines. Those with a `tag` differ by their first token."""

    count: str | None
    arms: dict[str | None, list[Field]]
    tag: str | None = None
    inside: dict[str | None, list[str]] = field(default_factory=dict)  # asserts, by arm
    after: list[str] = field(default_factory=list)

    @property
    def lines(self) -> int:
        """In one round."""
        return 1 + sum(one.is_break for one in self.arms.get(None, ()))

    def fields_of(self, row: Row) -> list[Field]:
        return self.arms[row[0] if self.tag else None]


@dataclass
class Form:
    repeat: Repeat
    last_line: str
    blocks: list[Block] = field(default_factory=list)
    cases: Field = field(default_factory=lambda: Field("t", -1, None, 0, "int", is_count=True))
    totals: list[str] = field(default_factory=list)  # asserts over all cases
    names: set[str] = field(default_factory=lambda: {"t", ROUND})

    @property
    def fields(self) -> list[Field]:
        return [each for block in self.blocks for arm in block.arms.values() for each in arm]

    def is_single(self, one: Field) -> bool:
        """Whether a case has just one value of it."""
        return not (self.blocks[one.block].count or one.count or one.arm)

    @property
    def sizes(self) -> list[Field]:
        """The whole numbers that later counts and bounds may use."""
        return [one for one in self.fields if one.kind == "int" and self.is_single(one)]

    def new_name(self, wishes: Sequence[str]) -> str:
        options = chain(wishes, (f"{wishes[0]}{number}" for number in count(2)))
        name = next(option for option in options if option not in self.names)
        self.names.add(name)
        return name

    def read(self, data: bytes) -> list[Case]:
        lines = data.decode().split("\n")[: -1 - (self.repeat == "until")]
        at, cases = int(self.repeat == "counted"), []
        try:
            while at < len(lines):
                cases.append(self._read_case(lines, at))
                at += sum(
                    len(rows) * b.lines for rows, b in zip(cases[-1], self.blocks, strict=True)
                )
        except (ValueError, LookupError) as error:
            raise Misfit from error
        if self.repeat == "once" and len(cases) != 1:
            raise Misfit
        return cases

    def _read_case(self, lines: Sequence[str], at: int) -> Case:
        case: Case = []
        values: Values = {}
        for block in self.blocks:
            wanted = value_of(block.count, values) if block.count else 1
            is_text = any(one.kind == "text" for one in block.arms.get(None, ()))
            each, own = block.lines, lines[at : at + wanted * block.lines]
            rows = [[line] if is_text else line.split() for line in own]
            if each > 1:
                rows = [joined(rows[k : k + each]) for k in range(0, len(rows), each)]
            if len(rows) != wanted or not all(_fits(block, row) for row in rows):
                raise Misfit
            if not (block.count or block.tag):
                values |= whole_numbers(block.arms[None], rows[0])
            case.append(rows)
            at += len(own)
        return case

    def write(self, cases: Sequence[Case], is_whole: bool = True) -> bytes:
        head = f"{len(cases)}\n" * (self.repeat == "counted")
        tail = f"{self.last_line}\n" * (self.repeat == "until" and is_whole)
        body = "".join(f"{' '.join(row)}\n" for case in cases for rows in case for row in rows)
        if any(block.lines > 1 for block in self.blocks):
            body = body.replace(f" {BREAK}", BREAK).replace(f"{BREAK} ", BREAK)
        return f"{head}{body}{tail}".encode()

    def tokens(self, one: Field, case: Case) -> list[str]:
        rows = [row for row in case[one.block] if one.arm is None or row[0] == one.arm]
        if one.count:
            return [token for row in rows for token in row[one.index :]]
        return [row[one.index] for row in rows]

    def values(self, case: Case, blocks: int) -> Values:
        """The sizes in the first so many blocks."""
        earlier = (one for one in self.sizes if one.block < blocks)
        return {one.name: int(case[one.block][0][one.index]) for one in earlier}

    def rows(self, one: Field, case: Case) -> Iterator[tuple[int, Row, Values]]:
        """Each row that has the field, with its number and the values that come before."""
        values = self.values(case, one.block)
        before = [f for f in self.blocks[one.block].arms[one.arm] if f.index < one.index]
        for number, row in enumerate(case[one.block]):
            if one.arm in (None, *row[:1]) and len(row) > one.index:
                yield number, row, {**values, ROUND: number, **whole_numbers(before, row)}


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<form>", "eval")


def value_of(expression: str, values: Values) -> int:
    """Of an expression that this package put together. No text of a package gets into one."""
    value: int = eval(_compiled(expression), {"__builtins__": {}}, values)
    return value


def whole_numbers(fields: Sequence[Field], row: Row) -> Values:
    return {f.name: int(row[f.index]) for f in fields if f.kind == "int" and not f.count}


def _fits(block: Block, row: Row) -> bool:
    fields = block.fields_of(row)
    width = len(fields) + bool(block.tag)
    return len(row) >= width - 1 if fields and fields[-1].count else len(row) == width


def form_of(layout: Layout) -> Form:
    """With names for its fields. All but the counts are words so far."""
    form = Form(layout.repeat, layout.last_line)
    used = [*layout.steps, *(shape.count for shape in layout.shapes if shape.own_count is None)]
    counts = sorted({one.place for one in used if one and one.place})
    has_head = len(layout.steps) > 1 and layout.steps[0] is None
    sizes = [(0, j) for j in layout.shapes[0].sizes] if has_head else []
    names = {place: form.new_name("nmqk") for place in dict.fromkeys([*sizes, *counts])}
    for i, (step, shape) in enumerate(zip(layout.steps, layout.shapes, strict=True)):
        block = Block(_count_source(step, i, names) if step else None, {})
        form.blocks.append(block)
        if shape.arms:
            block.tag = form.new_name(["kind"])
            block.arms = {tag: arm_fields(form, i, tag, width) for tag, width in shape.arms}
        elif shape.is_text:
            block.arms[None] = [Field(form.new_name("s"), i, None, 0, "text")]
        else:
            block.arms[None] = _line_fields(form, shape, names, counts)
    if not {names[place] for place in counts} <= {one.name for one in form.sizes}:
        raise Misfit  # a count is in an array
    return form


def arm_fields(form: Form, block: int, tag: str, width: int) -> list[Field]:
    return [Field(form.new_name("xyzlrjpgh"), block, tag, 1 + j) for j in range(width)]


def _line_fields(
    form: Form,
    shape: LineFormat,
    names: dict[tuple[int, int], str],
    counts: Sequence[tuple[int, int]],
) -> list[Field]:
    i, fields = len(form.blocks) - 1, []
    wishes = "uvwxyz" if form.blocks[i].count and shape.width > 1 else "xyzpr"
    for j in range(shape.width):
        if j in shape.breaks:
            fields.append(Field("", i, None, j, "choice", choices={BREAK}))
            continue
        if (i, j) not in names:
            names[i, j] = form.new_name("k" if j == shape.own_count else wishes)
        is_count = j == shape.own_count or (i, j) in counts
        kind: Literal["int", "word"] = "int" if is_count else "word"
        fields.append(Field(names[i, j], i, None, j, kind, is_count=is_count))
    if shape.count:
        number = _count_source(shape.count, i, names)
        fields.append(Field(form.new_name("abcd"), i, None, shape.width, count=number))
    return fields


def _count_source(number: Count, step: int, names: dict[tuple[int, int], str]) -> str:
    if number.place is None:
        return str(number.offset)
    place = (step, number.place[1]) if number.place[0] < 0 else number.place
    offset = f" {'+' if number.offset > 0 else '-'} 1" * bool(number.offset)
    return f"{f'{number.scale} * ' * (number.scale > 1)}{names[place]}{offset}"
