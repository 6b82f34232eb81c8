"""Drawing strings and grids."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

from pcgen import grids, strings
from pcgen.knobs import Knobs
from pcgen.scales import few, linear, scale
from pctool.inputs.constraints.regexes import matching
from pctool.inputs.generate.draw import counts
from pctool.inputs.generate.draw.columns import Columns
from pctool.inputs.generate.draw.counts import Counts
from pctool.inputs.generate.draw.reuse import reused_string
from pctool.inputs.generate.draw.shapes import string_shapes
from pctool.inputs.rows.interpreter import Stuck
from pctool.inputs.rows.steps import Leaf, String
from pctool.inputs.rows.values import Values, evaluate

_BRACKETS = ("()", "[]", "{}")
_SMALL_ALPHABET = 4  # Symbols with a meaning each, which `input/span` leaves alone.
_MOST_PATTERNED = 5000  # pcgen's strings are slow to begin, so a longer column repeats them.


class Strings:
    """The strings of one field in one run of a loop."""

    def __init__(
        self,
        step: String,
        columns: Columns,
        others: dict[Leaf, "Strings"],
        note_length: Callable[[String, int], None],
    ) -> None:
        self.step, self.columns, self.note_length = step, columns, note_length
        self.settings, self.knobs = columns.settings, columns.settings.knobs(step.label)
        self.shapes = string_shapes(step)
        self.overall = _on_letters(counts.resolved(columns.loop.quotas, step.name, columns.values))
        self.grid: list[str] | None = None
        self.pinned: dict[int, set[int]] = {}  # by row
        self.drawn: list[str] = []
        self.by_length: dict[int, list[str]] = {}
        self.earlier: list[str] | None = None  # what a query may be about
        if not (columns.loop.is_cases or columns.loop.is_once or step.in_grid or step.unique):
            source = columns.values.get(step.echo or "")
            branches = [o.drawn for s, o in others.items() if s not in columns.loop.body.steps]
            self.earlier = (
                [source] if isinstance(source, str) else source or next(iter(branches), None)
            )

    def pick(self, slot: int, low: int, high: int, values: Values) -> str:
        self.slot, self.values = slot, values
        text = self.again(low, high)
        self.drawn.append(text)
        return text

    def again(self, low: int, high: int) -> str:
        """A string for the round that `pick` was last asked for."""
        step, values = self.step, self.values
        length = values[step.length.name]
        self.note_length(step, length)
        text = self._shaped(length, low, high)
        if step.quotas or step.regex or step.trim or step.order or step.distinct:
            text = _finished(step, text, values, self.knobs)
        if step.pins:
            text, self.pinned[self.slot] = _pinned(step, text, values)
        if step.regex and (len(text) != length or not is_string_of(step, text, low, high)):
            raise Stuck(step.checks[0].origin)
        return text

    def _alphabet(self, length: int) -> str:
        """The letters that the shape is made of."""
        step, alphabet, span = self.step, self.step.alphabet, self.settings.span
        if self.overall:
            alphabet = "".join(counts.common(alphabet, self.overall, self.columns.count * length))
        if span and len(alphabet) > _SMALL_ALPHABET and not step.distinct:
            alphabet = alphabet[:span]
        if step.quotas:
            own = _on_letters(counts.resolved(step.quotas, step.name, self.values))
            alphabet = "".join(counts.common(alphabet, own, length))
        return alphabet

    def _shaped(self, length: int, low: int, high: int) -> str:
        step, knobs, settings, size = self.step, self.knobs, self.settings, self.columns.count
        alphabet = self._alphabet(length)
        shape = settings.shape(step.label, self.shapes)
        if step.in_grid and len(alphabet) > 1 and not self.drawn and self.grid is None:
            # Queries on a grid say little unless its floor is mostly connected.
            is_open = shape == "uniform" and step.floor and len(alphabet) == 2
            if shape == "grid" or (is_open and settings.is_plain(f"{step.label}/shape")):
                self.grid = grids.grid(knobs, size, length, _floor_and_wall(step, alphabet, knobs))
                return self.grid[self.slot]
        if self.grid and not self.columns.attempt and self.slot == len(self.drawn):
            return self.grid[self.slot]
        if shape == "string":
            same = self.by_length.setdefault(length, [])
            if len(self.drawn) < _MOST_PATTERNED or not same or settings.attempt or step.unique:
                same.append(strings.string(knobs, length, alphabet))
                return same[-1]
            return knobs.stream.pick(same)
        if shape == "brackets" or step.brackets:
            return _brackets(step, length, knobs, uniform=shape == "uniform")
        if shape == "uniform" and self.earlier:
            other = reused_string(self.earlier, low, high, alphabet, knobs)
            if other is not None and is_string_of(step, other, low, high) and not step.regex:
                return other
        real, letters = knobs.stream.real, len(alphabet)
        text = [alphabet[int(real() * letters)] for _ in range(length)]
        if shape == "echo" and step.echo:
            _echo(text, self.values.get(step.echo), step.alphabet, knobs)
        return "".join(text)

    def counted(self, column: list[str]) -> list[str]:
        """The column with each letter as often in all as the loop's quotas say."""
        letters, starts = list("".join(column)), [0, *accumulate(map(len, column))]
        pinned = {starts[row] + place for row, places in self.pinned.items() for place in places}
        free = [place for place in range(len(letters)) if place not in pinned]
        loose = [letters[place] for place in free]
        held = [letters.count(item) - loose.count(item) for item, _, _ in self.overall]
        left = [
            (x, low - n, high - n) for (x, low, high), n in zip(self.overall, held, strict=True)
        ]
        counts.meet(loose, left, self.step.alphabet, self.knobs)
        for place, letter in zip(free, loose, strict=True):
            letters[place] = letter
        joined = "".join(letters)
        return [joined[start:end] for start, end in pairwise(starts)]


def is_string_of(step: String, text: str, low: int, high: int) -> bool:
    is_trimmed = not step.trim or text == text.strip(" ")
    return low <= len(text) <= high and not text.strip(step.alphabet) and is_trimmed


def mirrored(rows: list[Any]) -> list[Any]:
    """A square matrix of lists or strings with its upper half copied to the lower."""
    if not rows or any(len(row) != len(rows) for row in rows):
        return rows
    halves = [[rows[j][i] for j in range(i)] for i in range(len(rows))]
    joined = ["".join(half) for half in halves] if isinstance(rows[0], str) else halves
    return [left + row[len(left) :] for left, row in zip(joined, rows, strict=True)]


def _pinned(step: String, text: str, values: Values) -> tuple[str, set[int]]:
    """The text with its pinned letters set, and their places."""
    letters, values, pinned = list(text), {**values, step.name: text}, set()
    for pin in step.pins:
        if pin.unless is not None and evaluate(pin.unless, values):
            continue
        places = range(len(letters))
        if pin.place is not None:
            place = evaluate(pin.place, values)
            is_inside = place is not None and -len(letters) <= place < len(letters)
            places = range(places[place], places[place] + 1) if is_inside else range(0)
        allowed = [letter for letter in step.alphabet if (letter == pin.letter) == pin.equal]
        for place in places if allowed else ():
            letters[place] = letters[place] if letters[place] in allowed else allowed[0]
            pinned.add(place)
    return "".join(letters), pinned


def _on_letters(found: Counts) -> Counts:
    return [count for count in found if isinstance(count[0], str) and len(count[0]) == 1]


def _floor_and_wall(step: String, alphabet: str, knobs: Knobs) -> str:
    floor = next(each for each in (step.floor, ".", alphabet[0]) if each and each in alphabet)
    wall = "#" if "#" in alphabet and floor != "#" else alphabet.replace(floor, "")[0]
    return floor + wall if knobs.choice("floor", "first", "second") == "first" else wall + floor


def _brackets(step: String, length: int, knobs: Knobs, uniform: bool) -> str:
    pairs = "".join(pair for pair in _BRACKETS if set(pair) <= set(step.alphabet))
    others = [letter for letter in step.alphabet if letter not in "()[]{}"]
    stream = knobs.stream
    filled = length % 2 + (2 * stream.integer(0, length // 4) if others else 0) if pairs else length
    balanced = _any_balanced if uniform else strings.brackets
    text = list(balanced(knobs, length - filled, pairs)) if pairs else []
    if filled:
        places, rest = set(stream.sample(filled, 0, length - 1)), iter(text)
        text = [
            stream.pick(others or step.alphabet) if i in places else next(rest)
            for i in range(length)
        ]
    if not step.brackets:
        for place in stream.sample(few(knobs.level("defects"), length // 2), 0, length - 1):
            text[place] = stream.pick(step.alphabet)
    return "".join(text)


def _any_balanced(knobs: Knobs, length: int, pairs: str) -> str:
    """A shuffle of the brackets, rotated to start where it is lowest."""
    stream, moves = knobs.stream, [1, -1] * (length // 2)
    stream.shuffle(moves)
    depths = [0, *accumulate(moves)]
    start = depths.index(min(depths))
    text: list[str] = []
    open_kinds: list[int] = []
    for move in moves[start:] + moves[:start]:
        if move > 0:
            open_kinds.append(2 * stream.integer(0, len(pairs) // 2 - 1))
        text.append(pairs[open_kinds[-1]] if move > 0 else pairs[open_kinds.pop() + 1])
    return "".join(text)


def _echo(text: list[str], source: Any, alphabet: str, knobs: Knobs) -> None:
    """Overwrite all but a `share` of the text with an earlier string or character, repeated."""
    stream, length = knobs.stream, len(text)
    if isinstance(source, list):
        source = stream.pick(source) if source else ""
    source = "".join(letter for letter in source or "" if letter in alphabet)
    share, gaps, offset = (knobs.level(knob) for knob in ("share", "gaps", "offset"))
    if not source or not text:
        return
    kept = length - linear(share, 0, length)
    if len(source) == 1:  # The rest must not lengthen a run by chance.
        other = alphabet.replace(source, "")[:1] or source
        text[:] = [other if letter == source else letter for letter in text]
    elif len(source) > length:  # A part of it: a substring at no gaps, else a subsequence.
        width = scale(max(0.0, 2 * gaps - 1), length, len(source))
        first = linear(offset, 0, len(source) - width)
        source = "".join(source[place] for place in stream.sample(length, first, first + width - 1))
    copy = source * (length // len(source) + 1)
    # The other letters stand in one block at first, and more of them scatter as `gaps` grows.
    scattered = few(gaps, length - kept)
    width = kept + scattered
    first = linear(offset, 0, length - width)
    skipped = set(stream.sample(scattered, first, first + width - 1))
    for place in range(first, first + width):
        if place not in skipped:
            text[place] = copy[place]


def _finished(step: String, text: str, values: Values, knobs: Knobs) -> str:
    stream, letters = knobs.stream, list(text)
    if step.distinct:
        unused = [letter for letter in step.alphabet if letter not in text]
        stream.shuffle(unused)
        letters = [*dict.fromkeys(text), *unused][: len(text)]
    solid = step.alphabet.replace(" ", "")
    if step.trim and letters and solid:
        for end in (0, -1):
            letters[end] = stream.pick(solid) if letters[end] == " " else letters[end]
    if step.quotas:
        own = _on_letters(counts.resolved(step.quotas, step.name, values))
        counts.meet(letters, own, step.alphabet, knobs)
    if step.order:
        letters.sort(reverse=step.order < 0)
    text = "".join(letters)
    return matching(step.regex, text, step.alphabet, stream) if step.regex else text
