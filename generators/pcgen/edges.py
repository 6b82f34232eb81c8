"""How a list of edges is presented: its vertices' labels, its order and its directions."""

from __future__ import annotations

from array import array

from pcgen.knobs import Knobs
from pcgen.orders import reorder


def presented(
    knobs: Knobs, n: int, tails: list[int], heads: list[int], start: int, directed: bool = False
) -> list[tuple[int, int]]:
    """Edges on 0..n-1 as a test shows them."""
    labels = _labels(knobs, n, start)
    direction = knobs.choice("direction", "random", "forward", "backward")
    if directed and direction == "random":
        _redirect(knobs, n, tails, heads)
    if direction == "backward":
        tails, heads = heads, tails
    # Cache misses are most of the cost. Packed arrays have few, and the pairs made from them lie
    # in memory in the order in which they will be printed.
    us, vs = array("i", tails), array("i", heads)
    order = array("i", range(len(us)))
    reorder(knobs, order)
    if directed or direction != "random":
        return [(labels[us[i]], labels[vs[i]]) for i in order]
    real = knobs.step("direction").stream.real
    return [
        (labels[us[i]], labels[vs[i]]) if real() < 0.5 else (labels[vs[i]], labels[us[i]])
        for i in order
    ]


def _redirect(knobs: Knobs, n: int, tails: list[int], heads: list[int]) -> None:
    """Swap the vertices' order for a random one: a DAG stays one, and no arc gains a twin."""
    ranks = list(range(n))
    knobs.step("direction").stream.shuffle(ranks)
    for i, (u, v) in enumerate(zip(tails, heads, strict=True)):
        if (ranks[u] < ranks[v]) != (u < v):
            tails[i], heads[i] = v, u


def _labels(knobs: Knobs, n: int, start: int) -> array[int]:
    style = knobs.choice("labels", "shuffled", "anchored", "ordered", "reversed")
    labels = array("q", range(start, start + n))
    if style == "shuffled":
        knobs.step("labels").stream.shuffle(labels)
    elif style == "anchored":
        inner = labels[1:-1]
        knobs.step("labels").stream.shuffle(inner)
        labels[1:-1] = inner
    elif style == "reversed":
        labels.reverse()
    return labels
