"""The mutations of a Document. Each edits it in place, where it finds something to edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from pctool.inputs.mutate import values
from pctool.inputs.mutate.dice import Dice, T
from pctool.inputs.mutate.layout import Axis, Column, Layout, Path, Slot, paths, slots
from pctool.inputs.mutate.reuse import pairings, reuse
from pctool.inputs.mutate.row_edits import cut, first_label, keep_rows, relabel, run_of, set_count
from pctool.spec.syntax.tree import Int
from pctool.spec.validate.document import Document

_MOST_RUNS = 3000  # that one mutator changes


class NotApplicable(Exception):
    """The document has nothing for a mutator to change."""


@dataclass(frozen=True)
class Context:
    layout: Layout
    document: Document
    dice: Dice
    other: Callable[[], Document | None]  # a second input, to splice from

    def pick(self, options: Sequence[T]) -> T:
        if not options:
            raise NotApplicable
        return self.dice.pick(options)


def change_values(ctx: Context) -> None:
    layout, document, dice = ctx.layout, ctx.document, ctx.dice
    trees = {end for graph in layout.graphs if graph.is_tree for end in graph.ends}
    columns = [column for column in layout.columns if column not in trees]
    column = ctx.pick(columns)
    like = dice.pick([other for other in columns if _alike(column, other)])
    operation = dice.pick(values.OPERATIONS)
    runs = column.runs(document)
    if not any(holder[key] != [] for holder, key in runs):
        resize(ctx)  # so that there are values to change
        return
    start, stop = dice.stretch(len(runs))
    others = like.runs(document)
    shared_seed = str(dice.between(0, 1 << 60)) if dice.chance(0.5) else None
    for place in range(start, min(stop, start + _MOST_RUNS)):
        # With one seed for all, every row of a grid or every case gets the same change.
        own = Dice(shared_seed, dice.constants) if shared_seed else dice
        own.bulk = dice.bulk
        pool = like.read(others[place % len(others)]) if others else []
        _change_run(column, runs[place], pool, operation, own)


def reuse_earlier_values(ctx: Context) -> None:
    reuse(ctx.document, *ctx.dice.pick(pairings(ctx.layout)), ctx.dice)


def break_at_seams(ctx: Context) -> None:
    """Solutions that work block by block go wrong where the blocks meet."""
    columns = [c for c in ctx.layout.columns if not (c.field.conditional or _is_label(c))]
    column = ctx.pick([column for column in columns if column.options is None] or columns)
    for slot in column.runs(ctx.document)[:_MOST_RUNS]:
        if numbers := column.read(slot):
            column.write(slot, values.sorted_in_blocks(numbers, ctx.dice))


def _alike(column: Column, other: Column) -> bool:
    """Whether one's values make sense in the other."""
    if column.options is not None or other.options is not None:
        return column.options == other.options
    high, other_high = column.bounds[1], other.bounds[1]
    return type(column.scalar) is type(other.scalar) and abs(high - other_high) <= abs(high) // 2


def _change_run(
    column: Column, slot: Slot, pool: list[int], operation: values.Operation, dice: Dice
) -> None:
    numbers = column.read(slot)
    if not numbers:
        return
    start, stop = dice.stretch(len(numbers))
    low, high = column.bounds
    if not column.is_string and column.field.conditional and low > 0:
        pool = [number for number in pool if number]  # 0 stands for a round that skipped the field
    pool = pool or numbers
    if _is_label(column):
        high = min(high, max(max(numbers), max(pool), low + 1))
    beside = list(islice(cycle(pool), start, stop))
    new = operation(values.Stretch(numbers[start:stop], low, high, beside, pool), dice)
    column.write(slot, [*numbers[:start], *new, *numbers[stop:]])


def _is_label(column: Column) -> bool:
    """Whether its upper bound varies, so that the static one says little about this input."""
    return isinstance(column.scalar, Int) and not column.scalar.high.is_literal


def _some_axis(ctx: Context, axes: Sequence[Axis], least: int = 1) -> tuple[Axis, Path, int]:
    axis = ctx.pick(axes)
    path = ctx.pick(axis.paths(ctx.document))
    if (length := axis.length(ctx.document, path)) < least:
        raise NotApplicable
    return axis, path, length


def _listed(ctx: Context) -> list[Axis]:
    return [axis for axis in ctx.layout.axes if axis.members]


def reorder_rows(ctx: Context) -> None:
    """Sort a loop's rounds by one of their fields."""
    column = ctx.pick([c for c in ctx.layout.columns if not c.is_string and ctx.layout.rows_of(c)])
    axis = ctx.layout.rows_of(column)
    if axis is None or axis.depth != column.depth:
        return
    seed = str(ctx.dice.between(0, 1 << 60))
    for path in axis.paths(ctx.document)[:_MOST_RUNS]:
        keys = run_of(column, ctx.document, path)
        order = values.ordering(keys, Dice(seed))
        for holder, key in axis.lists(ctx.document, path):
            if isinstance(holder[key], list) and len(holder[key]) == len(keys):
                holder[key] = [holder[key][index] for index in order]


def repeat_rows(ctx: Context) -> None:
    """Overwrite the rows with copies of a few, or add copies."""
    axis, path, length = _some_axis(ctx, _listed(ctx))
    start, stop = ctx.dice.stretch(length)
    again = range(start, min(stop, start + ctx.dice.scale(length)))
    overwritten = [*range(start), *islice(cycle(again), length - start)]
    added = [*range(stop), *again, *range(stop, length)]
    keep_rows(ctx.document, axis, path, ctx.dice.pick((overwritten, added)))


def cut_rows(ctx: Context) -> None:
    axis, path, length = _some_axis(ctx, ctx.layout.axes)
    start = ctx.dice.between(0, length - 1)
    stop = min(length, start + ctx.dice.scale(length // 2))
    cut(ctx.document, axis, path, start, stop)


def resize(ctx: Context) -> None:
    """A notable count of about the present size; rows repeat to fill it."""
    axis, path, length = _some_axis(ctx, ctx.layout.axes, least=0)
    count = ctx.dice.notable(1, 2 * length + 2)
    if axis.counter:
        set_count(ctx.document, axis, path, count)
    else:
        keep_rows(ctx.document, axis, path, list(islice(cycle(range(length)), count)))


def splice(ctx: Context) -> None:
    """Replace the last rows with those of another input."""
    axis, path, length = _some_axis(ctx, _listed(ctx))
    if (other := ctx.other()) is None:
        return
    other_path = ctx.pick(axis.paths(other))
    own_count = ctx.dice.between(0, length)
    other_count = min(axis.length(other, other_path), 2 * length)
    pairs = zip(axis.lists(ctx.document, path), axis.lists(other, other_path), strict=False)
    for (holder, key), (donor, donor_key) in pairs:
        holder[key] = holder[key][:own_count] + donor[donor_key][:other_count]
    set_count(ctx.document, axis, path, own_count + other_count)


def swap_labels(ctx: Context) -> None:
    """Rename vertices or positions: programs treat the first and the last apart."""
    axis, path, length = _some_axis(ctx, [axis for axis in ctx.layout.axes if axis.labels])
    dice = ctx.dice
    if length > 10**6:
        return
    order = list(range(length))
    a, b = dice.pick((0, length - 1)), dice.between(0, length - 1)
    swapped = order.copy()
    swapped[a], swapped[b] = b, a
    order = dice.pick((swapped, swapped, order[::-1], dice.bulk.sample(order, length)))
    relabel(ctx.document, axis, path, lambda index: order[min(index, length - 1)])


def reshape_graph(ctx: Context) -> None:
    """Rebuild a tree, wholly or from some vertex on; in a graph, that many of its edges."""
    dice, document = ctx.dice, ctx.document
    graph = dice.pick(ctx.layout.graphs)
    if (vertices := ctx.layout.vertices_of(graph)) is None:
        return
    path = ctx.pick(paths(document, graph.ends[0].field.name, graph.ends[0].depth))
    us, vs = (run_of(end, document, path) for end in graph.ends)
    count = min(vertices.length(document, path), len(us) + 1)
    first = first_label(vertices)
    order = _from_the_root(us, vs, first) if graph.is_tree else []
    kept = dice.pick((1, 1, dice.between(1, count), (count + 1) // 2)) if order else 1
    names = [vertex for vertex, _ in order] or list(range(first, first + count))
    parents = [parent for _, parent in order[:kept]] or [first]
    parent_of = _tree_shape(dice, count, kept)
    parents += [names[parent_of(index)] for index in range(kept, len(names))]
    for end, new, old in zip(graph.ends, (parents[1:], names[1:]), (us, vs), strict=True):
        for slot in end.runs(document, path):
            end.write(slot, new + old[len(new) :])


def _from_the_root(us: list[int], vs: list[int], root: int) -> list[tuple[int, int]]:
    """A tree's vertices with their parents, nearest the root first."""
    neighbours: dict[int, list[int]] = {}
    for u, v in zip(us, vs, strict=False):
        neighbours.setdefault(u, []).append(v)
        neighbours.setdefault(v, []).append(u)
    order, seen = [(root, root)], {root}
    for vertex, _ in order:
        for other in neighbours.get(vertex, ()):
            if other not in seen:
                seen.add(other)
                order.append((other, vertex))
    return order if len(order) == len(us) + 1 else []


def _tree_shape(dice: Dice, count: int, kept: int) -> Callable[[int], int]:
    """For a vertex's index, that of an earlier one to hang it from."""
    arms, handle = dice.pick((2, 3, dice.scale(count))), dice.between(0, count - 1)
    shapes: tuple[Callable[[int], int], ...] = (
        lambda i: i - 1,  # a path
        lambda _: kept - 1,  # a star
        lambda i: (i - 1) // arms,  # balanced
        lambda i: max(i - arms, 0),  # a spider
        lambda i: (i - 1) // arms * arms,  # a caterpillar
        lambda i: min(i - 1, handle),  # a broom
        lambda i: i - 1 if i <= handle else i % 2 * handle,  # a broom at both ends
        lambda i: dice.bulk.randrange(max(i - arms, 0), i),
    )
    return dice.pick(shapes)


def paint_grid(ctx: Context) -> None:
    """Transpose, flip or paint a rectangle in rows of equal length."""
    dice, document = ctx.dice, ctx.document
    column = ctx.pick([column for column in ctx.layout.columns if column.depth > 0])
    found = paths(document, column.field.name, column.depth - 1)
    path = dice.pick(found) if found else ()
    runs = slots(document, column.field.name, column.depth, path)
    grid = [column.read(slot) for slot in runs]
    if not grid or not grid[0] or any(len(row) != len(grid[0]) for row in grid):
        return
    (top, bottom), (left, right) = dice.stretch(len(grid)), dice.stretch(len(grid[0]))
    colour, period = dice.notable(*column.bounds), dice.pick((1, 2, 2, 3))
    down, across = dice.pick(((1, 0), (0, 1), (1, 1)))
    painted = [row.copy() for row in grid]
    for r in range(top, bottom):
        for c in range(left, right):
            if (r * down + c * across) % period == 0:
                painted[r][c] = colour
    variants = [painted, painted, painted, grid[::-1], [row[::-1] for row in grid]]
    turned = [list(row) for row in zip(*grid, strict=True)] if len(grid) == len(grid[0]) else grid
    for slot, row in zip(runs, dice.pick([*variants, turned]), strict=True):
        column.write(slot, row)


def mutators_for(layout: Layout) -> list[Callable[[Context], None]]:
    """The mutators that can apply to a layout, each as often as it should be picked."""
    mutators: list[Callable[[Context], None]] = [change_values] * 10
    if any(axis.members for axis in layout.axes):
        mutators += [reorder_rows, reorder_rows, repeat_rows, cut_rows]
        mutators += [resize, splice, break_at_seams]
    if found := pairings(layout):
        mutators += [reuse_earlier_values] * (7 if any(a != b for a, b in found) else 1)
    if any(axis.labels for axis in layout.axes):
        mutators += [swap_labels]
    if any(column.depth > 0 for column in layout.columns):
        mutators += [paint_grid] * 3
    if layout.graphs:
        mutators += [reshape_graph] * (6 if layout.graphs[0].is_tree else 2)
    return mutators
