"""Inputs that make hash tables and careless shortest-path searches quadratic."""

from __future__ import annotations

from itertools import islice, pairwise

from pcgen.knobs import Knobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

Edge = tuple[int, int, int]

# The sizes that libstdc++'s unordered_map grows through, each time that it is full.
_BUCKETS = (
    *(0, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933),
    *(351061, 712697, 1447153, 2938679, 5967347),
)
_SET_RUN = 9  # A CPython set tries this many neighbouring slots before it jumps.


def colliding_keys(knobs: Knobs, n: int, low: int, high: int) -> list[int]:
    knobs.require_range(n, low, high)
    table = knobs.choice("table", "unordered_map", "dict", "set")
    if high > 0:  # Negative keys hash differently.
        low = max(low, 0)
    if table == "unordered_map":
        keys = _one_bucket(n, low, high - low + 1)
    else:
        keys = _one_probe_chain(n, low, high - low + 1, table == "set")
    return keys + keys[-1:] * (n - len(keys))


def _one_bucket(n: int, low: int, count: int) -> list[int]:
    """Grow the table to its most harmful size, then send every key to the same bucket."""
    best, buckets, fillers, colliding = -1, 1, 0, 1
    for smaller, size in pairwise(_BUCKETS):
        chain = min(size, (count - 1) // size + 1, max(1, n // 2))
        padding = max(0, smaller + 1 - chain)
        harm = chain * (n - smaller - chain // 2)
        if padding < count - chain and padding + chain <= n and harm > best:
            best, buckets, fillers, colliding = harm, size, padding, chain
    keys = [low + 1 + i + i // (buckets - 1) for i in range(fillers)]
    # A key joins the front of its bucket, so going round them all walks half of it each time.
    return keys + [low + i % colliding * buckets for i in range(n - fillers)]


def _one_probe_chain(n: int, low: int, count: int, is_set: bool) -> list[int]:
    """Fill the slots that one key tries in turn. That key comes last, for the caller to repeat."""
    length = n // 2
    while length and _table_size(length + 1, is_set) >= count:
        length = length * 7 // 8
    if length == 0:
        return [low][:n]
    size = _table_size(length + 1, is_set)
    victim = low + size
    slots: dict[int, None] = {}
    for slot in _probes(victim, size, is_set):
        slots[slot] = None
        if len(slots) == length:
            break
    return [low + (slot - low) % size for slot in slots] + [victim]


def _table_size(keys: int, is_set: bool) -> int:
    """CPython's table after this many keys were added one by one."""
    size = 8
    if not is_set:
        while 2 * size // 3 < keys:
            size *= 2
        return size
    while (full := -(-3 * (size - 1) // 5)) <= keys:
        size = 1 << (full * (2 if full > 50_000 else 4)).bit_length()
    return size


def _probes(key: int, size: int, is_set: bool) -> Iterator[int]:
    perturbation = key % (1 << 64)
    slot = perturbation % size
    while True:
        yield slot
        if is_set and slot + _SET_RUN < size:
            yield from range(slot + 1, slot + _SET_RUN + 1)
        perturbation >>= 5
        slot = (5 * slot + 1 + perturbation) % size


def shortest_path_trap(
    knobs: Knobs, n: int, m: int, low: int, high: int, start: int, two_way: bool = False
) -> list[Edge]:
    """With `two_way`, Dijkstra's trap is twice as dear, but only if edges lead both ways."""
    knobs.require_range(n, low, high)
    if n < 1 or not n - 1 <= m <= n * (n - 1) // 2:
        raise knobs.error(f"no connected simple graph has {n} vertices and {m} edges")
    victim = knobs.choice("victim", "spfa", "dijkstra", "bellman_ford")
    light = min(max(low, 1), high)
    if victim == "bellman_ford" or n < 3:
        edges = [(v - 1, v, light) for v in range(1, n)]
    else:
        path = n - 2 if two_way and victim == "dijkstra" else n // 2
        edges = _improving_hub(knobs, n, min(path, m - n + 2), light, high)
    taken = {(u, v) for u, v, _ in edges}
    pairs = ((v - gap, v) for gap in range(1, n) for v in range(n - 1, gap - 1, -1))
    edges += islice(((u, v, high) for u, v in pairs if (u, v) not in taken), m - len(edges))
    if victim == "bellman_ford":  # Each pass then settles only one more vertex.
        edges.reverse()
    return [(u + start, v + start, weight) for u, v, weight in edges]


def _improving_hub(knobs: Knobs, n: int, path: int, light: int, heavy: int) -> list[Edge]:
    """A path whose every vertex has a slightly better way to a hub, with the rest behind it."""
    gain = abs(light) + 1
    hub = min(path, (heavy - light) // gain + 1)
    edges = [(v, hub, light + (hub - 1 - v) * gain) for v in range(hub)]
    # In order, an undirected hub would queue the path so that one pass settles all of it.
    knobs.stream.shuffle(edges)
    edges += [(v - 1, v, light) for v in range(1, hub)]
    return edges + [(hub, v, heavy) for v in range(hub + 1, n)]
