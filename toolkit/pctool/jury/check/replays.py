"""Judging text in place of a solution: a fixed output, or the solution's side of a transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding
from pctool.contest.suite.samples import read_transcript
from pctool.execution.jobs import Blob, Check, CheckResult, Job, Judge, JudgeResult, Verdict
from pctool.execution.languages.programs import program_from_source
from pctool.jury.check.results import CheckedTest
from pctool.jury.workspace import Workspace

# It names each line on standard error before it waits for it, so that a deadlock has a place.
_PLAYER = """
import os, select, sys

def note(number, fault):
    os.write(2, b"%d %s\\n" % (number, fault))

def differ(number, said):
    note(number, b"here the interactor " + (b"says " + said[:200] if said else b"has ended"))
    sys.exit(1)

judge = open(0, "rb", buffering=0)
for number, (is_judges, text) in enumerate(LINES, 1):
    if not is_judges:
        os.write(1, text + b"\\n")
        continue
    note(number, b"here the interactor says nothing, and waits for the solution")
    said = judge.readline()
    if not said or said.split() != text.split():
        differ(number, said.strip() or (said and b"an empty line"))
# An interactor may wait for the end of the output, and then nothing more comes.
while select.select([judge], [], [], 0.3)[0] and (said := judge.readline()):
    if said.strip():
        differ(len(LINES) + 1, said.strip())
note(0, b"")
"""


def output_job(
    workspace: Workspace, each: CheckedTest, output: Blob
) -> Job[CheckResult | JudgeResult]:
    """What a solution gets that reads nothing, and prints this."""
    if workspace.problem.interactor:
        source = f"import sys\nsys.stdout.buffer.write({workspace.engine.read(output)!r})\n"
        return _playing(workspace, each, source)
    return Check(workspace.problem.checker, each.input, output, each.answer)


def transcript_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    told = [each for each in tests if each.test.interaction_path.is_file()]
    if told and not workspace.problem.interactor:
        message = "this is a transcript, but the problem has no interactor"
        remedy = "add `interactor` to problem.yaml, or delete this"
        raise UserError(Location(told[0].test.interaction_path), message, remedy, "misnamed-file")
    jobs = []
    for each in told:
        transcript = read_transcript(each.test.interaction_path)
        lines = [(line.is_judges, line.text.encode()) for line in transcript]
        jobs.append(_playing(workspace, each, f"LINES = {lines!r}\n{_PLAYER}"))
    for each, result in zip(told, workspace.run("replaying transcripts", jobs), strict=True):
        if result.verdict is Verdict.AC:
            continue
        number, _, fault = result.run.stderr.strip().rpartition("\n")[2].partition(" ")
        line = int(number) if number.isdecimal() and result.run.status is not Verdict.AC else 0
        if not line or (result.verdict is not Verdict.TLE and "waits for" in fault):
            line, fault = 0, f"its solution gets {result.verdict}: {result.message}"
        yield workspace.finding(
            "wrong-interaction",
            f"the interactor would not have produced this transcript: {fault}",
            "the judge's lines start with < and the solution's with >; correct them, or the input",
            each.test,
            location=Location(each.test.interaction_path, line or None),
        )


def _playing(workspace: Workspace, each: CheckedTest, source: str) -> Judge:
    program = program_from_source(source, workspace.problem.stock_languages["python"], "replay")
    job = workspace.judge_job(program, each.input, each.answer)
    # The problem's own limits may leave no room for Python.
    return replace(job, limits=replace(job.limits, time=2.0, memory=256), transcript=False)
