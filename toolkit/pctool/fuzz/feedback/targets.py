"""The solutions that must fail, and the inputs that fail them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from pctool.contest.expectations import declared_score
from pctool.contest.groups import Group, declared_groups, load_groups
from pctool.contest.scoring import share_of
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, JudgeResult, Verdict
from pctool.fuzz.entries import Entry, Scale, note_groups
from pctool.fuzz.feedback.scores import ScoreGoal
from pctool.fuzz.loop import Lead, Loop
from pctool.fuzz.runners import TIME_MARGIN, judge_job
from pctool.fuzz.shrinking import shrunk
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.suite.disagreements import Disagreements, is_oracle
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.jury.workspace import Workspace

_READABLE_BYTES = 30  # an input this short is not worth shrinking
_WORTH_READING_BYTES = 400  # a shrunk input above this is no reason for another test
_SURVEY_SHARE = 0.12  # of the budget; after it, the search no longer waits for the present tests
_ALONE_UNTIL = 0.65
_SHRINK_LARGE_FROM = 0.3  # until then, a small failing input may turn up by itself
_LARGE_BYTES = 15_000
_TESTS_AT_ONCE, _TURN_SECONDS = 8, 0.3
_LEADS_AT_ONCE = 2


@dataclass(eq=False)
class Target:
    """A solution that must fail some test, or some test of one group."""

    solution: Solution
    group: Group | None = None
    is_candidate: bool = False  # then it may well be right
    killer: Entry | None = None
    verdict: Verdict = Verdict.AC
    failed_before: bool = False  # on the tests that were there at the start
    is_shrunk: bool = False
    longest: float = 0.0  # its greatest time on any input, in time limits

    @property
    def group_name(self) -> str | None:
        return self.group.name if self.group else None

    @property
    def is_alive(self) -> bool:
        return self.killer is None

    def counts(self, entry: Entry) -> bool:
        # Contestants try the samples themselves, so a solution must fail a secret test.
        if entry.test and entry.test.kind == "sample":
            return False
        return self.group is None or bool(self.group.needs & entry.groups)

    @property
    def wants_shrinking(self) -> bool:
        return (
            self.killer is not None
            and self.verdict in (Verdict.WA, Verdict.RTE)
            and not (self.is_shrunk or self.is_candidate)
            and self.killer.input.size > _READABLE_BYTES
        )

    def wants(self, entry: Entry) -> bool:
        """Until it fails, any input; then, far shorter ones, which make shrinking cheap."""
        if self.killer is None:
            return self.is_alive and self.counts(entry)
        shorter = entry.input.size * 4 < self.killer.input.size > _WORTH_READING_BYTES
        return self.wants_shrinking and shorter and self.counts(entry)


@dataclass(eq=False)
class _Earning(Target):
    """A group in which a solution earns points, while it scores more than it declares."""

    goal: ScoreGoal = field(kw_only=True)

    @property
    def is_alive(self) -> bool:
        return self.goal.is_pursued and self.goal.score.groups[self.group_name or ""] > 0

    def wants(self, entry: Entry) -> bool:
        return entry.test is None and super().wants(entry)


@dataclass(eq=False)
class _Queue:
    """The tests that were there at the start, in the order in which a solution meets them."""

    solution: Solution
    targets: list[Target]
    tests: list[Entry]
    seconds: float = 0.0
    is_busy: bool = False

    @property
    def is_open(self) -> bool:
        return bool(self.tests) and any(target.is_alive for target in self.targets)


def targets_of(workspace: Workspace, candidates: Sequence[Solution]) -> list[Target]:
    declared, groups = declared_groups(workspace.problem), load_groups(workspace.problem)
    targets = []
    for solution in workspace.problem.solutions:
        if solution.role != "writer":
            passed = declared.get(solution.name)
            failed = [] if passed is None else [g for g in groups if g.name not in passed]
            targets += [Target(solution, group) for group in failed] or [Target(solution)]
    return targets + [Target(candidate, is_candidate=True) for candidate in candidates]


def confirmed(workspace: Workspace, solution: Solution, entry: Entry) -> JudgeResult:
    """By an ordinary run. A timeout counts only with the margin; a close one is measured alone."""
    return workspace.engine.one(judge_job(workspace, solution.program, entry, TIME_MARGIN))


class Hunter:
    def __init__(
        self,
        loop: Loop,
        maker: Maker,
        found: FoundTests,
        disagreements: Disagreements,
        targets: list[Target],
    ) -> None:
        self.targets = targets
        self._loop, self._maker, self._found = loop, maker, found
        self._workspace, self._budget = loop.workspace, loop.budget
        self._disagreements = disagreements
        self._lock = threading.RLock()
        solutions = {target.solution.program.name: target.solution for target in targets}
        self.goals = {
            name: ScoreGoal(self._workspace, found, solution, wanted)
            for name, solution in solutions.items()
            if (wanted := declared_score(self._workspace.problem, solution))
        }
        self._earnings = [
            _Earning(goal.solution, group, goal=goal)
            for goal in self.goals.values()
            for group in load_groups(self._workspace.problem)
        ]
        self._queues = {name: self._queue(solution) for name, solution in solutions.items()}

    @property
    def alive(self) -> list[Target]:
        return [target for target in (*self.targets, *self._earnings) if target.is_alive]

    @property
    def hunted(self) -> list[Target]:
        """Those alive that the present tests do not fail, as far as there was time to see."""
        is_late = self._budget.share_spent > _SURVEY_SHARE
        return [t for t in self.alive if is_late or not self._queue_of(t).is_open]

    @property
    def comes_first(self) -> bool:
        """The mutants wait a while, so that the budget goes to the survivors."""
        is_early = self._budget.share_spent < _ALONE_UNTIL and not self._budget.is_stalled
        return is_early and any(not target.is_candidate for target in self.alive)

    def wanting(self, scale: Scale) -> list[Target]:
        """The hunted, and for short inputs those that only a long one fails so far."""
        return self.hunted + [
            target
            for target in self.targets
            if target.wants_shrinking and target.killer
            if target.killer.input.size > max(scale.most_bytes, _LARGE_BYTES)
        ]

    @property
    def has_surveyed(self) -> bool:
        return not any(queue.is_open for queue in self._queues.values())

    @property
    def survey_weight(self) -> float:
        """At first the present tests go before all else, as they may leave nothing to hunt."""
        is_due = any(queue.is_open and not queue.is_busy for queue in self._queues.values())
        is_late = self._budget.share_spent > _SURVEY_SHARE
        return is_due * (6 if is_late else 1000)

    @property
    def has_begun(self) -> bool:
        """Whether the search may start. With no clock to race, the present tests all go first."""
        return self.has_surveyed or (self._budget.is_timed and self.survey_weight < 1000)

    def survey(self) -> None:
        """Put a solution to some present tests: the one that has had the least time."""
        with self._lock:
            free = [queue for queue in self._queues.values() if queue.is_open and not queue.is_busy]
            if not free:
                return
            queue = min(free, key=lambda queue: queue.seconds)
            queue.is_busy = True
        started, alive = self._budget.elapsed, [t for t in queue.targets if t.killer is None]
        for _ in range(_TESTS_AT_ONCE):
            self._meet(queue, queue.tests[0])
            del queue.tests[0]
            is_dear = self._budget.is_timed and self._budget.elapsed > started + _TURN_SECONDS
            if is_dear or not queue.is_open:
                break
        for target in alive:
            target.failed_before = target.killer is not None
        queue.seconds += self._budget.elapsed - started if self._budget.is_timed else 1
        queue.is_busy = False

    def _meet(self, queue: _Queue, test: Entry) -> None:
        """A test that `check` saw it pass costs nothing."""
        engine, job = (
            self._workspace.engine,
            judge_job(self._workspace, queue.solution.program, test),
        )
        if engine.remembers(job) and (result := engine.one(job)).verdict is Verdict.AC:
            self._note_time(queue.targets, test, result)
        elif any(target.is_alive and target.counts(test) for target in queue.targets):
            self._try(queue.solution, test)
        if goal := self.goals.get(queue.solution.program.name):
            goal.measure([test])

    def untried(self, target: Target) -> int:
        """How many of the tests that were there at the start it has not met."""
        return sum(map(target.counts, self._queue_of(target).tests))

    def follow(self, leads: Sequence[Lead]) -> None:
        """Judge the first few leads on one program again. Timeouts are dear, so only one."""
        queue = self._queues.get(leads[0].runner.name)
        for _ in range(
            1 if leads[0].verdict is Verdict.TLE else _LEADS_AT_ONCE * len(self.targets)
        ):
            wanted = (
                lead for lead in leads if queue and any(t.wants(lead.entry) for t in queue.targets)
            )
            if not queue or (lead := next(wanted, None)) is None:
                return
            leads = leads[leads.index(lead) + 1 :]
            result = self._try(queue.solution, lead.entry, lead.confirmation)
            if result and result.verdict is Verdict.AC:
                self._loop.note_times(lead.runner, [(lead.entry, result.run.cpu)], Scale.FULL)
                lead.runner.false_leads += lead.is_resident and lead.verdict is not Verdict.TLE
                return

    @property
    def can_shrink(self) -> bool:
        return bool(self._to_shrink())

    def shrink_one(self) -> None:
        target = min(self._to_shrink(), key=lambda t: t.killer.input.size if t.killer else 0)
        start, target.is_shrunk = target.killer, True
        assert start is not None
        spec = target.group.spec if target.group and target.group.name in start.groups else None

        def still_fail(inputs: Sequence[Blob]) -> list[bool]:
            failing = {entry.input for entry, _ in self._failures(target, inputs)}
            return [blob in failing for blob in inputs]

        small = shrunk(self._workspace, self._budget, self._maker, start, still_fail, spec)
        ours = start.test is not None and start.test.kind == "found"
        if small != start.input and (ours or small.size <= _WORTH_READING_BYTES):
            for entry, verdict in self._failures(target, [small]):
                self._kill([target], entry, verdict)

    def needs(self, entry: Entry) -> bool:
        """Whether this test may be the only one that fails some solution or candidate."""
        workspace = self._workspace
        origin = workspace.suite.origin(entry.test) if entry.test else None
        # A candidate's name may stand for another program in another file.
        known = {target.solution.name for target in self.targets if not target.is_candidate}
        if origin and not set(origin.fails) <= known:
            return True
        if any(target.killer is entry for target in self.targets):
            return True
        if any(goal.needs(entry) for goal in self.goals.values()):
            return True
        unfailed = [t.solution for t in self.targets if t.is_alive and t.counts(entry)]
        jobs = [
            judge_job(workspace, solution.program, entry)
            for solution in (*workspace.problem.writers, *unfailed)
        ]
        return any(result.verdict is not Verdict.AC for result in workspace.engine.run(jobs))

    def _queue(self, solution: Solution) -> _Queue:
        own = [t for t in (*self.targets, *self._earnings) if t.solution.name == solution.name]
        tests = sorted(self._found.entries(), key=lambda test: test.input.size)
        if solution.role == "slow":  # the longest tests that serve the most groups go first
            tests.sort(key=lambda test: (-sum(t.counts(test) for t in own), -test.input.size))
        return _Queue(solution, own, tests)

    def _queue_of(self, target: Target) -> _Queue:
        return self._queues[target.solution.program.name]

    def _to_shrink(self) -> list[Target]:
        is_patient = self._budget.share_spent < _SHRINK_LARGE_FROM and not self._budget.is_stalled
        return [
            target
            for target in self.targets
            if target.wants_shrinking and target.killer
            if not (is_patient and target.killer.input.size > _LARGE_BYTES)
        ]

    def _failures(self, target: Target, inputs: Sequence[Blob]) -> list[tuple[Entry, Verdict]]:
        """Those on which it is wrong or crashes."""
        workspace, entries = self._workspace, [Entry(blob) for blob in inputs]
        note_groups(workspace, entries)
        answered = self._loop.answered([entry for entry in entries if target.counts(entry)])
        jobs = [judge_job(workspace, target.solution.program, entry) for entry in answered]
        verdicts = zip(answered, (r.verdict for r in workspace.engine.run(jobs)), strict=True)
        return [(entry, v) for entry, v in verdicts if v in (Verdict.WA, Verdict.RTE)]

    def _try(
        self, solution: Solution, entry: Entry, result: JudgeResult | None = None
    ) -> JudgeResult | None:
        hit = [t for t in self._queues[solution.program.name].targets if t.wants(entry)]
        if not hit:
            return None
        result = result or confirmed(self._workspace, solution, entry)
        self._note_time(hit, entry, result)
        verdict, is_wrong = result.verdict, result.verdict in (Verdict.WA, Verdict.RTE)
        if verdict is Verdict.JE or (is_wrong and is_oracle(self._workspace.problem, solution)):
            self._disagreements.examine(entry, solution)
        elif verdict not in (Verdict.AC, Verdict.CE) and not (is_wrong and solution.role == "slow"):
            plain = [t for t in hit if not isinstance(t, _Earning)]
            if len(plain) < len(hit):
                self._lower(self.goals[solution.program.name], entry, result)
            self._kill([t for t in plain if is_wrong or t.killer is None], entry, verdict)
        return result

    def _lower(self, goal: ScoreGoal, entry: Entry, result: JudgeResult) -> None:
        """Save the input, if the solution then earns less in some group."""
        goal.measure()
        if not goal.is_pursued or not (groups := goal.lowered_by(entry, share_of(result))):
            return
        reason = f"{goal.solution.name} gets {result.verdict}, and less in {', '.join(groups)}"
        if test := self._found.adopt(entry, Merit.KILL, goal.solution.writer, reason):
            goal.tests_added += 1
            goal.measure([test])
            self._found.credit(Merit.KILL, (goal, test), test)
            self._found.remember(test, goal.solution.name)

    def _note_time(self, targets: Sequence[Target], entry: Entry, result: JudgeResult) -> None:
        for target in (target for target in targets if target.counts(entry)):
            limit = (
                self._workspace.problem.limits.time * target.solution.program.language.time_factor
            )
            target.longest = max(target.longest, result.run.cpu / limit)

    def _kill(self, targets: Sequence[Target], entry: Entry, verdict: Verdict) -> None:
        if not targets:
            return
        workspace, solution, guess = self._workspace, targets[0].solution, entry.answer
        test = self._found.adopt(
            entry, Merit.KILL, solution.writer, f"{solution.name} gets {verdict}"
        )
        if test is None or not targets[0].counts(test):
            return
        # The agreed answer may be another writer's.
        is_other = verdict is Verdict.WA and test.answer != guess
        if is_other and confirmed(workspace, solution, test).verdict is Verdict.AC:
            return
        with self._lock:
            earlier = [target.killer for target in targets if target.killer]
            for target in targets:
                if target.killer is None or test.input.size < target.killer.input.size:
                    target.killer, target.verdict = test, verdict
                    self._found.credit(Merit.KILL, target, test, alone=True)
                    self._found.remember(test, solution.name)
            for each in (*earlier, test):
                self._found.discard(each)
