"""Cases that differ from a valid one in some values, with all that follows made to fit again."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import cycle, islice

from pctool.spec.infer.form import HIGH, LOW, ROUND, Case, Field, Form, Row, Values, value_of

Pins = Mapping[Field, int]  # numbers and lengths
_CHARS_PER_TOKEN = 8


class Style(Enum):
    """How to fill the rows. Most rules that a validator may have allow one of these."""

    COPIED = auto()  # the old rows, over and over
    PATH = auto()  # the same, but pairs of numbers are a path and then its chords
    ORDERED = auto()  # also, other columns are all different and increasing
    LEAST = auto()  # the same, with the later counts as small as can be


class TooLarge(Exception):
    """The case would have more tokens than there is room for."""


def token_count(case: Case) -> int:
    return sum(len(row) for rows in case for row in rows)


def spelled(one: Field, size: int, like: str) -> str:
    if one.kind == "int":
        return str(size)
    if one.kind == "real":
        return one.decimal(size, one.digits[0])
    # Both ends stay, as they often have rules of their own, and so do the rare letters.
    filler = _commonest(like or "".join(sorted(one.chars)))
    if size >= len(like):
        middle = (len(like) + 1) // 2
        return like[:middle] + filler * (size - len(like)) + like[middle:]
    shorter = like[:1] + like[1:].replace(filler, "", len(like) - size)
    return shorter[: max(size, 0)]


def _commonest(text: str) -> str:
    return Counter(text.replace(" ", "") or "a").most_common(1)[0][0]


def with_token(case: Case, block: int, row: int, index: int, token: str) -> Case:
    old = case[block][row]
    return with_row(case, block, row, [*old[:index], token, *old[index + 1 :]])


def with_row(case: Case, block: int, number: int, row: Row) -> Case:
    rows = case[block]
    return [*case[:block], [*rows[:number], row, *rows[number + 1 :]], *case[block + 1 :]]


class Editor:
    def __init__(self, form: Form, cases: list[Case]) -> None:
        """The cases lend rows and tokens to one that has none."""
        self._form, self._cases = form, cases

    def refitted(
        self, case: Case, pins: Pins, style: Style, room: int, row: int | None = None
    ) -> Case:
        """With `row`, only that one changes. Otherwise the pins hold in every row."""
        first = min(pins, key=lambda one: (one.block, one.index))
        values = self._form.values(case, first.block)
        if row is not None and not self._form.is_single(first):
            old, values[ROUND] = case[first.block][row], row
            fields = self._form.blocks[first.block].fields_of(old)
            new = self._row(fields, old, values, pins, style, room, first.index)
            return with_row(case, first.block, row, new)
        result = case[: first.block]
        for at, block in enumerate(self._form.blocks[first.block :], first.block):
            count = value_of(block.count, values) if block.count else 1
            olds = case[at] or next((other[at] for other in self._cases if other[at]), [])
            if count > room or (count > 0 and not olds):
                raise TooLarge
            if style is not Style.COPIED and any(f.length for f in block.arms.get(None, [])[:1]):
                olds = _grid_rows(olds, count)
            rows, start = [], first.index * (at == first.block)
            for number, old in enumerate(islice(cycle(olds), max(count, 0))):
                own = {**values, ROUND: number} if block.count or block.tag else values
                rows.append(self._row(block.fields_of(old), old, own, pins, style, room, start))
                room -= len(rows[-1]) + len(rows[-1][0]) // _CHARS_PER_TOKEN if rows[-1] else 1
                if room < 0:
                    raise TooLarge
            result.append(rows)
        return result

    def beginning(self, case: Case, pins: Pins, last: Field, row: int) -> Case:
        """Up to the line of `last`, without its array. No later count there is 0."""
        has_earlier = any(one.block < last.block for one in pins)
        if has_earlier:
            earlier = {one: size for one, size in pins.items() if one.block < last.block}
            case = self.refitted(case, earlier, Style.COPIED, token_count(case))
        old, values = case[last.block][row], self._form.values(case, last.block) | {ROUND: row}
        new = old[: last.index + 1]
        for one in self._form.blocks[last.block].fields_of(old):
            if not one.count:
                least = "1" if one.is_count and one.index > last.index else old[one.index]
                token = self._kept(one, least, values, len(least))
                new[one.index : one.index + 1] = [
                    spelled(one, pins[one], token) if one in pins else token
                ]
                values |= {one.name: int(new[one.index])} if one.kind == "int" else {}
        return [*case[: last.block], [*case[last.block][:row], new]]

    def _row(
        self,
        fields: list[Field],
        old: Row,
        values: Values,
        pins: Pins,
        style: Style,
        room: int,
        start: int,
    ) -> Row:
        """Tokens before `start` stay. Its whole numbers are added to `values`."""
        row = old[:1] if (fields and fields[0].arm) or not fields else []
        is_ordered = style in (Style.ORDERED, Style.LEAST)
        edge = (
            _edge(fields, values)
            if style is not Style.COPIED and ROUND in values and not start
            else None
        )
        for one in fields:
            if one.count:
                return row + list(self._array(one, old, values, pins, is_ordered, room))
            token = old[one.index]
            if one in pins:
                token = spelled(one, pins[one], token)
            elif one.index < start:
                pass
            elif edge and one.index < len(edge):
                token = self._kept(one, edge[one.index], values, room)
            elif one.is_count and style is Style.LEAST:
                token = self._kept(one, "0", values, room)
            elif is_ordered and ROUND in values and not one.is_count:
                token = self._nth(one, token, values, room, _staggered(fields, one, values))
            else:
                token = self._kept(one, token, values, room)
            row.append(token)
            if one.kind == "int":
                values[one.name] = int(token)
        return row

    def _array(
        self, one: Field, old: Row, values: Values, pins: Pins, is_ordered: bool, room: int
    ) -> Iterator[str]:
        count = max(value_of(one.count or "0", values), 0)
        lent = (tokens for case in self._cases if (tokens := self._form.tokens(one, case)))
        olds = old[one.index :] or next(lent, ["1"])
        if count > room:
            raise TooLarge
        if one in pins:
            return islice(cycle([spelled(one, pins[one], token) for token in olds]), count)
        if is_ordered and one.kind == "int":
            low, high = one.limit(LOW, values) or 0, one.limit(HIGH, values)
            numbers = range(low, max(low + count if high is None else high, low) + 1)
            return map(str, islice(cycle(numbers), count))
        if is_ordered:
            return (self._nth(one, olds[0], values, room, number) for number in range(count))
        return islice(cycle([self._kept(one, token, values, room) for token in olds]), count)

    def _kept(self, one: Field, token: str, values: Values, room: int) -> str:
        """The token, or the nearest that is within the field's bounds."""
        if one.kind == "choice":
            return token
        size = fitted = one.size(token)
        low, high = one.limit(LOW, values), one.limit(HIGH, values)
        fitted = fitted if high is None else min(fitted, high)
        fitted = fitted if low is None else max(fitted, low)
        if one.length and fitted > room * _CHARS_PER_TOKEN:
            raise TooLarge
        return token if fitted == size else spelled(one, fitted, token)

    def _nth(self, one: Field, like: str, values: Values, room: int, number: int) -> str:
        if one.kind == "choice":
            return sorted(one.choices)[number % len(one.choices)]
        if one.kind in ("int", "real"):
            low, high = one.limit(LOW, values) or 0, one.limit(HIGH, values)
            return spelled(one, low + (number if high is None else number % _span(low, high)), "")
        token = self._kept(one, like, values, room)
        if one.length or one.kind == "text":
            return token
        letters = sorted(one.chars & set(token) if one.pattern else one.chars) or ["a"]
        width = min(max(len(token), 4), one.limit(HIGH, values) or len(token))
        tail = (letters[number // len(letters) ** k % len(letters)] for k in range(min(width, 4)))
        return token[: max(width - 4, 0)] + "".join(tail)[::-1]


def _grid_rows(rows: list[Row], count: int) -> list[Row]:
    """So many, with the rare letters neither lost nor repeated if that can be helped."""
    text = "".join(row[0] for row in rows)
    plain = [[_commonest(text) * len(row[0]), *row[1:]] for row in rows[:1]]
    by_rarity = sorted(rows, key=lambda row: min(map(text.count, row[0])))
    return by_rarity[:count] if count < len(rows) else rows + plain * (count - len(rows))


def _span(low: int, high: int) -> int:
    return max(high - low + 1, 1)


def _staggered(fields: list[Field], one: Field, values: Values) -> int:
    """The round's number, shifted each time that the first column starts again."""
    first, number = fields[0], values[ROUND]
    if one is first or first.kind != "int" or (high := first.limit(HIGH, values)) is None:
        return number
    span = _span(first.limit(LOW, values) or 0, high)
    return number % span + number // span


def _edge(fields: list[Field], values: Values) -> tuple[str, str] | None:
    """This round's edge, if the first two fields could be the ends of one."""
    if len(fields) < 2 or any(
        f.kind != "int" or f.is_count or f.count or f.arm for f in fields[:2]
    ):
        return None
    low = fields[0].limit(LOW, values) or 0
    first, second = (f.limit(HIGH, {**values, fields[0].name: low}) for f in fields[:2])
    number, gap = values[ROUND], 1
    if first is not None and second is not None and abs(first - second) > 1:
        return None
    if second is not None:
        vertices = _span(low, second)
        number %= max(vertices * (vertices - 1) // 2, 1)
        while gap < vertices and number >= vertices - gap:
            number, gap = number - (vertices - gap), gap + 1
    return str(low + number), str(low + number + gap)
