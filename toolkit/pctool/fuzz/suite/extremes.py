"""Tests whose answers go furthest: the largest, the smallest, the longest of each class."""

import math
import threading
from collections.abc import Sequence

from pctool.fuzz.entries import Entry
from pctool.fuzz.feedback.answers import beats
from pctool.fuzz.loop import Loop
from pctool.fuzz.suite.found import FoundTests, Merit


class Extremes:
    def __init__(self, loop: Loop, found: FoundTests) -> None:
        self._loop, self._found = loop, found
        self._records: dict[str, tuple[float, Entry]] = {}
        self._lock = threading.Lock()

    def survey(self, tests: Sequence[Entry]) -> None:
        for test in sorted(tests, key=_is_found):
            for title, score in self._loop.scores_of(test).items():
                record = self._record(title)
                if beats(score, record) or (not _is_found(test) and score > (record or 0)):
                    self._hold(title, score, test)

    def consider(self, entries: Sequence[Entry]) -> None:
        scored = [(entry, self._loop.scores_of(entry)) for entry in entries]
        for title in dict.fromkeys(title for _, scores in scored for title in scores):
            entry, scores = max(scored, key=lambda each: each[1].get(title, -math.inf))
            if beats(scores[title], self._record(title)) and (
                test := self._found.adopt(entry, Merit.EXTREME, title, f"the {title}")
            ):
                self._hold(title, scores[title], test)

    def _record(self, title: str) -> float | None:
        return self._records[title][0] if title in self._records else None

    def _hold(self, title: str, score: float, test: Entry) -> None:
        with self._lock:
            earlier = self._records.get(title)
            self._records[title] = (score, test)
            self._found.credit(Merit.EXTREME, title, test, alone=True)
        if earlier:
            self._found.discard(earlier[1])


def _is_found(entry: Entry) -> bool:
    return entry.test is not None and entry.test.kind == "found"
