"""Trees with an exact diameter and an exact number of leaves.

A longest path, the spine, comes first. Every other leaf ends a chain, which hangs from an inner
vertex with room for it: the length that it can carry without making a longer path.
"""

from __future__ import annotations

from math import floor

from pcgen.edges import presented
from pcgen.knobs import Knobs
from pcgen.scales import geometric, linear, scale
from pcgen.stream import Stream


def tree(knobs: Knobs, n: int, start: int) -> list[tuple[int, int]]:
    knobs.require(n >= 1, "a tree needs at least one vertex")
    diameter = scale(knobs.level("depth"), min(2, n - 1), n - 1)
    rest, longest = n - 1 - diameter, max(1, diameter // 2)
    chains = scale(knobs.level("leaves"), -(-rest // longest), rest)
    spread = scale(knobs.level("spread"), 1, n)
    root = linear(knobs.level("root"), 0, max(0, diameter - 1))
    # Vertices are numbered from the root so that parents come first, and the spine's end last.
    parents = list(range(-1, diameter - 1))
    if root + 1 < diameter:
        parents[root + 1] = 0
    spine = [*range(root, -1, -1), *range(root + 1, diameter)]
    lengths = _chain_lengths(knobs.stream, rest, chains, longest)
    _hang_chains(knobs.step("chains").stream, parents, spine, lengths, spread)
    parents.append(spine[-1])
    return presented(knobs, n, parents[1:], list(range(1, n)), start)


def balanced_tree(knobs: Knobs, n: int, start: int) -> list[tuple[int, int]]:
    knobs.require(n >= 1, "a tree needs at least one vertex")
    level = knobs.level("arity")
    arity = geometric(level * level, 2, max(2, n - 1))
    return presented(knobs, n, [v // arity for v in range(n - 1)], list(range(1, n)), start)


def _chain_lengths(stream: Stream, total: int, chains: int, longest: int) -> list[int]:
    """Lengths in 1..longest, longest first."""
    if chains == 0:
        return []
    length, longer = divmod(total, chains)
    lengths = [length + 1] * longer + [length] * (chains - longer)
    real = stream.real
    for i in range(min(chains // 2, total - chains)):
        giver, taker = lengths[i], lengths[-1 - i]
        moved = floor(real() * min(giver, longest - taker + 1))
        lengths[i], lengths[-1 - i] = giver - moved, taker + moved
    return sorted(lengths, reverse=True)


def _hang_chains(
    stream: Stream, parents: list[int], spine: list[int], lengths: list[int], spread: int
) -> None:
    """Hang each chain from one of the last `spread` vertices that were found to have room."""
    diameter, real = len(spine), stream.real
    hosts: list[int] = []
    rooms: list[int] = []
    waiting: dict[int, list[int]] = {}
    reached = diameter // 2 + 1
    for done, length in enumerate(lengths):
        while reached > length:
            reached -= 1
            hosts += waiting.pop(reached, ())
            if 2 * reached < diameter:
                hosts.append(spine[diameter - reached])
            hosts.append(spine[reached])
            rooms += [reached] * (len(hosts) - len(rooms))
        count = len(hosts)
        if length == 1:  # Single leaves add no hosts, so the rest can be drawn at once.
            picks = stream.integers(len(lengths) - done, max(0, count - spread), count - 1)
            parents += [hosts[i] for i in picks]
            return
        pick = count - 1 - floor(real() * (count if count < spread else spread))
        first = len(parents)
        parents.append(hosts[pick])
        parents += range(first, first + length - 1)
        if count < spread:
            step = floor(real() * (length - 1))
            room = rooms[pick] - 1 - step
            if room >= length:
                hosts.append(first + step)
                rooms.append(room)
            else:
                waiting.setdefault(room, []).append(first + step)
