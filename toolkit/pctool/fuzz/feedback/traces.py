"""The features in a program's trace, and the best input for each.

There are three kinds: an edge with its count in one of AFL's buckets, an edge's greatest count as
in PerfFuzz, and a comparison's nearest miss on each side.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pctool.execution.instrument.resident import EDGES, EQUAL, MEASURES, NEAREST, SLOTS
from pctool.fuzz.entries import Entry, Scale

Numbers = NDArray[np.int64]

_BUCKET_ENDS = np.array([1, 2, 3, 7, 15, 31, 127])
_BUCKETS = len(_BUCKET_ENDS) + 1
_FEATURES = SLOTS + EDGES * _BUCKETS
_COUNT_STEP = 1.15  # by which a greatest count must grow
_RANKS = 128  # of an input's length, which settles ties
_HOT_STEPS = 22  # an edge is hot within this many steps of the hottest


def _columns(slots: bytes) -> tuple[Numbers, Numbers]:
    pairs = np.frombuffer(slots, np.uint32).astype(np.int64)
    return pairs[::2] % SLOTS, pairs[1::2]


def work_of(slots: bytes) -> int:
    places, values = _columns(slots)
    return int(values[places < EDGES].sum())


def covered(slots: bytes) -> list[int]:
    """Edges by bucket, and comparisons that were equal or missed by one."""
    places, values = _columns(slots)
    is_edge = places < EDGES
    is_near = ((places - EDGES) % MEASURES == EQUAL) | (values == NEAREST)
    buckets = _bucketed(places[is_edge], values[is_edge])
    return [*buckets.tolist(), *places[~is_edge & is_near].tolist()]


def _bucketed(edges: Numbers, counts: Numbers) -> Numbers:
    return SLOTS + edges * _BUCKETS + np.searchsorted(_BUCKET_ENDS, counts)


def edge_counts(slots: bytes) -> dict[int, int]:
    places, values = _columns(slots)
    is_edge = places < EDGES
    return dict(zip(places[is_edge].tolist(), values[is_edge].tolist(), strict=True))


class TraceTable:
    """For one program at one scale. Ties go to shorter inputs if that is small, else to longer."""

    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self._best = np.zeros(_FEATURES, np.int64)
        self._holders = np.empty(_FEATURES, object)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._best))

    def holders(self) -> list[Entry]:
        """With repeats: once for each feature."""
        return list(self._holders[self._best > 0])

    def hot_holders(self) -> list[Entry]:
        """Those that run the hottest edges most often."""
        steps = self._best[:EDGES] // _RANKS
        return list(self._holders[:EDGES][steps > max(steps.max() - _HOT_STEPS, 0)])

    def absorb(self, traced: Sequence[tuple[Entry, bytes]]) -> None:
        owners, features, scores = self._features(traced)
        better = scores > self._best[features]
        owners, features, scores = owners[better], features[better], scores[better]
        # The last of equal indices wins an assignment, so the best goes last.
        order = np.argsort(scores, kind="stable")
        self._best[features[order]] = scores[order]
        winners = dict(zip(features[order].tolist(), owners[order].tolist(), strict=True))
        for feature, owner in winners.items():
            self._holders[feature] = traced[owner][0]

    def _features(self, traced: Sequence[tuple[Entry, bytes]]) -> tuple[Numbers, Numbers, Numbers]:
        places, values = _columns(b"".join(slots for _, slots in traced))
        owners = np.repeat(np.arange(len(traced)), [len(slots) // 8 for _, slots in traced])
        ranks = np.array([self._rank(entry) for entry, _ in traced], np.int64)[owners]
        is_edge = places < EDGES
        steps = np.log(np.maximum(values, 1)) / math.log(_COUNT_STEP) + 1
        scores = np.where(is_edge, steps.astype(np.int64), values) * _RANKS + ranks
        if self._scale is not Scale.SMALL:
            return owners, places, scores
        return (
            np.concatenate([owners, owners[is_edge]]),
            np.concatenate([places, _bucketed(places[is_edge], values[is_edge])]),
            np.concatenate([scores, _RANKS + ranks[is_edge]]),
        )

    def _rank(self, entry: Entry) -> int:
        doublings = math.log2(entry.input.size + 1)
        return _RANKS - 1 - int(3 * doublings) if self._scale is Scale.SMALL else int(doublings)
