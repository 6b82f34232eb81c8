"""Inputs that break a pattern just where one block of a given size meets the next."""

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.inputs import read_valid
from pctool.inputs.mutate.layout import layout_of
from pctool.inputs.mutate.repair import render
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import copy_document


def broken_at_seams(spec: Spec, data: bytes, block: int, seed: float, count: int) -> list[bytes]:
    """Up to `count` valid inputs, each with one column of this one changed."""
    base = read_valid(spec, data)
    if base is None:
        return []
    long = [
        column
        for column in layout_of(spec).columns
        if not column.field.conditional
        if any(len(column.read(run)) > block for run in column.runs(base))
    ]
    made = []
    for turn in range(count * bool(long)):
        dice, document = Dice(f"{seed}/{turn}"), copy_document(base)
        column = dice.pick(long)
        for run in column.runs(document):
            if len(numbers := column.read(run)) > block:
                column.write(run, _broken(numbers, block, column.bounds, dice))
        made.append(render(spec, document))
    return list(dict.fromkeys(filter(None, made)))


def _broken(numbers: list[int], block: int, bounds: tuple[int, int], dice: Dice) -> list[int]:
    shift = dice.pick((0, 0, 0, 1))  # blocks are counted from index 0, or from 1
    seams = range(block - shift, len(numbers), block)
    new = dice.pick((list(numbers), sorted(numbers), sorted(numbers), sorted(numbers)[::-1]))
    if dice.chance(0.5):  # each block keeps its order, and they come last to first
        ends = zip((0, *seams), (*seams, len(new)), strict=True)
        return [x for start, stop in ends for x in new[len(new) - stop : len(new) - start]]
    side, extreme = dice.pick((0, 1)), dice.pick(bounds)
    for seam in dice.pick((seams, seams[:1], seams[-1:])):
        new[seam - side] = extreme
    return new
