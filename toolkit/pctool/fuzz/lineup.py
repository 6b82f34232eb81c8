"""Which programs run on a batch, and what comes of their failures."""

from collections import Counter
from collections.abc import Sequence

from pctool.execution.jobs import Verdict
from pctool.fuzz.entries import Scale
from pctool.fuzz.feedback.targets import Hunter
from pctool.fuzz.loop import Lead, Loop
from pctool.fuzz.runners import Runner
from pctool.fuzz.suite.disagreements import Disagreements, is_oracle

_HUNTED_AT_ONCE = 6
_HANGS_EXAMINED = 2  # for each writer, of its runs that were cut short
_WORTH_BUILDING_SECONDS = 0.6
# The time for cross-checking, beside that of the reference and the hunted.
_CHECKING_WHILE_HUNTING, _CHECKING = 0.25, 1


class Lineup:
    def __init__(self, loop: Loop, hunter: Hunter, disagreements: Disagreements) -> None:
        self._loop, self._hunter, self._disagreements = loop, hunter, disagreements
        problem = loop.workspace.problem
        self._solutions = {solution.program.name: solution for solution in problem.solutions}
        self._oracles = [each for each in problem.solutions if is_oracle(problem, each)]
        self._hangs = Counter[Runner]()

    def runners(self, scale: Scale) -> list[Runner]:
        """The hunted programs that have had the least time, and now and then one to cross-check."""
        loop = self._loop
        wanted = (loop.runner(target.solution.program) for target in self._hunter.wanting(scale))
        hunted = sorted(dict.fromkeys(wanted), key=_seconds)[:_HUNTED_AT_ONCE]
        oracles = [loop.runner(each.program) for each in self._oracles if scale is Scale.SMALL]
        checking = [
            runner
            for runner in (*loop.writers, *oracles)
            if runner is not loop.reference and runner not in hunted
            if not self._disagreements.involves(runner.name)
        ]
        share = _CHECKING_WHILE_HUNTING if hunted else _CHECKING
        allowed = share * sum(map(_seconds, (loop.reference, *hunted)))
        if checking and scale < Scale.LARGE and sum(map(_seconds, checking)) <= allowed:
            return [*hunted, min(checking, key=_seconds)]
        return hunted

    def worth_building(self) -> Runner | None:
        """The program whose resident form would save the most: as a rule, one that is hunted."""
        loop = self._loop
        hunted = {target.solution.program.name for target in self._hunter.hunted}
        due = [
            runner
            for runner in loop.runners
            if runner.needs_compiling and runner.plain_seconds > _WORTH_BUILDING_SECONDS
            if runner.name in hunted or runner.name not in self._solutions or runner in loop.writers
        ]
        return max(due, key=lambda r: r.plain_seconds * (1 + (r.name in hunted)), default=None)

    def follow(self, leads: Sequence[Lead]) -> None:
        for runner in dict.fromkeys(lead.runner for lead in leads):
            own = [lead for lead in leads if lead.runner is runner]
            timeouts = [lead for lead in own if lead.verdict is Verdict.TLE]
            failures = [lead for lead in own if lead.verdict is not Verdict.TLE]
            solution = self._solutions.get(runner.name)
            if solution is None or solution.role == "wrong":
                self._hunter.follow(failures or timeouts)
            elif solution.role == "slow" and not (failures and solution in self._oracles):
                self._hunter.follow(timeouts or failures)
            elif doubts := failures or [lead for lead in timeouts if lead.had_full_time]:
                oracle = solution if solution.role == "slow" else None
                is_real = self._disagreements.examine(doubts[0].entry, oracle)
                runner.false_leads += doubts[0].is_resident and not is_real
            elif self._hangs[runner] < _HANGS_EXAMINED:  # It may loop for ever, or just be slow.
                self._hangs[runner] += 1
                self._disagreements.examine(timeouts[0].entry)


def _seconds(runner: Runner) -> float:
    return runner.seconds
