"""The solutions that must fail, and the inputs that fail them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pctool.contest.groups import Group, declared_groups, load_groups
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, JudgeResult, Verdict
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.running import answer_all, judge_each, judge_job
from pctool.workflows.harden.shrinking import shrunk
from pctool.workflows.harden.specimens import Clock, Specimen, grouped
from pctool.workflows.harden.splits import Splits

TIME_MARGIN = 2  # a slow solution is failed only by this multiple of the time limit
_READABLE_BYTES = 30  # an input this short is not worth shrinking
_WORTH_READING_BYTES = 400  # a shrunk input above this is no reason for another test
_SURVEY_SHARE = 0.3  # of the budget; after it, the search no longer waits for slow solutions
_FIRST_TURN, _FIRST_TURN_IF_SLOW = 8, 2  # tests
_CHEAP_SECONDS = 1  # until a solution has had this long, its turns double


@dataclass(eq=False)
class Target:
    """A solution that must fail some test, or some test of one group."""

    solution: Solution
    group: Group | None = None
    is_candidate: bool = False  # then it may well be right
    killer: Specimen | None = None
    verdict: Verdict = Verdict.AC
    failed_before: bool = False  # on the tests that were there at the start
    is_shrunk: bool = False
    longest: float = 0.0  # its greatest time on any input, in time limits

    @property
    def group_name(self) -> str | None:
        return self.group.name if self.group else None

    def counts(self, specimen: Specimen) -> bool:
        # Contestants try the samples themselves, so a solution must fail a secret test.
        if specimen.test and specimen.test.kind == "sample":
            return False
        return self.group is None or bool(self.group.needs & specimen.groups)

    @property
    def wants_shrinking(self) -> bool:
        return (
            self.killer is not None
            and self.verdict in (Verdict.WA, Verdict.RTE)
            and not (self.is_shrunk or self.is_candidate)
            and self.killer.input.size > _READABLE_BYTES
        )

    def wants(self, specimen: Specimen) -> bool:
        """Until it fails, any input; then, far shorter ones, which make shrinking cheap."""
        if self.killer is None:
            return self.counts(specimen)
        shorter = specimen.input.size * 4 < self.killer.input.size > _WORTH_READING_BYTES
        return self.wants_shrinking and shorter and self.counts(specimen)


@dataclass
class _Queue:
    """The tests that were there at the start, in the order in which a solution meets them."""

    solution: Solution
    targets: list[Target]
    tests: list[Specimen]
    done: int = 0
    seconds: float = 0.0


def targets_of(workspace: Workspace, candidates: Sequence[Solution]) -> list[Target]:
    declared, groups = declared_groups(workspace.problem), load_groups(workspace.problem)
    targets = []
    for solution in workspace.problem.solutions:
        if solution.role != "writer":
            passed = declared.get(solution.name)
            failed = [] if passed is None else [g for g in groups if g.name not in passed]
            targets += [Target(solution, group) for group in failed] or [Target(solution)]
    return targets + [Target(candidate, is_candidate=True) for candidate in candidates]


def confirmed(
    workspace: Workspace, solution: Solution, specimen: Specimen, lead: JudgeResult
) -> JudgeResult:
    """A timeout counts only if it recurs with the margin on time, and with the machine idle."""
    if lead.verdict is not Verdict.TLE:
        return lead
    job = judge_job(
        workspace, solution.program, specimen, workspace.problem.limits.time * TIME_MARGIN
    )
    return workspace.engine.one(replace(job, alone=True))


class Hunter:
    def __init__(
        self,
        workspace: Workspace,
        clock: Clock,
        keeper: Keeper,
        splits: Splits,
        targets: list[Target],
    ) -> None:
        self.targets = targets
        self._queues: list[_Queue] | None = None
        self._workspace = workspace
        self._clock = clock
        self._keeper = keeper
        self._splits = splits

    @property
    def alive(self) -> list[Target]:
        return [target for target in self.targets if target.killer is None]

    @property
    def has_surveyed(self) -> bool:
        return self._queues is not None and not self._waiting()

    def survey(self, tests: Sequence[Specimen]) -> None:
        """Find each target's first failure among the present tests.

        A slow solution may be costly on every test, so `survey_more` may be left some of them.
        """
        by_size = sorted(tests, key=lambda specimen: specimen.input.size)
        queues = []
        for solution in sorted(self._solutions(), key=lambda solution: solution.role == "slow"):
            own = [target for target in self.targets if target.solution.name == solution.name]
            # A timeout is dear, so the longest tests that serve the most groups go first.
            dearest = sorted(tests, key=lambda s: (-sum(t.counts(s) for t in own), -s.input.size))
            queues.append(_Queue(solution, own, dearest if solution.role == "slow" else by_size))
        self._queues = queues
        while (waiting := self._waiting()) and not self._clock.is_up:
            is_late = self._clock.spent > _SURVEY_SHARE * self._clock.budget
            if is_late and all(queue.solution.role == "slow" for queue in waiting):
                return
            self.survey_more()

    def survey_more(self) -> None:
        """The turn goes to the solution that has had the least time, so that none starves."""
        queue = min(self._waiting(), key=lambda queue: queue.seconds)
        alive = [target for target in queue.targets if target.killer is None]
        first = _FIRST_TURN_IF_SLOW if queue.solution.role == "slow" else _FIRST_TURN
        count = max(first, queue.done) if queue.seconds < _CHEAP_SECONDS else first
        started = self._clock.spent
        self._attack(queue.solution, queue.tests[queue.done : queue.done + count])
        queue.seconds += self._clock.spent - started
        if not self._clock.is_up:  # Otherwise some of them may not have run.
            queue.done += count
        for target in alive:
            target.failed_before = target.killer is not None

    def untried(self, target: Target) -> int:
        """At most how many of the tests that were there at the start it has not met."""
        queues = (queue for queue in self._queues or () if target in queue.targets)
        return sum(target.counts(s) for queue in queues for s in queue.tests[queue.done :])

    def _waiting(self) -> list[_Queue]:
        return [
            queue
            for queue in self._queues or ()
            if queue.done < len(queue.tests) and any(t.killer is None for t in queue.targets)
        ]

    def attack(self, specimens: Sequence[Specimen], slow_ones: bool = True) -> None:
        by_size = sorted(specimens, key=lambda specimen: specimen.input.size)
        for solution in self._solutions():
            if slow_ones or solution.role != "slow":
                self._attack(solution, by_size)

    def shrink(self, target: Target) -> None:
        workspace, start = self._workspace, target.killer
        assert start is not None
        target.is_shrunk = True
        spec = target.group.spec if target.group and target.group.name in start.groups else None

        def still_fail(inputs: Sequence[Blob]) -> list[bool]:
            failing = {specimen.input for specimen, _ in self._failures(target, inputs)}
            return [blob in failing for blob in inputs]

        small = shrunk(workspace, self._clock, start.input, still_fail, spec)
        ours = start.test is not None and start.test.kind == "found"
        if small != start.input and (ours or small.size <= _WORTH_READING_BYTES):
            for specimen, verdict in self._failures(target, [small]):
                self._kill([target], specimen, verdict)

    def needs(self, specimen: Specimen) -> bool:
        """Whether this test may be the only one that fails some solution or candidate."""
        workspace = self._workspace
        origin = workspace.suite.origin(specimen.test) if specimen.test else None
        # A candidate's name may stand for another program in another file.
        known = {target.solution.name for target in self.targets if not target.is_candidate}
        if origin and not set(origin.fails) <= known:
            return True
        if any(target.killer is specimen for target in self.targets):
            return True
        unfailed = [target.solution for target in self.alive if target.counts(specimen)]
        time = workspace.problem.limits.time
        jobs = [
            judge_job(workspace, solution.program, specimen, time)
            for solution in (*workspace.problem.writers, *unfailed)
        ]
        return any(result.verdict is not Verdict.AC for result in workspace.engine.run(jobs))

    def _solutions(self) -> Iterator[Solution]:
        return iter({t.solution.name: t.solution for t in self.targets}.values())

    def _failures(self, target: Target, inputs: Sequence[Blob]) -> list[tuple[Specimen, Verdict]]:
        """Those on which it is wrong or crashes. This goes on past the deadline: it is short."""
        workspace, unhurried = self._workspace, Clock(float("inf"))
        specimens = [
            s for s in grouped(workspace, [Specimen(b) for b in inputs]) if target.counts(s)
        ]
        answer_all(workspace, unhurried, specimens)
        answered = [specimen for specimen in specimens if specimen.cpu is not None]
        time = workspace.problem.limits.time
        judged = judge_each(workspace, unhurried, target.solution.program, answered, time)
        return [(s, r.verdict) for s, r in judged if r.verdict in (Verdict.WA, Verdict.RTE)]

    def _attack(self, solution: Solution, specimens: Sequence[Specimen]) -> None:
        workspace = self._workspace
        own = [target for target in self.targets if target.solution.name == solution.name]
        limit = workspace.problem.limits.time

        def wanted(specimen: Specimen) -> bool:
            return any(target.wants(specimen) for target in own)

        program = solution.program
        for specimen, lead in judge_each(workspace, self._clock, program, specimens, limit, wanted):
            hit = [target for target in own if target.wants(specimen)]
            if lead.verdict is Verdict.TLE:
                hit = [target for target in hit if target.killer is None]
            if not hit:
                continue
            result = confirmed(workspace, solution, specimen, lead)
            verdict, share = result.verdict, result.run.cpu / (limit * program.language.time_factor)
            for target in hit:
                target.longest = max(target.longest, share)
            if verdict is Verdict.JE or (
                solution.role == "slow" and verdict in (Verdict.WA, Verdict.RTE)
            ):
                self._splits.examine(specimen, solution)
            elif verdict not in (Verdict.AC, Verdict.CE):
                self._kill(hit, specimen, verdict)

    def _kill(self, targets: Sequence[Target], specimen: Specimen, verdict: Verdict) -> None:
        workspace, solution = self._workspace, targets[0].solution
        reason = f"{solution.name} gets {verdict}"
        guess = specimen.answer
        test = self._keeper.adopt(specimen, Merit.KILL, solution.writer, reason, [solution.name])
        if test is None or not targets[0].counts(test):
            return
        if verdict is Verdict.WA and test.answer != guess:  # the agreed answer is another writer's
            job = judge_job(
                workspace, solution.program, test, workspace.problem.limits.time * TIME_MARGIN
            )
            if workspace.engine.one(job).verdict is Verdict.AC:
                return
        for target in targets:
            earlier, target.killer, target.verdict = target.killer, test, verdict
            self._keeper.credit(Merit.KILL, target, test, alone=True)
            self._keeper.remember(test, solution.name)
            if earlier:
                self._keeper.discard(earlier)
