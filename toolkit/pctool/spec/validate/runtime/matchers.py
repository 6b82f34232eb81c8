"""Two ways to match a regular expression, neither of which can run away."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pctool.spec.validate.runtime.meter import Meter

_MAX_CACHED_STATES = 5000


class Backtracker:
    """Python's own engine, charged for its worst case: every choice at every choice point."""

    def __init__(self, regex: str, choices: Sequence[int]) -> None:
        self.fullmatch = re.compile(regex).fullmatch
        self.choices = choices

    def matches(self, text: str, meter: Meter) -> bool:
        paths = 1
        for options in self.choices:
            paths *= min(options, len(text) + 2)
        meter.charge((paths + len(text)) >> 4)
        return self.fullmatch(text) is not None


class Automaton:
    """Thompson's construction, made deterministic as it is used: one pass over the text.

    A node is (a regex for one character, or "" to move on at once; the nodes after it).
    Node 0 accepts.
    """

    def __init__(self, nodes: Sequence[tuple[str, Sequence[int]]], start: int) -> None:
        self.tests = [re.compile(test).match if test else None for test, _ in nodes]
        self.after = [after for _, after in nodes]
        self.start = self._closure([start])
        self.moves: dict[tuple[frozenset[int], str], frozenset[int]] = {}

    def _closure(self, nodes: Iterable[int]) -> frozenset[int]:
        seen = set(nodes)
        waiting = list(seen)
        for node in waiting:
            if self.tests[node] is None:
                fresh = set(self.after[node]) - seen
                seen |= fresh
                waiting += fresh
        return frozenset(seen)

    def _move(self, state: frozenset[int], char: str, meter: Meter) -> frozenset[int]:
        meter.charge(5 * len(state))
        if len(self.moves) > _MAX_CACHED_STATES:
            self.moves.clear()
        tests = ((node, self.tests[node]) for node in state)
        result = self._closure(self.after[node][0] for node, test in tests if test and test(char))
        self.moves[state, char] = result
        return result

    def matches(self, text: str, meter: Meter) -> bool:
        state, known = self.start, self.moves.get
        for char in meter.each(text):
            state = known((state, char)) or self._move(state, char, meter)
            if not state:
                return False
        return 0 in state
