"""Grids of floor and wall, and graphs cut from a lattice."""

from __future__ import annotations

from math import floor

from pcgen.edges import presented
from pcgen.knobs import Knobs
from pcgen.scales import few, linear
from pcgen.stream import Stream

_KINDS = {
    "random": "density",
    "maze": "winding",
    "checkerboard": "",
    "snake": "",
    "spiral": "",
    "comb": "",
    "fractal": "",
}
_FLOOR, _WALL = 0, 1


def grid(knobs: Knobs, rows: int, columns: int, cells: str) -> list[str]:
    knobs.require(rows >= 0 and columns >= 0, "the size is negative")
    knobs.require(len(cells) == 2, 'give two cells, floor then wall, like ".#"')
    area = rows * columns
    if area == 0:
        return [""] * rows
    kind = knobs.branch("kind", _KINDS)
    turned = False
    if kind == "random":
        # One order for every density, so that a higher one only adds walls.
        ranks = list(range(area))
        knobs.stream.shuffle(ranks)
        count = linear(knobs.level("density"), 0, area)
        walls = bytearray([rank < count for rank in ranks])
    else:
        turned = knobs.choice("axis", "rows", "columns") == "columns"
        walls = _pattern(knobs, kind, *((columns, rows) if turned else (rows, columns)))
        defects = few(knobs.level("defects"), area // 8)
        for place in knobs.step("defects").stream.sample(defects, 0, area - 1):
            walls[place] ^= 1
    text = walls.decode().translate({_FLOOR: cells[0], _WALL: cells[1]})
    if turned:
        return [text[row::rows] for row in range(rows)]
    return [text[first : first + columns] for first in range(0, area, columns)]


def _pattern(knobs: Knobs, kind: str, rows: int, columns: int) -> bytearray:
    if kind == "checkerboard":
        return bytearray([(r + c) % 2 for r in range(rows) for c in range(columns)])
    walls = bytearray([_WALL]) * (rows * columns)
    walls[0] = _FLOOR
    if kind == "maze":
        _dig_maze(knobs, walls, rows, columns)
    elif kind == "spiral":
        _dig_spiral(walls, rows, columns)
    elif kind == "fractal":
        _dig_h_tree(walls, columns, 0, 0, (rows + 1) // 2, (columns + 1) // 2)
    else:
        for row in range(rows):
            first = row * columns
            if row % 2 == 0:
                _dig(walls, columns, first, first + columns - 1)
            else:
                walls[first + (columns - 1 if kind == "snake" and row % 4 == 1 else 0)] = _FLOOR
    return walls


def _dig(walls: bytearray, columns: int, a: int, b: int) -> None:
    """Clear the straight line between two cells."""
    for place in range(min(a, b), max(a, b) + 1, 1 if abs(a - b) < columns else columns):
        walls[place] = _FLOOR


def _dig_maze(knobs: Knobs, walls: bytearray, rows: int, columns: int) -> None:
    across = (columns + 1) // 2
    tails, heads = _spanning_tree(knobs.stream, (rows + 1) // 2, across, knobs.level("winding"))
    for u, v in zip(tails, heads, strict=True):
        a = u // across * columns + u % across
        b = v // across * columns + v % across
        walls[a + b] = walls[2 * b] = _FLOOR
    # An even side leaves a last line of wall, which must not shut off the far corner.
    corner = (rows - 1) // 2 * 2 * columns + 2 * (across - 1)
    walls[corner + 1 - columns % 2] = walls[-1] = _FLOOR


def _dig_spiral(walls: bytearray, rows: int, columns: int) -> None:
    place, steps = 0, (1, columns, -1, -columns)
    lengths = [columns - 1, rows - 1]
    turn = 0
    while turn == 0 or lengths[turn % 2] > 0:
        length = lengths[turn % 2]
        end = place + length * steps[turn % 4]
        _dig(walls, columns, place, end)
        if turn and length == 1:  # The way back would touch the way here.
            return
        if turn:
            lengths[turn % 2] -= 2
        place, turn = end, turn + 1


def _dig_h_tree(walls: bytearray, columns: int, top: int, left: int, high: int, wide: int) -> int:
    """Join the middles of two halves, and so on within each: breadth-first fronts get huge."""
    row, column = top + (high - 1) // 2, left + (wide - 1) // 2
    middle = 2 * (row * columns + column)
    walls[middle] = _FLOOR
    if high >= wide:
        halves = [(top, left, row - top, wide), (row + 1, left, top + high - row - 1, wide)]
    else:
        halves = [
            (top, left, high, column - left),
            (top, column + 1, high, left + wide - column - 1),
        ]
    for half in halves:
        if half[2] and half[3]:
            _dig(walls, columns, middle, _dig_h_tree(walls, columns, *half))
    return middle


def _spanning_tree(
    stream: Stream, rows: int, columns: int, winding: float
) -> tuple[list[int], list[int]]:
    """Grow from the newest cell with probability `winding`, else from a random one."""
    area, real = rows * columns, stream.real
    seen = bytearray(area)
    seen[0] = 1
    active = [0]
    tails, heads = [], []
    while active:
        i = len(active) - 1 if real() < winding else floor(real() * len(active))
        u = active[i]
        column = u % columns
        around = (u - columns, u - 1 if column else -1, u + 1 if column + 1 < columns else -1)
        fresh = [v for v in (*around, u + columns) if 0 <= v < area and not seen[v]]
        if fresh:
            v = fresh[floor(real() * len(fresh))]
            seen[v] = 1
            active.append(v)
            tails.append(u)
            heads.append(v)
        else:
            active[i] = active[-1]
            active.pop()
    return tails, heads


def grid_graph(knobs: Knobs, rows: int, columns: int, start: int) -> list[tuple[int, int]]:
    knobs.require(rows >= 1 and columns >= 1, "a graph needs at least one vertex")
    area = rows * columns
    tails, heads = _spanning_tree(knobs.stream, rows, columns, knobs.level("winding"))
    parents = dict(zip(heads, tails, strict=True))
    lattice = [(v - 1, v) for v in range(area) if v % columns]
    lattice += [(v - columns, v) for v in range(columns, area)]
    others = [(u, v) for u, v in lattice if parents.get(u) != v and parents.get(v) != u]
    knobs.stream.shuffle(others)
    for u, v in others[: linear(knobs.level("density"), 0, len(others))]:
        tails.append(u)
        heads.append(v)
    return presented(knobs, area, tails, heads, start)
