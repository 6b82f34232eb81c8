"""Edits of an input that has no spec. Many are invalid: the validator program decides."""

import re
from collections.abc import Iterator, Sequence

from pctool.inputs.mutate import values
from pctool.inputs.mutate.dice import Dice

Lines = list[list[bytes]]
_INTEGER = re.compile(rb"-?\d{1,40}")


def split(data: bytes) -> Lines:
    return [line.split(b" ") if line else [] for line in data.removesuffix(b"\n").split(b"\n")]


def join(lines: Lines) -> bytes:
    return b"".join(b" ".join(line) + b"\n" for line in lines)


def is_integer(token: bytes) -> bool:
    return _INTEGER.fullmatch(token) is not None


def recounted(lines: Lines, before: int, counts: Sequence[int], change: int) -> Iterator[Lines]:
    """A copy for each number on an earlier short line that may be one of these counts."""
    wanted = {b"%d" % count for count in counts}
    near = sorted({*range(min(before, 3)), *range(max(before - 3, 0), before)}, reverse=True)
    for row in near:
        for place, token in enumerate(lines[row] if len(lines[row]) <= 6 else ()):
            if token in wanted:
                line = lines[row].copy()
                line[place] = b"%d" % (int(token) + change)
                yield [*lines[:row], line, *lines[row + 1 :]]


def with_lines(lines: Lines, start: int, stop: int, new: Lines) -> Iterator[Lines]:
    """Replace some lines, with each guess at the number that counts them, then with none."""
    first, last = block_around(lines, start)
    changed = [*lines[:start], *new, *lines[stop:]]
    change = len(new) - (stop - start)
    heads = {first, min(first + 1, start)}  # the count's line may look like those it counts
    for head in sorted(heads):
        yield from recounted(changed, head, (last - head, last - head + 1), change)
    yield changed


def with_tokens(lines: Lines, row: int, tokens: list[bytes]) -> Iterator[Lines]:
    """Replace a line's tokens, with each guess at the number that counts them, then with none."""
    old = lines[row]
    changed = [*lines[:row], tokens, *lines[row + 1 :]]
    yield from recounted(changed, row, (len(old), len(old) + 1), len(tokens) - len(old))
    if tokens and tokens[0] == old[0] == b"%d" % (len(old) - 1):
        yield [*lines[:row], [b"%d" % (len(tokens) - 1), *tokens[1:]], *lines[row + 1 :]]
    if len(old) == len(tokens) == 1:
        yield from recounted(changed, row, (len(old[0]),), len(tokens[0]) - len(old[0]))
    yield changed


def block_around(lines: Lines, row: int) -> tuple[int, int]:
    """The neighbouring lines that have as many tokens as this one."""
    first, last = row, row + 1
    while first > 0 and len(lines[first - 1]) == len(lines[row]):
        first -= 1
    while last < len(lines) and len(lines[last]) == len(lines[row]):
        last += 1
    return first, last


def mutate_tokens(data: bytes, dice: Dice, others: Sequence[bytes]) -> bytes:
    lines = split(data)
    row = dice.between(0, len(lines) - 1)
    first, last = block_around(lines, row)
    first += first == 0 and row > 0  # the first line holds counts, as a rule
    if not lines[row]:
        return data
    if dice.chance(0.3):
        return join(_change_length(lines, row, last, dice))
    place = dice.between(0, len(lines[row]) - 1)
    along = [(row, k) for k in range(len(lines[row]))]
    down = [(r, place) for r in range(first, last)]
    cells = dice.pick((along, down, max(along, down, key=len), [(row, place)]))
    start, stop = dice.stretch(len(cells))
    cells = cells[start:stop]
    known = [token for text in (data, *others) for token in text.split()[:1000]]
    new = _changed([lines[r][k] for r, k in cells], known, dice)
    for (r, k), token in zip(cells, new, strict=True):
        lines[r][k] = token
    return join(lines)


def _change_length(lines: Lines, row: int, last: int, dice: Dice) -> Lines:
    copies = dice.pick((0, 2, 2, 8))
    if len(lines[row]) > 3 or (last - row == 1 and dice.chance(0.5)):
        start, stop = dice.stretch(len(lines[row]))
        tokens = lines[row][:start] + lines[row][start:stop] * copies + lines[row][stop:]
        guesses = list(with_tokens(lines, row, tokens))
    else:
        stop = row + dice.scale(last - row)
        guesses = list(with_lines(lines, row, stop, lines[row:stop] * copies))
    return dice.pick(guesses[:-1] or guesses)


def _changed(tokens: list[bytes], known: list[bytes], dice: Dice) -> list[bytes]:
    if all(map(is_integer, tokens)):
        numbers = [int(token) for token in tokens]
        seen = [int(token) for token in known if is_integer(token)] + numbers
        pool = dice.pick((numbers, seen))
        low, high = min(pool), dice.pick((max(pool), 10 ** len(str(max(pool))), 10**9))
        return [b"%d" % number for number in _operate(numbers, low, high, dice)]
    if dice.chance(0.3):
        words = [token for token in known if not is_integer(token)] or tokens
        return dice.bulk.choices(words, k=len(tokens))
    letters = sorted(set(b"".join(tokens)))
    return [
        bytes(letters[k] for k in _operate([*map(letters.index, t)], 0, len(letters) - 1, dice))
        for t in tokens
    ]


def _operate(numbers: list[int], low: int, high: int, dice: Dice) -> list[int]:
    if not numbers:
        return []
    high = max(low, high)
    new = dice.pick(values.OPERATIONS)(values.Stretch(numbers, low, high, numbers, numbers), dice)
    return [max(low, min(n(low, high) if callable(n) else n, high)) for n in new]
