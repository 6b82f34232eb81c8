"""Finds the columns that a solution will compare with earlier ones, such as queries with data."""

from dataclasses import replace

from pctool.inputs.rows.steps import Block, Choice, Number, Repeat, Reuse, Source, Step

_WIDEST = 3  # numbers in a point
_FEW_VALUES = 8  # So few meet by chance.
_SOURCES = 3

Run = tuple[Source, ...]


def with_reuses(block: Block, earlier: tuple[Run, ...] = ()) -> Block:
    """`earlier` has the columns of each loop that has ended before the block."""
    steps: list[Step] = []
    for step in block.steps:
        if isinstance(step, Choice):
            step = replace(step, blocks=tuple(with_reuses(each, earlier) for each in step.blocks))
        elif isinstance(step, Repeat):
            body = with_reuses(step.body, earlier)
            if not step.is_cases:
                body = _linked(body, list(earlier))
                numbers, outputs = _numbers(body), step.outputs
                places = [outputs.index(n.name) if len(step.items) > 1 else None for n in numbers]
                sources = (
                    Source(n, step.name or n.name, p) for n, p in zip(numbers, places, strict=True)
                )
                earlier = (*earlier, tuple(sources))
            step = replace(step, body=body)
        steps.append(step)
    return replace(block, steps=tuple(steps))


def _numbers(block: Block) -> list[Number]:
    return [s for s in block.steps if isinstance(s, Number) and not s.is_size and not s.choices]


def _linked(block: Block, earlier: list[Run]) -> Block:
    """A loop's body or a branch of it, whose columns also become sources for later branches."""
    steps: list[Step] = []
    for step in block.steps:
        if isinstance(step, Choice):
            blocks = []
            for inner in step.blocks:
                blocks.append(_linked(inner, earlier))
                earlier = [*earlier, tuple(Source(n) for n in _numbers(inner))]
            step = replace(step, blocks=tuple(blocks))
        steps.append(step)
    built = {n for s in block.structures if s.kind not in ("pairs", "ranges") for n in s.names}
    numbers, reuses, start = _numbers(block), [], 0
    while start < len(numbers):
        # A lone number is not compared with its neighbour, but a point is with the one before.
        own = tuple(Source(number, in_round=True) for number in numbers[:start])
        for width in range(min(_WIDEST, len(numbers) - start), 0, -1):
            point = numbers[start : start + width]
            if any(n.name in built or n.order or n.is_parent or n.member or n.end for n in point):
                continue
            runs = [*earlier, own] if width > 1 else earlier
            if sources := [each for run in runs for each in _like(point, run)]:
                reuses.append(Reuse(tuple(point), tuple(sources[-_SOURCES:])))
                break
        start += width
    return replace(block, steps=tuple(steps), reuses=tuple(reuses))


def _like(point: list[Number], run: Run) -> list[Run]:
    """The stretches of a run whose bounds are like the point's, none overlapping another."""
    found, start = [], 0
    while len(part := run[start : start + len(point)]) == len(point):
        is_like = all(_is_like(a, b.step) for a, b in zip(point, part, strict=True))
        found += [part] * is_like
        start += len(point) if is_like else 1
    return found


def _is_like(a: Number, b: Number) -> bool:
    """Whether the same field bounds both, or their ranges are much the same."""
    first, second = ({n for fact in step.highs for n in fact.expr.names} for step in (a, b))
    x, y = a.unknown.span, b.unknown.span
    shared, whole = min(x.high, y.high) - max(x.low, y.low), (x | y).high - (x | y).low
    is_tied = bool(first & second) if first and second else x.high == y.high or not first | second
    return is_tied and 10 * shared >= whole and shared * a.scale >= _FEW_VALUES
