"""A solution's score on the tests, against the score that it declares."""

from collections.abc import Iterable, Mapping, Sequence

from pctool.contest.scoring import Score, excess, score, share_of
from pctool.contest.solutions import Solution
from pctool.fuzz.entries import Entry
from pctool.fuzz.runners import judge_job
from pctool.fuzz.suite.found import FoundTests
from pctool.jury.workspace import Workspace

# In a `sum` group, each failing test lowers the mean a little, and there would be no end of them.
_MOST_TESTS_ADDED = 30


class ScoreGoal:
    """A test that it has not met counts as passed, so the score is never too low."""

    def __init__(
        self,
        workspace: Workspace,
        found: FoundTests,
        solution: Solution,
        wanted: tuple[float, float],
    ) -> None:
        self.solution, self.wanted = solution, wanted
        self.tests_added = 0
        self._workspace, self._found = workspace, found
        self._shares: dict[Entry, float] = {}
        self._last: tuple[object, Score] | None = None

    @property
    def score(self) -> Score:
        tests, last = self._found.with_copies(), self._last
        state = tests, len(self._shares)
        if last is None or last[0] != state:
            self._last = last = state, self._score(tests, self._shares)
        return last[1]

    @property
    def is_pursued(self) -> bool:
        return excess(self.score.total, self.wanted) > 0 and self.tests_added < _MOST_TESTS_ADDED

    def measure(self, tests: Iterable[Entry] | None = None) -> None:
        """On these tests, or on all, as `check` would."""
        tests = self._found.with_copies() if tests is None else tests
        new = [test for test in tests if test not in self._shares]
        jobs = [judge_job(self._workspace, self.solution.program, test) for test in new]
        self._shares.update(zip(new, map(share_of, self._workspace.engine.run(jobs)), strict=True))

    def lowered_by(self, entry: Entry, share: float) -> list[str]:
        """The groups that would earn less with this input as a test."""
        now = self.score
        then = self._score([*self._found.with_copies(), entry], {**self._shares, entry: share})
        return [group for group, points in then.groups.items() if points < now.groups[group]]

    def needs(self, test: Entry) -> bool:
        """Whether some group would earn more without it."""
        self.measure()
        without = self._score([t for t in self._found.with_copies() if t is not test], self._shares)
        return any(points > self.score.groups[group] for group, points in without.groups.items())

    def _score(self, tests: Sequence[Entry], shares: Mapping[Entry, float]) -> Score:
        named = {str(index): test for index, test in enumerate(tests)}
        return score(
            self._workspace.problem.config,
            {name: shares.get(test, 1.0) for name, test in named.items()},
            {name: test.groups for name, test in named.items()},
        )
