"""How a list of edges is presented: its vertices' labels, its order and its directions."""

from __future__ import annotations

from pcgen.knobs import Knobs
from pcgen.orders import listed


def presented(
    knobs: Knobs, n: int, tails: list[int], heads: list[int], start: int, directed: bool = False
) -> list[tuple[int, int]]:
    """Edges on 0..n-1 as a test shows them. Directed ones only ever turn all together."""
    labels = _labels(knobs, n, start)
    tails, heads = [labels[v] for v in tails], [labels[v] for v in heads]
    if directed:
        direction = knobs.choice("direction", "forward", "backward")
    else:
        direction = knobs.choice("direction", "random", "forward", "backward")
    if direction == "backward":
        tails, heads = heads, tails
    pairs = zip(tails, heads, strict=True)
    if direction == "random":
        real = knobs.step("direction").stream.real
        return listed(knobs, [(u, v) if real() < 0.5 else (v, u) for u, v in pairs])
    return listed(knobs, list(pairs))


def _labels(knobs: Knobs, n: int, start: int) -> list[int]:
    style = knobs.choice("labels", "shuffled", "anchored", "ordered", "reversed")
    labels = list(range(start, start + n))
    if style == "shuffled":
        knobs.step("labels").stream.shuffle(labels)
    elif style == "anchored":
        inner = labels[1:-1]
        knobs.step("labels").stream.shuffle(inner)
        labels[1:-1] = inner
    elif style == "reversed":
        labels.reverse()
    return labels
