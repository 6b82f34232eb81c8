"""A generated test that alone fails a solution moves to tests/found/ instead of being lost."""

from collections.abc import Sequence
from itertools import count, islice

from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Origin
from pctool.contest.suite.tests import Test, make_test
from pctool.execution.jobs import Blob, Verdict
from pctool.jury.agreement import Question, agree, compile_errors
from pctool.jury.plan.entries import is_skipped
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.workflows.gen.results import MOST_TIMEOUTS


def commit(workspace: Workspace) -> list[Finding]:
    """Commit the suite, with a warning for each test that had to be rescued first."""
    warnings = []
    for test, (given, names) in _sole_failures(workspace).items():
        reason = f"once {test.name}, and the only test that fails {', '.join(names)}"
        kept = keep_as_found(workspace, given, test.stem, reason, names)
        message = f"its input is kept as {kept.name}, as no other test fails {', '.join(names)}"
        remedy = f"nothing need be done; to do without it, delete tests/{kept.name}.in and its .out"
        warnings.append(workspace.warning("test-rescued", message, remedy, test))
    workspace.suite.commit()
    return warnings


def keep_as_found(
    workspace: Workspace, given: Blob, stem: str, reason: str, fails: Sequence[str] = ()
) -> Test:
    suite = workspace.suite
    tests = (make_test(suite.folder, "found", stem + f"-{n}" * (n > 1)) for n in count(1))
    for test in tests:
        origin = suite.origin(test)
        on_disk = any(path.exists() for path in (test.input_path, test.ans_path, test.out_path))
        if not on_disk and not suite.changes_input(test):
            found = Origin(kind="found", reason=reason, fails=tuple(fails))
            suite.put_input(test, workspace.path(given), found)
            break
        if origin and origin.made == given.digest:
            break
    return test


def _sole_failures(workspace: Workspace) -> dict[Test, tuple[Blob, list[str]]]:
    """Of the tests about to go, one for each solution that would then pass every secret test."""
    problem, suite = workspace.problem, workspace.suite
    tests = [test for test in problem.tests() if test.kind != "sample"]
    leaving = [t for t in tests if suite.changes_input(t) and not is_skipped(workspace, t)]
    if not leaving or not problem.solutions:
        return {}
    broken = {finding.solution for finding in compile_errors(workspace, problem.solutions)}
    solutions = [solution for solution in problem.solutions if solution.name not in broken]
    staying = [
        Question(workspace.input(test), workspace.answer(test) if test.ans_path.exists() else None)
        for test in tests
        if not suite.changes_input(test)
    ]
    staying += [Question(workspace.engine.store_file(path)) for path in suite.new_inputs()]
    old = {Question(workspace.input(test)): test for test in leaving}
    staying, going = _valid(workspace, staying), _valid(workspace, list(old))
    writers = [solution for solution in solutions if solution.role == "writer"]
    sound = (writer for writer in writers if not _first_failure(workspace, [writer], going))
    reference = [*islice(sound, 1)] or writers[:1]
    rescued: dict[Test, tuple[Blob, list[str]]] = {}
    for solution in solutions:
        voters = [*(writer for writer in reference if writer is not solution), solution]
        killer = _first_failure(workspace, voters, going)
        if killer and not _first_failure(workspace, voters, staying):
            rescued.setdefault(old[killer], (killer.input, []))[1].append(solution.name)
            going.sort(key=lambda question: old[question] not in rescued)
    return rescued


def _valid(workspace: Workspace, questions: Sequence[Question]) -> list[Question]:
    faults = invalidities(workspace, [question.input for question in questions])
    valid = (question for question, fault in zip(questions, faults, strict=True) if not fault)
    return sorted(valid, key=lambda question: question.input.size)


def _first_failure(
    workspace: Workspace, voters: Sequence[Solution], questions: Sequence[Question]
) -> Question | None:
    """Where the last voter fails. A few run at a time, as a slow one uses its whole limit."""
    size, timeouts = 2 * workspace.engine.jobs, 0
    for start in range(0, len(questions), size):
        for poll in agree(workspace, questions[start : start + size], voters):
            if poll.disputed or poll.votes[-1].verdict is not Verdict.AC:
                return poll.question
            timeouts += poll.votes[0].verdict is Verdict.TLE
        if timeouts >= MOST_TIMEOUTS:  # nothing can say what is right on the larger ones
            break
    return None
