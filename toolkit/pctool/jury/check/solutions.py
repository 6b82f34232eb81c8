"""Whether each solution does what its folder and its declared groups and score say."""

from collections.abc import Iterator, Mapping, Sequence

from pctool.base.findings import Finding
from pctool.contest.expectations import declared_score, permitted, surprises
from pctool.contest.groups import declared_groups, load_groups
from pctool.contest.scoring import Score, excess
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Verdict
from pctool.jury.agreement import vote_of
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.failures import failure_finding
from pctool.jury.workspace import Workspace

_NOT_WRONG = frozenset((Verdict.TLE, Verdict.MLE, Verdict.JE))


def solution_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    by_name = {each.test.name: each.test for each in tests}
    declared = declared_groups(workspace.problem)
    for judged in solutions:
        solution = judged.solution
        for name, verdict in judged.failures.items():
            if solution.role == "writer" or verdict is Verdict.JE:
                message = vote_of(solution, judged.results[name]).message
                yield failure_finding(workspace, solution, by_name[name], verdict, message)
        if solution.role != "writer" and judged.results:
            yield from _faulty_findings(workspace, by_name, judged)
        if solution.name in declared and judged.results:
            yield from _group_findings(workspace, tests, judged, declared[solution.name])


def _faulty_findings(
    workspace: Workspace, tests: Mapping[str, Test], judged: Judged
) -> Iterator[Finding]:
    """Whether a wrong or a slow solution fails, and in the way that is expected of it."""
    solution, name = judged.solution, judged.solution.name
    allowed = permitted(workspace.problem, solution) | _NOT_WRONG
    for test, verdict in judged.failures.items():
        if solution.role == "slow" and verdict not in allowed:
            said = vote_of(solution, judged.results[test]).message
            yield workspace.finding(
                "slow-solution-wrong",
                f"{name} must be right if it finishes, but gets {verdict}: {said}",
                "if the fault is its own and not the writers', move it to solutions/wrong/",
                tests[test],
                solution=name,
            )
    verdicts = {tests[test]: result.verdict for test, result in judged.results.items()}
    for each in surprises(workspace.problem, solution, verdicts):
        remedy = "correct the solution, or what `solutions` in problem.yaml says of it"
        yield workspace.finding(
            "unexpected-verdict", each.message, remedy, each.test, solution=name
        )
    stronger = "run `pctool harden`, or add a test that fails it"
    if not judged.failures:
        yield workspace.finding("survivor", f"{name} passes every test", stronger, solution=name)
    elif all(tests[test].kind == "sample" for test in judged.failures):
        message = f"{name} fails only samples, so no secret test catches its mistake"
        yield workspace.warning("fails-only-samples", message, stronger, solution=name)


def _group_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], judged: Judged, declared: frozenset[str]
) -> Iterator[Finding]:
    name, failures = judged.solution.name, judged.failures
    for group in load_groups(workspace.problem):
        failed = [t.test for t in tests if t.test.name in failures and group.needs & set(t.groups)]
        if group.name in declared and failed:
            message = f"{name} should pass group {group.name}, but gets {failures[failed[0].name]}"
            remedy = "correct the solution, the group's constraints, or the groups that it declares"
            yield workspace.finding("group-failed", message, remedy, failed[0], solution=name)
        elif group.name not in declared and failures and not failed:
            message = f"{name} passes group {group.name}, which it does not declare"
            remedy = "run `pctool harden`, or add the group to those that it declares"
            yield workspace.finding("survivor", message, remedy, solution=name)


def score_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    remedy = "run `pctool harden`, or correct its `score` in problem.yaml"
    for judged in (judged for judged in solutions if judged.results):
        score = judged.score(workspace.problem.config, tests)
        if finding := score_finding(workspace, judged.solution, score, remedy):
            yield finding


def score_finding(
    workspace: Workspace, solution: Solution, score: Score, if_too_high: str
) -> Finding | None:
    wanted = declared_score(workspace.problem, solution)
    if wanted is None or not (beyond := excess(score.total, wanted)):
        return None
    low, high = wanted
    declared = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    parts = ", ".join(f"{group} {points:g}" for group, points in score.groups.items())
    if_too_low = "correct the solution, the groups, or its `score` in problem.yaml"
    return workspace.finding(
        "unexpected-score",
        f"{solution.name} must score {declared}, but scores {score.total:g}\n{parts}",
        if_too_high if beyond > 0 else if_too_low,
        solution=solution.name,
    )


def quorum_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    """Typed answers have a person behind them, so for those a shortfall is only a warning."""
    writers, quorum = {w.writer for w in workspace.problem.writers}, workspace.problem.config.quorum
    firsts: dict[frozenset[bytes], Solution] = {}
    for solution in workspace.problem.writers:
        first = firsts.setdefault(frozenset(solution.program.files.values()), solution)
        if first.writer != solution.writer:
            message = f"{solution.name} is a copy of {first.name}, so their agreement shows nothing"
            remedy = "have each writer solve the problem alone"
            yield workspace.warning("copied-solution", message, remedy, solution=solution.name)
    if len(writers) < quorum:
        typed = all(each.test.ans_path.is_file() for each in tests)
        have = f"only {', '.join(sorted(writers))}" if writers else "none"
        yield (workspace.warning if typed else workspace.finding)(
            "no-quorum",
            f"the quorum is {quorum} writers, and it has {have}",
            "add another writer's solution to solutions/, or lower `quorum`",
        )
