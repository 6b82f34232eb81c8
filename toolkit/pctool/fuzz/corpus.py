"""The best input so far for each feature, at each scale."""

import threading
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random

from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.feedback.traces import TraceTable

Title = tuple[str, str]  # a kind of measure, and of what: ("work", "alice.py")

ANSWER, WORK, TIME = "answer", "work", "time"

_RECENT, _FULL_FAMILY = 256, 40


class Corpus:
    def __init__(self) -> None:
        self._tables: dict[tuple[Scale, str], TraceTable] = {}
        self._records: dict[Scale, dict[Title, tuple[float, Entry]]] = {s: {} for s in Scale}
        self._recent: dict[Scale, list[Entry]] = {}
        self._lock = threading.RLock()

    @property
    def feature_count(self) -> int:
        with self._lock:
            return sum(map(len, self._tables.values())) + sum(map(len, self._records.values()))

    def add_traces(self, scale: Scale, name: str, traced: Sequence[tuple[Entry, bytes]]) -> None:
        if traced:
            with self._lock:
                if (scale, name) not in self._tables:
                    self._tables[scale, name] = TraceTable(scale)
                self._tables[scale, name].absorb(traced)

    def add_scores(self, scale: Scale, scored: Iterable[tuple[Entry, Title, float]]) -> None:
        with self._lock:
            records = self._records[scale]
            for entry, title, score in scored:
                if title not in records or score > records[title][0]:
                    records[title] = (score, entry)

    def add_recent(self, scale: Scale, entries: Sequence[Entry]) -> None:
        """They hold no feature, but are parents for a while, so that the search also wanders."""
        if scale <= Scale.MEDIUM:
            self._recent[scale] = [*self._recent.get(scale, ()), *entries[::4]][-_RECENT:]

    def records(self, scale: Scale) -> Mapping[Title, tuple[float, Entry]]:
        with self._lock:
            return dict(self._records[scale])

    def holders(self, scale: Scale, name: str, hot: bool = False) -> list[Entry]:
        with self._lock:
            table = self._tables.get((scale, name))
            if table is None:
                return []
            return list(dict.fromkeys(table.hot_holders() if hot else table.holders()))

    def entries(self, scale: Scale) -> list[Entry]:
        return list(dict.fromkeys(e for family in self._families(scale).values() for e in family))

    def pick(self, rng: Random, scale: Scale, count: int, hunted: Collection[str]) -> list[Entry]:
        """Parents. Those of hunted programs, those seldom picked and quick ones are favoured."""
        pools = self._families(scale) | {"/recent": self._recent.get(scale, [])}
        families = {name: Counter(each) for name, each in pools.items() if each}
        if not families:
            return []
        # A family of few entries soon has no new children.
        shares = [
            (4 if name in hunted else 1) * min(len(held), _FULL_FAMILY) ** 0.5
            for name, held in families.items()
        ]
        picked = []
        for name, times in Counter(rng.choices(list(families), shares, k=count)).items():
            held = families[name]
            weights = [
                n**0.3 / (1 + entry.picks) ** 0.7 / _cost(entry) for entry, n in held.items()
            ]
            picked += rng.choices(list(held), weights, k=times)
        for entry in picked:
            entry.picks += 1
        return picked

    def _families(self, scale: Scale) -> dict[str, list[Entry]]:
        """The holders of each program's features and records, then of the answers' records."""
        with self._lock:
            families = {n: table.holders() for (s, n), table in self._tables.items() if s is scale}
            for (kind, title), (_, entry) in self._records[scale].items():
                families.setdefault(f"/{kind}" if kind == ANSWER else title, []).append(entry)
        return families


def _cost(entry: Entry) -> float:
    """In coarse steps, so that noise in a quick run's time changes no choice."""
    return 1 if entry.cpu < 0.05 else 10
