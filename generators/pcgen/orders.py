"""Permutations, and the orders in which sorted values are laid out."""

from __future__ import annotations

from itertools import pairwise
from math import floor

from pcgen.scales import geometric, scale, two_sided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence
    from typing import TypeVar

    from pcgen.knobs import Knobs
    from pcgen.stream import Stream

    T = TypeVar("T")

_LAYOUTS = {
    "random": "",
    "mixed": "order jumps",
    "runs": "runs",
    "waves": "waves",
    "quicksort": "pivot",
}
_BLOCK = 4096


def permutation(knobs: Knobs, n: int, start: int) -> list[int]:
    knobs.require(n >= 0, "the size is negative")
    layout = knobs.branch("layout", _LAYOUTS | {"cycles": "cycles"})
    values = list(range(start, start + n))
    if layout == "cycles":
        return _with_cycles(knobs, values, start)
    return _laid_out(knobs, values, layout)


def arranged(knobs: Knobs, ascending: list[int]) -> list[int]:
    """Sorted values in the order that the layout knob asks for."""
    return _laid_out(knobs, ascending, knobs.branch("layout", _LAYOUTS))


def reorder(knobs: Knobs, items: MutableSequence[T]) -> None:
    """Leave the items as they were built, reverse them or shuffle them."""
    listing = knobs.choice("listing", "shuffled", "ordered", "reversed")
    if listing == "shuffled":
        knobs.step("listing").stream.shuffle(items)
    elif listing == "reversed":
        items.reverse()


def listed(knobs: Knobs, items: list[T]) -> list[T]:
    reorder(knobs, items)
    return items


def _laid_out(knobs: Knobs, values: list[int], layout: str) -> list[int]:
    n = len(values)
    if layout == "random":
        knobs.stream.shuffle(values)
        return values
    if layout == "mixed":
        return _with_inversions(knobs, values)
    if layout == "runs":
        return _in_runs(values, scale(knobs.level("runs"), 1, max(1, n)))
    if layout == "waves":
        return _in_waves(values, scale(knobs.level("waves"), 2, max(2, n // 2)))
    return _against_quicksort(values, knobs.choice("pivot", "middle", "median", "first", "last"))


def _with_inversions(knobs: Knobs, values: list[int]) -> list[int]:
    n = len(values)
    most = n * (n - 1) // 2
    inversions = two_sided(knobs.level("order"), most)
    jump = geometric(knobs.level("jumps"), 1, max(1, n))
    if 2 * inversions > most:
        values.reverse()
        inversions = most - inversions
    if inversions == 0:
        return values
    return _decoded(values, _lehmer_code(knobs.stream, n, inversions, jump))


def _lehmer_code(stream: Stream, n: int, left: int, jump: int) -> list[int]:
    """For each place, how many later values are smaller: exactly `left` in all."""
    code, real = [], stream.real
    room = n * (n - 1) // 2
    for most in range(n - 1, 0, -1):
        # Twice this place's fair share: an even draw up to it keeps the total on course.
        double = 4 * left / (most + 1)
        if double >= jump:
            digit = floor(real() * (double + 1))
        else:
            reach = jump if jump < most else most
            digit = 1 + floor(real() * reach) if real() * (reach + 1) < double else 0
        room -= most
        if digit > most or digit > left:
            digit = min(most, left)
        if digit < left - room:
            digit = left - room
        left -= digit
        code.append(digit)
    code.append(0)
    return code


def _decoded(values: list[int], code: list[int]) -> list[int]:
    """Take the code[i]-th remaining value each time, from blocks under a tree of counts."""
    blocks = [values[i : i + _BLOCK] for i in range(0, len(values), _BLOCK)]
    leaves = 1 << (len(blocks) - 1).bit_length()
    counts = [0] * leaves + [len(block) for block in blocks] + [0] * (leaves - len(blocks))
    for node in range(leaves - 1, 0, -1):
        counts[node] = counts[2 * node] + counts[2 * node + 1]
    result = []
    for rank in code:
        node = 1
        while node < leaves:
            node += node
            if rank < counts[node]:
                counts[node] -= 1  # Only left children's counts are ever read.
            else:
                rank -= counts[node]
                node += 1
        result.append(blocks[node - leaves].pop(rank))
    return result


def _in_runs(values: list[int], runs: int) -> list[int]:
    """A sawtooth. Each run starts below the last one, so even runs of one value stay apart."""
    return [value for first in range(runs - 1, -1, -1) for value in values[first::runs]]


def _in_waves(values: list[int], slopes: int) -> list[int]:
    result = []
    for first in range(slopes):
        slope = values[first::slopes]
        result += slope[::-1] if first % 2 else slope
    return result


def _against_quicksort(values: list[int], pivot: str) -> list[int]:
    n = len(values)
    if pivot == "first":
        return values
    if pivot == "last":
        return values[::-1]
    if pivot == "middle":
        for i in range(2, n):
            values[i], values[i // 2] = values[i // 2], values[i]
        return values
    # Play the sort, giving the two smallest values left to the first and middle places.
    places = list(range(n))
    for first in range(0, n - 2, 2):
        middle = (first + n - 1) // 2
        places[first + 1], places[middle] = places[middle], places[first + 1]
    result = [0] * n
    for place, value in zip(places, values, strict=True):
        result[place] = value
    return result


def _with_cycles(knobs: Knobs, values: list[int], start: int) -> list[int]:
    n = len(values)
    cycles = scale(knobs.level("cycles"), 1, max(1, n))
    if n == 0:
        return values
    knobs.stream.shuffle(values)
    result = [0] * n
    for begin, end in pairwise([0, *knobs.stream.sample(cycles - 1, 1, n - 1), n]):
        for i in range(begin, end):
            result[values[i] - start] = values[i + 1 if i + 1 < end else begin]
    return result
