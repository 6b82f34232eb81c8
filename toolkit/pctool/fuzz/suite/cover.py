"""A few inputs of the corpus that, with the present tests, cover its features."""

import heapq
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from pctool.fuzz.entries import Entry

_TIMES = 2  # a feature is covered this often, as one input may meet it in a harmless way
_LEAST_GAIN = 0.05


def cover(
    candidates: Mapping[Entry, Sequence[Hashable]],
    tests: Sequence[Sequence[Hashable]],
    weights: Mapping[Hashable, float],
    room: int,
) -> list[Entry]:
    """Greedily, the best first. A feature that few inputs have counts for more."""
    held = Counter(feature for features in tests for feature in features)
    spread = Counter(feature for features in candidates.values() for feature in features)

    def gain(entry: Entry) -> float:
        return sum(
            weights.get(feature, 1) / spread[feature] ** 0.5 / 4 ** held[feature]
            for feature in candidates[entry]
            if held[feature] < _TIMES
        )

    entries = list(candidates)
    queue = [(-gain(entry), index) for index, entry in enumerate(entries)]
    heapq.heapify(queue)
    chosen: list[Entry] = []
    while queue and len(chosen) < room:
        _, index = heapq.heappop(queue)
        now = gain(entries[index])
        if queue and -now > queue[0][0]:  # gains only fall, so the rest need not be worked out
            heapq.heappush(queue, (-now, index))
        elif now >= _LEAST_GAIN:
            chosen.append(entries[index])
            held.update(candidates[entries[index]])
    return chosen
