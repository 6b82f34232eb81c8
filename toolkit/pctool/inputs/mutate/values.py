"""New values for a stretch of one column. `refit` moves any that stray back within bounds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.layout import Relative


@dataclass(frozen=True)
class Stretch:
    numbers: list[int]
    low: int
    high: int
    beside: list[int]  # the same rows of a like column, or this one
    pool: list[int]  # all of that column


Values = Sequence[int | Relative]
Operation = Callable[[Stretch, Dice], Values]


def all_notable(old: Stretch, dice: Dice) -> Values:
    return [dice.notable(old.low, old.high)] * len(old.numbers)


def each_notable(old: Stretch, dice: Dice) -> Values:
    palette = [dice.notable(old.low, old.high) for _ in range(dice.pick((2, 3, 30, 30)))]
    return dice.bulk.choices(palette, k=len(old.numbers))


def sprinkle(old: Stretch, dice: Dice) -> Values:
    number, share = dice.notable(old.low, old.high), dice.pick((0.01, 0.1, 0.5))
    return [number if dice.bulk.random() < share else kept for kept in old.numbers]


def near_a_bound(old: Stretch, dice: Dice) -> Values:
    """By each round's own bounds: short intervals, long ones, the largest values."""
    width = dice.pick((0, 0, 1, 3, dice.scale(old.high - old.low)))
    offsets = [dice.bulk.randint(0, width) for _ in range(min(len(old.numbers), 997))]
    is_low = dice.chance(0.5)

    def inward(offset: int) -> Relative:
        return lambda low, high: low + offset if is_low else high - offset

    return dice.bulk.choices(list(map(inward, offsets)), k=len(old.numbers))


def narrow(old: Stretch, dice: Dice) -> Values:
    """Few distinct values, so many ties."""
    centre = dice.pick((0, old.low, dice.pick(old.numbers), dice.notable(old.low, old.high)))
    width = dice.pick((1, 2, 4, dice.scale(len(old.numbers) * 2)))
    low = max(old.low, min(centre, old.high) - width)
    high = min(old.high, max(centre, low) + width)
    return [dice.bulk.randint(low, high) for _ in old.numbers]


def nudge(old: Stretch, dice: Dice) -> Values:
    steps = dice.pick(((1,), (-1,), (-1, 0, 1)))
    return [number + dice.bulk.choice(steps) for number in old.numbers]


def echo(old: Stretch, dice: Dice) -> Values:
    """The values of a like column: of the same row, the one before or the one after."""
    shift, step = dice.pick((0, 1, -1)), dice.pick((0, 0, 0, 1, -1))
    return [number + step for number in old.beside[-shift:] + old.beside[:-shift]]


def borrow(old: Stretch, dice: Dice) -> Values:
    return dice.bulk.choices(old.pool, k=len(old.numbers))


def ramp(old: Stretch, dice: Dice) -> Values:
    count = len(old.numbers)
    step = dice.pick((1, 1, 2, max((old.high - old.low) // count, 1)))
    start = dice.pick((old.low, old.high - step * (count - 1)))
    numbers = [start + step * index for index in range(count)]
    return numbers if dice.chance(0.5) else numbers[::-1]


def reorder(old: Stretch, dice: Dice) -> Values:
    return [old.numbers[index] for index in ordering(old.numbers, dice)]


def ordering(keys: Sequence[int], dice: Dice) -> list[int]:
    """Indices in a telling order: sorted either way, a hill, a zigzag, reversed or shuffled."""
    rising = sorted(range(len(keys)), key=keys.__getitem__)
    falling = rising[::-1]
    zigzag = [index for pair in zip(rising, falling, strict=True) for index in pair][: len(keys)]
    hill = rising[::2] + rising[1::2][::-1]
    shuffled = dice.bulk.sample(rising, len(rising))
    backward = list(range(len(keys)))[::-1]
    return dice.pick((rising, rising, falling, falling, hill, zigzag, backward, shuffled))


def repeat(old: Stretch, dice: Dice) -> Values:
    count = len(old.numbers)
    period = dice.pick((1, 2, 3, dice.scale(count), (count + 1) // 2))
    return list(islice(cycle(old.numbers[:period]), count))


def sorted_in_blocks(numbers: list[int], dice: Dice) -> list[int]:
    """In order, except where one block meets the next."""
    count = len(numbers)
    usual = dice.pick((math.isqrt(count), 1 << dice.between(1, 10)))
    named = [size for size in dice.constants if 10 < size < count / 2] or [usual]
    size = dice.pick((usual, dice.pick(named), dice.pick(named)))
    start = dice.pick((0, 0, 0, size - 1))  # blocks are counted from index 0, or from 1
    ordered = sorted(numbers, reverse=dice.chance(0.2))
    blocks = [(max(at, 0), min(at + size, count)) for at in range(start - size, count, size)]
    return [number for first, end in blocks for number in ordered[count - end : count - first]]


def mirror(old: Stretch, _dice: Dice) -> Values:
    half = len(old.numbers) // 2
    return old.numbers[: len(old.numbers) - half] + old.numbers[:half][::-1]


def flip(old: Stretch, _dice: Dice) -> Values:
    return [old.low + old.high - number for number in old.numbers]


def magnify(old: Stretch, dice: Dice) -> Values:
    """The same order and ties, at the top of the range."""
    peak = max(map(abs, old.numbers)) or 1
    if dice.chance(0.5):
        return [number * (max(old.high, -old.low) // peak) for number in old.numbers]
    lift = old.high - max(old.numbers)
    return [number + lift for number in old.numbers]


OPERATIONS: tuple[Operation, ...] = (
    *(all_notable, all_notable, each_notable, each_notable, sprinkle),
    *(near_a_bound, near_a_bound, narrow, narrow, nudge, echo, borrow),
    *(ramp, reorder, reorder, repeat, mirror, flip, magnify),
)
