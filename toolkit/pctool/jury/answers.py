"""Where a test's answer comes from, and whether what the lock says of it still holds."""

from collections.abc import Mapping

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Agreement, Dispute
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Blob, Verdict
from pctool.jury.workspace import Workspace


def standing_agreement(workspace: Workspace, test: Test, given: Blob) -> Agreement | None:
    """The recorded agreement, if it is about this input, this checker and the present .out."""
    record = workspace.suite.records.get(test.name)
    agreement = record.agreement if record and record.input == given.digest else None
    if agreement is None or agreement.checker != workspace.problem.judging_digest:
        return None
    return (
        agreement if agreement.output is None or workspace.suite.out_state(test) == "ours" else None
    )


def standing_dispute(workspace: Workspace, test: Test, given: Blob) -> Dispute | None:
    """The recorded dispute, if neither the input nor any program in it has changed."""
    record = workspace.suite.records.get(test.name)
    dispute = record.dispute if record and record.input == given.digest else None
    if dispute is None or dispute.checker != workspace.problem.judging_digest:
        return None
    return dispute if len(unchanged(workspace, dispute.programs)) == len(dispute.programs) else None


def unchanged(workspace: Workspace, programs: Mapping[str, str]) -> list[Solution]:
    """The writers' programs that are still as they were recorded."""
    return [w for w in workspace.problem.writers if programs.get(w.name) == w.program.digest]


def foreign_out_finding(workspace: Workspace, test: Test) -> Finding | None:
    """An .out that pctool did not write, or that has been changed, is never overwritten."""
    state = workspace.suite.out_state(test)
    if state not in ("unknown", "edited"):
        return None
    cause = "the lock does not know this file" if state == "unknown" else "it was edited by hand"
    remedy = f"if it is a typed answer, rename it to {test.ans_path.name}; else delete it"
    if test.ans_path.exists():
        remedy = f"delete it, as {test.ans_path.name} is this test's answer"
    return workspace.finding(
        f"{state}-output",
        f"{cause}, and only pctool writes .out files",
        remedy,
        test,
        location=Location(test.out_path),
    )


def answer_finding(workspace: Workspace, test: Test, given: Blob) -> Finding | None:
    """Why the test's answer may not ship: it must be typed, or freshly agreed by every writer."""
    if foreign := foreign_out_finding(workspace, test):
        return foreign
    if test.ans_path.is_file():
        return None
    if dispute := standing_dispute(workspace, test, given):
        remedy = "correct the solution that is wrong, then run `pctool compare`"
        message = f"the writers disagree\n{dispute.detail}"
        return workspace.finding("disagreement", message, remedy, test)
    agreement = standing_agreement(workspace, test, given)
    if agreement is None and not test.out_path.exists():
        return workspace.finding("no-answer", "it has no answer yet", "run `pctool compare`", test)
    if agreement is None:
        message = "its input or the checker has changed since its answer was agreed"
        return workspace.finding("stale-answer", message, "run `pctool compare`", test)
    agreed = unchanged(workspace, agreement.programs)
    if absent := [writer.name for writer in workspace.problem.writers if writer not in agreed]:
        message = f"its answer is not yet agreed by the present {', '.join(absent)}"
        return workspace.finding("stale-answer", message, "run `pctool compare`", test)
    return None


def hint_answers(
    workspace: Workspace, inputs: Mapping[Test, Blob]
) -> tuple[set[Test], list[Finding]]:
    """The tests whose .ans is only a note to the checker, as some formats allow, and a finding.

    That is so when the checker rejects most secret answers as outputs. Fewer are mistakes.
    """
    from pctool.jury.agreement import Question, as_outputs  # `run` starts faster without it

    if workspace.problem.checker.program is None or workspace.problem.has_interaction:
        return set(), []
    secret = [test for test in inputs if test.kind != "sample"]
    typed = [test for test in secret if test.ans_path.is_file()]
    results = as_outputs(workspace, [Question(inputs[t], workspace.answer(t)) for t in typed])
    pairs = zip(typed, results, strict=True)
    rejected = {test: result.message for test, result in pairs if result.verdict is Verdict.WA}
    if len(rejected) < 2 or len(rejected) <= len(secret) / 2:
        return set(), []
    first = next(iter(rejected))
    finding = workspace.finding(
        "answer-not-output",
        f"the checker rejects {len(rejected)} of the {len(secret)} secret answers as outputs\n"
        f"{first.name}: {rejected[first]}",
        "correct them or the checker; if they are only hints to it, `waive: [answer-not-output]`",
    )
    return set(typed), [finding]
