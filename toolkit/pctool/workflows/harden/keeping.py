"""Saving found tests, and dropping those that add nothing."""

import re
from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from functools import cache
from itertools import count

from pctool.contest.lock import Origin
from pctool.contest.tests import Test, make_test
from pctool.execution.jobs import Blob
from pctool.jury.agreement import agree, record
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.specimens import Specimen
from pctool.workflows.harden.splits import Splits

MOST_TESTS = 100


class Merit(IntEnum):
    """Why a test is worth its place, the best reason first. The name starts the test's own."""

    KILL = 0
    SETTLED = 1
    BOUND = 2
    MUTANT = 3
    EXTREME = 4
    WORK = 5


_UNSURVEYED = (Merit.WORK, Merit.SETTLED)  # a later run cannot see what such a test is for


class Keeper:
    def __init__(self, workspace: Workspace, splits: Splits, tests: Sequence[Specimen]) -> None:
        self._workspace = workspace
        self._splits = splits
        self.tests: dict[Blob, Specimen] = {}
        self._copies = [s for s in tests if self.tests.setdefault(s.input, s) is not s]
        self._holders: dict[tuple[Merit, Hashable], set[Specimen]] = {}
        self._new: set[Specimen] = set()
        self._dropped: list[str] = []

    @property
    def added(self) -> list[Test]:
        return [s.test for s in self.tests.values() if s in self._new and s.test]

    @property
    def dropped(self) -> list[str]:
        """The names of the tests from earlier runs that are gone."""
        return self._dropped

    def credit(self, merit: Merit, what: Hashable, specimen: Specimen, alone: bool = False) -> None:
        """Note what a test is good for. With `alone`, no other test gets the credit any more."""
        holders = self._holders.setdefault((merit, what), set())
        if alone:
            holders.clear()
        holders.add(specimen)

    def named(self, merit: Merit, title: str) -> Specimen | None:
        name = f"found/{_stem(merit, title)}"
        return next((s for s in self.tests.values() if s.test and s.test.name == name), None)

    def adopt(
        self, specimen: Specimen, merit: Merit, title: str, reason: str, fails: Sequence[str] = ()
    ) -> Specimen | None:
        """The test with this input, saved now if need be. None unless all the writers agree."""
        if known := self.tests.get(specimen.input):
            return known
        workspace = self._workspace
        if invalidities(workspace, [specimen.input])[0]:
            return None
        [consensus] = agree(workspace, [specimen.input])
        if not consensus.agreed:
            self._splits.examine(specimen)
            return None
        if consensus.answer is not None and not workspace.is_text(consensus.answer):
            return None
        test = self._unused(_stem(merit, title))
        origin = Origin(kind="found", reason=reason, fails=tuple(fails))
        try:
            workspace.suite.put_input(test, workspace.path(specimen.input), origin)
            record(workspace, test, consensus)
        except KeyboardInterrupt:
            workspace.suite.records.pop(test.name, None)
            raise
        specimen.test, specimen.answer = test, consensus.answer or specimen.answer
        self.tests[specimen.input] = specimen
        self._new.add(specimen)
        workspace.suite.commit()
        return specimen

    def discard(self, specimen: Specimen) -> None:
        """Drop a found test now, if it is no longer good for anything."""
        if specimen.test and specimen in self._new and not self._merits(specimen):
            self._remove(specimen)
            self._workspace.suite.commit()

    def remember(self, specimen: Specimen, failed: str) -> None:
        """A later run may not be given that solution or candidate, and must still keep the test."""
        suite, test = self._workspace.suite, specimen.test
        origin = suite.origin(test) if test and test.kind == "found" else None
        if test and origin and failed not in origin.fails:
            noted = origin.model_copy(update={"fails": (*origin.fails, failed)})
            suite.records[test.name] = suite.records[test.name].model_copy(update={"origin": noted})

    def prune(self, surveyed: set[Specimen], is_needed: Callable[[Specimen], bool]) -> None:
        """Drop what other tests make needless, then the least useful while there are too many.

        A test from an earlier run is only called needless once it has been `surveyed`. One that
        `is_needed` stays, however many there are.
        """
        for copy in filter(self._is_droppable, self._copies):
            origin = self._workspace.suite.origin(copy.test) if copy.test else None
            for failed in origin.fails if origin else ():
                self.remember(self.tests[copy.input], failed)
            self._remove(copy)
        needed = cache(is_needed)
        for specimen in sorted(self._droppable(), key=lambda s: -s.input.size):
            judged = specimen in surveyed and _merit_named(specimen) not in _UNSURVEYED
            is_spare = (specimen in self._new or judged) and not self._merits(specimen)
            if is_spare and not needed(specimen):
                self._remove(specimen)
        self._workspace.suite.commit()
        for _ in range(len(self._workspace.problem.tests()) - MOST_TESTS):
            weakest_first = sorted(self._droppable(), key=self._weakness, reverse=True)
            if spare := next((s for s in weakest_first if not needed(s)), None):
                self._remove(spare)
        self._workspace.suite.commit()

    def _droppable(self) -> list[Specimen]:
        return list(filter(self._is_droppable, self.tests.values()))

    def _is_droppable(self, specimen: Specimen) -> bool:
        test = specimen.test
        if test is None or test.kind != "found" or test.ans_path.exists():
            return False
        return self._workspace.suite.input_state(test) == "ours"

    def _merits(self, specimen: Specimen) -> list[Merit]:
        """Those that no other test has."""
        return [merit for (merit, _), holders in self._holders.items() if holders == {specimen}]

    def _weakness(self, specimen: Specimen) -> tuple[Merit, int]:
        merits = self._merits(specimen)
        return min(merits, default=_merit_named(specimen)), -len(merits)

    def _remove(self, specimen: Specimen) -> None:
        assert specimen.test is not None
        self._workspace.suite.remove(specimen.test)
        if specimen not in self._new:
            self._dropped.append(specimen.test.name)
        if self.tests.get(specimen.input) is specimen:
            del self.tests[specimen.input]
        specimen.test = None
        for holders in self._holders.values():
            holders.discard(specimen)

    def _unused(self, stem: str) -> Test:
        folder = self._workspace.problem.path
        tests = (make_test(folder, "found", stem + f"-{n}" * (n > 1)) for n in count(1))
        return next(
            test
            for test in tests
            if not any(p.exists() for p in (test.input_path, test.ans_path, test.out_path))
        )


def _stem(merit: Merit, title: str) -> str:
    return "-".join([merit.name, *re.findall(r"[A-Za-z0-9]+", title)]).lower()[:60].rstrip("-")


def _merit_named(specimen: Specimen) -> Merit:
    word = specimen.test.stem.partition("-")[0].upper() if specimen.test else ""
    return Merit.__members__.get(word, Merit.SETTLED)
