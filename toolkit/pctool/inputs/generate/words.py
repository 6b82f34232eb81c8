"""Drawing strings and grids."""

from itertools import accumulate, pairwise
from typing import Any

from pcgen import grids, strings
from pcgen.knobs import Knobs
from pcgen.scales import few, linear, scale
from pctool.inputs.generate import counting
from pctool.inputs.generate.cells import apply_pins, picked, source_of
from pctool.inputs.generate.regexes import matching
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.shapes import string_shapes
from pctool.inputs.generate.steps import String
from pctool.inputs.generate.table import Counts, Failures, Table

_BRACKETS = ("()", "[]", "{}")
_SMALL_ALPHABET = 4  # Symbols with a meaning each, which `input/span` leaves alone.


def draw_string(step: String, table: Table, settings: Settings) -> Failures:
    lengths: list[int] = table.columns[step.length.value]
    knobs, cells = settings.knobs(step.label), sum(lengths)
    settings.effort += cells // 2
    overall = _on_letters(table.counts.get(step.name, []))
    alphabet = "".join(counting.common(step.alphabet, overall, cells))
    if settings.span and len(alphabet) > _SMALL_ALPHABET and not step.distinct:
        alphabet = alphabet[: settings.span]
    shapes = string_shapes(step)
    if step.in_grid and len(alphabet) > 1 and settings.shape(step.label, shapes) == "grid":
        column = grids.grid(knobs, table.size, lengths[0], _floor_and_wall(alphabet, knobs))
    else:
        column = []
        for row in settings.each_case(table.size) if table.is_cases else range(table.size):
            shape = settings.shape(step.label, shapes)
            column.append(_shaped(step, shape, lengths[row], alphabet, table, row, knobs))
    if step.quotas or step.regex or step.trim or step.order or step.distinct:
        column = [_finished(step, text, table, row, knobs) for row, text in enumerate(column)]
    if overall or step.pins:
        column = _pinned_and_counted(step, column, overall, table, knobs)
    if source := source_of(step.name, step.checks):
        rows = zip(
            picked(source, table, knobs.stream),
            *map(table.column, step.bounds),
            column,
            strict=True,
        )
        column = [
            member
            if member is not None and low <= len(member) <= high and not member.strip(step.alphabet)
            else text
            for member, low, high, text in rows
        ]
    table.columns[step.name] = column
    if step.regex:
        pairs = enumerate(zip(column, lengths, strict=True))
        origin = step.checks[0].origin
        wrong = {
            row: origin for row, (text, n) in pairs if len(text) != n or text.strip(step.alphabet)
        }
        return table.failures(step.checks) | wrong
    return table.failures(step.checks)


def _pinned_and_counted(
    step: String, column: list[str], counts: Counts, table: Table, knobs: Knobs
) -> list[str]:
    letters: list[str] = []
    free: list[int] = []
    for row, text in enumerate(column):
        own = list(text)
        pinned = apply_pins(step, own, table, row) if step.pins else set()
        free += [len(letters) + place for place in range(len(own)) if place not in pinned]
        letters += own
    if counts:
        loose = [letters[place] for place in free]
        held = [letters.count(item) - loose.count(item) for item, _, _ in counts]
        left = [
            (item, low - n, high - n) for (item, low, high), n in zip(counts, held, strict=True)
        ]
        counting.meet(loose, left, step.alphabet, knobs)
        for place, letter in zip(free, loose, strict=True):
            letters[place] = letter
    joined = "".join(letters)
    return [joined[a:b] for a, b in pairwise([0, *accumulate(map(len, column))])]


def _on_letters(counts: Counts) -> Counts:
    return [count for count in counts if isinstance(count[0], str) and len(count[0]) == 1]


def _floor_and_wall(alphabet: str, knobs: Knobs) -> str:
    floor = "." if "." in alphabet else alphabet[0]
    wall = "#" if "#" in alphabet and floor != "#" else alphabet.replace(floor, "")[0]
    return floor + wall if knobs.choice("floor", "first", "second") == "first" else wall + floor


def _shaped(
    step: String, shape: str, length: int, alphabet: str, table: Table, row: int, knobs: Knobs
) -> str:
    if step.quotas:
        counts = _on_letters(counting.resolved(step.quotas, table.evaluate, table.row(row)))
        alphabet = "".join(counting.common(alphabet, counts, length))
    if shape == "string":
        return strings.string(knobs, length, alphabet)
    if shape == "brackets" or step.balanced:
        return _brackets(step, length, knobs, uniform=shape == "uniform")
    real, size = knobs.stream.real, len(alphabet)
    text = [alphabet[int(real() * size)] for _ in range(length)]
    if shape == "echo" and step.echo:
        source = (
            table.columns[step.echo][row]
            if step.echo in table.columns
            else table.around.get(step.echo)
        )
        _echo(text, source, step.alphabet, knobs)
    return "".join(text)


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
    if not step.balanced:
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


def _finished(step: String, text: str, table: Table, row: int, knobs: Knobs) -> str:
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
        counts = _on_letters(counting.resolved(step.quotas, table.evaluate, table.row(row)))
        counting.meet(letters, counts, step.alphabet, knobs)
    if step.order:
        letters.sort()
    text = "".join(letters)
    return matching(step.regex, text, step.alphabet, stream) if step.regex else text
