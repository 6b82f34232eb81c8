"""Editing proposed columns to meet what is asked of them as a whole: counts, and repeats."""

from collections import Counter
from math import prod
from typing import Any

from pcgen import Stream
from pctool.inputs.generate.draw import counts
from pctool.inputs.generate.draw.numbers import Column
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.rows.steps import Number, Repeat, Step, Symbol
from pctool.inputs.rows.values import Values, range_of

_FILLERS = 50
_ORIENTED = {"ascending", "descending", "acyclic", "one_way"}


def meet_all(loop: Repeat, drawn: dict[Step, Column], values: Values, settings: Settings) -> None:
    steps = {step.name: step for step in loop.body.steps if step in drawn}
    numbers = {name: step for name, step in steps.items() if isinstance(step, Number)}
    columns = {name: drawn[step] for name, step in steps.items()}
    ranges = {n: range_of(loop.envelopes[step], values, step.scale) for n, step in numbers.items()}
    varieties = [(names, *range_of(bounds, values)) for names, bounds in loop.varieties]
    for name in (name for name, step in numbers.items() if step.distinct):
        if columns[name].shape in ("asserted", "guessed"):
            varieties.append(((name,), len(columns[name].values), len(columns[name].values)))
    for names, fewest, most in varieties:
        for edges in (s for s in loop.body.structures if len(s.names) == 2 and fewest > 1):
            others = [name for name in edges.names if name not in names]
            is_built = len(others) == len(names) and columns[names[0]].shape in (
                "asserted",
                "guessed",
            )
            if is_built and not edges.rules & _ORIENTED and ranges[others[0]] == ranges[names[0]]:
                _turn_outward(columns[names[0]].values, columns[others[0]].values)
        pooled = [value for name in names for value in columns[name].values]
        pooled = _varied(pooled, fewest, most, ranges[names[0]], settings.stream(names[0]))
        for place, name in enumerate(names):
            size, order = len(pooled) // len(names), numbers[name].order
            own = pooled[place * size : (place + 1) * size]
            columns[name].edit(sorted(own, reverse=order < 0) if order else own, *ranges[name])
    for name, step in steps.items():
        quotas = counts.resolved(loop.quotas, name, values)
        if quotas and isinstance(step, Symbol):
            counts.meet(columns[name].values, quotas, step.values, settings.knobs(step.label))
        elif quotas and columns[name].fit != "parent" and not numbers[name].digits:
            (low, high), column = ranges[name], columns[name]
            pool: list[Any] = [*range(low, min(high, low + _FILLERS) + 1)]
            pool += [item for item, _, _ in quotas if isinstance(item, int)]
            counts.meet(
                column.values, quotas, numbers[name].choices or pool, settings.knobs(step.label)
            )
            column.edit(column.values, low, high)
        for names in step.unique:
            free = [n for n in names if n in numbers and not (numbers[n].choices or numbers[n].end)]
            if len(free) == len(names) > 1:
                _without_repeats(
                    [columns[n] for n in names], [ranges[n] for n in names], settings.random
                )


def _without_repeats(columns: list[Column], ranges: list[tuple[int, int]], stream: Stream) -> None:
    """Put unused tuples in place of repeated ones, which is quick even if few are left."""
    rows = list(zip(*(column.values for column in columns), strict=True))
    firsts = dict(zip(reversed(rows), reversed(range(len(rows))), strict=True))
    widths = [high - low + 1 for low, high in ranges]
    if len(firsts) == len(rows) or len(rows) > prod(widths):
        return
    codes = stream.sample(len(rows), 0, prod(widths) - 1)
    stream.shuffle(codes)
    parts = []
    for place, (low, _) in enumerate(ranges):
        after, width = prod(widths[place + 1 :]), widths[place]
        parts.append([low + code // after % width for code in codes])
    unused = (row for row in zip(*parts, strict=True) if row not in firsts)
    rows = [row if firsts[row] == place else next(unused) for place, row in enumerate(rows)]
    for place, column in enumerate(columns):
        column.edit([row[place] for row in rows], *ranges[place])


def _varied(
    values: list[int], fewest: int, most: int, ends: tuple[int, int], stream: Stream
) -> list[int]:
    """With so many different values, and as few changed as it takes, so that the shape survives."""
    firsts = {value: row for row, value in reversed(list(enumerate(values)))}
    if 0 < most < len(firsts):
        ascending, size = sorted(firsts), len(firsts)
        kept = [ascending[place] for place in stream.sample(most, 0, size - 1)]
        merged = {value: kept[place * most // size] for place, value in enumerate(ascending)}
        return [merged[value] for value in values]
    if len(firsts) < fewest:
        drawn = stream.sample(min(fewest, ends[1] - ends[0] + 1), *ends)
        unused = [value for value in drawn if value not in firsts]
        repeats = [row for row, value in enumerate(values) if firsts[value] != row]
        stream.shuffle(unused)
        places = stream.sample(min(fewest - len(firsts), len(repeats)), 0, len(repeats) - 1)
        for place, value in zip(places, unused, strict=False):
            values[repeats[place]] = value
    return values


def _turn_outward(tails: list[int], heads: list[int]) -> None:
    """Turn edges so that each vertex is the tail of one, wherever its component has a cycle."""
    owned = Counter(tails)
    if owned.keys() >= set(heads):
        return
    edges: dict[int, list[int]] = {}
    for edge, ends in enumerate(zip(tails, heads, strict=True)):
        for end in ends:
            edges.setdefault(end, []).append(edge)

    def search(root: int, kept: int | None) -> dict[int, int | None]:
        """Each vertex of the root's component, nearest first, and the edge that leads to it."""
        led: dict[int, int | None] = {root: None}
        order = [root]
        for vertex in order:
            for edge in edges[vertex]:
                if edge != kept and (other := tails[edge] + heads[edge] - vertex) not in led:
                    led[other] = edge
                    order.append(other)
        return led

    seen: set[int] = set()
    for start in (vertex for vertex in edges if vertex not in seen):
        led = search(start, None)
        seen.update(led)
        used = set(led.values())
        # The root keeps an edge of a cycle. Then, farthest first, a vertex that has none takes
        # the edge that leads to it.
        spare = max((edge for v in led for edge in edges[v] if edge not in used), default=None)
        for vertex, way in reversed(
            (led if spare is None else search(tails[spare], spare)).items()
        ):
            if not owned[vertex] and way is not None:
                owned[tails[way]] -= 1
                owned[vertex] += 1
                tails[way], heads[way] = heads[way], tails[way]
