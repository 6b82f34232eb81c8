"""Saving found tests, and dropping those that add nothing."""

import re
import threading
from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from functools import cache
from itertools import count

from pctool.contest.suite.lock import Origin
from pctool.contest.suite.tests import Test, make_test
from pctool.execution.jobs import Blob
from pctool.fuzz.entries import Entry
from pctool.fuzz.suite.disagreements import Disagreements
from pctool.jury.agreement import agree, record
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace

MOST_TESTS = 100


class Merit(IntEnum):
    """Why a test is worth its place, the best reason first. The name starts the test's own."""

    KILL = 0
    SETTLED = 1
    BOUND = 2
    MUTANT = 3
    EXTREME = 4
    WORK = 5
    COVER = 6


# A later run cannot see what such a test is for.
_UNSURVEYED = (Merit.WORK, Merit.SETTLED, Merit.COVER)


class FoundTests:
    def __init__(
        self, workspace: Workspace, disagreements: Disagreements, tests: Sequence[Entry]
    ) -> None:
        self._workspace = workspace
        self._disagreements = disagreements
        self._lock = threading.RLock()
        self._tests: dict[Blob, Entry] = {}
        self._copies = [s for s in tests if self._tests.setdefault(s.input, s) is not s]
        self._holders: dict[tuple[Merit, Hashable], set[Entry]] = {}
        self._new: set[Entry] = set()
        self._dropped: list[str] = []

    def entries(self) -> list[Entry]:
        """Every test that has an answer, but only the first with each input."""
        return list(self._tests.values())

    def with_copies(self) -> list[Entry]:
        """A test that repeats an input still counts in a score."""
        return [*self._tests.values(), *(copy for copy in self._copies if copy.test)]

    def has(self, entry: Entry) -> bool:
        return entry.input in self._tests

    @property
    def added(self) -> list[Test]:
        return [s.test for s in self._tests.values() if s in self._new and s.test]

    @property
    def dropped(self) -> list[str]:
        """The names of the tests from earlier runs that are gone."""
        return self._dropped

    def credit(self, merit: Merit, what: Hashable, entry: Entry, alone: bool = False) -> None:
        """Note what a test is good for. With `alone`, no other test gets the credit any more."""
        with self._lock:
            holders = self._holders.setdefault((merit, what), set())
            if alone:
                holders.clear()
            holders.add(entry)

    def adopt(self, entry: Entry, merit: Merit, title: str, reason: str) -> Entry | None:
        """The test with this input, saved now if need be. None unless all the writers agree."""
        known = self._tests.get(entry.input)
        return known or next(iter(self.adopt_all([entry], merit, title, reason)), None)

    def adopt_all(
        self, entries: Sequence[Entry], merit: Merit, title: str, reason: str
    ) -> list[Entry]:
        workspace, origin = self._workspace, Origin(kind="found", reason=reason)
        faults = invalidities(workspace, [entry.input for entry in entries])
        valid = [entry for entry, fault in zip(entries, faults, strict=True) if not fault]
        polls = dict(zip(valid, agree(workspace, [entry.input for entry in valid]), strict=True))
        for entry in (entry for entry, poll in polls.items() if not poll.agreed):
            self._disagreements.examine(entry)
        with self._lock:
            for entry, poll in polls.items():
                is_text = poll.answer is None or workspace.is_text(poll.answer)
                if poll.agreed and is_text and not self.has(entry):
                    test = self._unused(_stem(merit, title))
                    workspace.suite.put_input(test, workspace.path(entry.input), origin)
                    record(workspace, test, poll)
                    entry.test, entry.answer = test, poll.answer or entry.answer
                    self._tests[entry.input] = entry
                    self._new.add(entry)
            workspace.suite.commit()
            return [self._tests[entry.input] for entry in valid if self.has(entry)]

    def discard(self, entry: Entry) -> None:
        """Drop a test of this run now, if it is no longer good for anything."""
        with self._lock:
            if entry.test and entry in self._new and not self._merits(entry):
                self._remove(entry)
                self._workspace.suite.commit()

    def remember(self, entry: Entry, failed: str) -> None:
        """A later run may not be given that solution or candidate, and must still keep the test."""
        with self._lock:
            suite, test = self._workspace.suite, entry.test
            origin = suite.origin(test) if test and test.kind == "found" else None
            if test and origin and failed not in origin.fails:
                noted = origin.model_copy(update={"fails": (*origin.fails, failed)})
                known = suite.records[test.name]
                suite.records[test.name] = known.model_copy(update={"origin": noted})
                suite.commit()

    def prune(self, surveyed: set[Entry], is_needed: Callable[[Entry], bool], most: int) -> None:
        """Drop what other tests make needless, then the least useful while there are too many.

        A test from an earlier run is only called needless once it has been `surveyed`. One that
        `is_needed` stays, however many there are.
        """
        for copy in filter(self._is_droppable, self._copies):
            origin = self._workspace.suite.origin(copy.test) if copy.test else None
            for failed in origin.fails if origin else ():
                self.remember(self._tests[copy.input], failed)
            self._remove(copy)
        needed = cache(is_needed)
        for entry in sorted(self._droppable(), key=lambda s: -s.input.size):
            judged = entry in surveyed and _merit_named(entry) not in _UNSURVEYED
            is_spare = (entry in self._new or judged) and not self._merits(entry)
            if is_spare and not needed(entry):
                self._remove(entry)
        self._workspace.suite.commit()
        for _ in range(len(self._workspace.problem.tests()) - most):
            weakest_first = sorted(self._droppable(), key=self._weakness, reverse=True)
            if spare := next((s for s in weakest_first if not needed(s)), None):
                self._remove(spare)
        self._workspace.suite.commit()

    def _droppable(self) -> list[Entry]:
        return list(filter(self._is_droppable, self._tests.values()))

    def _is_droppable(self, entry: Entry) -> bool:
        test = entry.test
        if test is None or test.kind != "found" or test.ans_path.exists():
            return False
        return self._workspace.suite.input_state(test) == "ours"

    def _merits(self, entry: Entry) -> list[Merit]:
        """Those that no other test has."""
        return [merit for (merit, _), holders in self._holders.items() if holders == {entry}]

    def _weakness(self, entry: Entry) -> tuple[Merit, int]:
        merits = self._merits(entry)
        return min(merits, default=_merit_named(entry)), -len(merits)

    def _remove(self, entry: Entry) -> None:
        assert entry.test is not None
        self._workspace.suite.remove(entry.test)
        if entry not in self._new:
            self._dropped.append(entry.test.name)
        if self._tests.get(entry.input) is entry:
            del self._tests[entry.input]
        entry.test = None
        for holders in self._holders.values():
            holders.discard(entry)

    def _unused(self, stem: str) -> Test:
        folder = self._workspace.problem.path
        tests = (make_test(folder, "found", stem + f"-{n}" * (n > 1)) for n in count(1))
        return next(
            test
            for test in tests
            if test.name not in self._workspace.suite.records
            if not any(p.exists() for p in (test.input_path, test.ans_path, test.out_path))
        )


def _stem(merit: Merit, title: str) -> str:
    return "-".join([merit.name, *re.findall(r"[A-Za-z0-9]+", title)]).lower()[:60].rstrip("-")


def _merit_named(entry: Entry) -> Merit:
    word = entry.test.stem.partition("-")[0].upper() if entry.test else ""
    return Merit.__members__.get(word, Merit.SETTLED)
