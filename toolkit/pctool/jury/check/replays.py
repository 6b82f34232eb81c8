"""Judging text in place of a solution: a fixed output, or the solution's side of a transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.base.errors import Location, UserError, shown_path
from pctool.base.findings import Finding
from pctool.contest.suite.samples import TranscriptLine, read_transcript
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
    note(number, b"here the " + ROLE + b" " + (b"says " + said[:200] if said else b"has ended"))
    sys.exit(1)

judge = open(0, "rb", buffering=0)
this_pass, number = int(os.environ.get("PCTOOL_PASS", 1)), 0
if this_pass > len(PASSES):
    note(END, b"here the " + ROLE + b" asks for another pass")
    sys.exit(1)
for number, is_judges, text in PASSES[this_pass - 1]:
    if not is_judges:
        os.write(1, text + b"\\n")
        continue
    note(number, b"here the " + ROLE + b" says nothing, and waits for the solution")
    said = judge.readline()
    if not said or said.split() != text.split():
        differ(number, said.strip() or (said and b"an empty line"))
# An interactor may wait for the end of the output, and then nothing more comes.
while select.select([judge], [], [], 0.3)[0] and (said := judge.readline()):
    if said.strip():
        differ(number + 1, said.strip())
note(0, b"%d" % this_pass)
"""


def output_job(
    workspace: Workspace, each: CheckedTest, output: Blob
) -> Job[CheckResult | JudgeResult]:
    """What a solution gets that reads nothing, and prints this."""
    if workspace.problem.has_interaction:
        source = f"import sys\nsys.stdout.buffer.write({workspace.engine.read(output)!r})\n"
        return _playing(workspace, each, source)
    return Check(workspace.problem.checker, each.input, output, each.answer)


def transcript_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    told = [each for each in tests if each.test.interaction_path.is_file()]
    if told and not workspace.problem.has_interaction:
        message = "this is a transcript, but the problem has no interactor"
        remedy = "add `interactor` or `passes` to problem.yaml, or delete this"
        raise UserError(Location(told[0].test.interaction_path), message, remedy, "misnamed-file")
    role = workspace.problem.judge_role
    transcripts = [read_transcript(each.test.interaction_path) for each in told]
    jobs = [
        replace(_playing(workspace, each, _player(transcript, role)), tells_pass=True)
        for each, transcript in zip(told, transcripts, strict=True)
    ]
    results = workspace.run("replaying transcripts", jobs)
    for each, transcript, result in zip(told, transcripts, results, strict=True):
        number, _, fault = result.run.stderr.strip().rpartition("\n")[2].partition(" ")
        line = int(number) if number.isdecimal() and result.run.status is not Verdict.AC else 0
        if result.verdict is Verdict.AC:
            played = int(fault) if fault.isdecimal() else 1
            unplayed = [own.number for own in transcript if own.pass_number > played]
            if not unplayed:
                continue
            line, fault = unplayed[0], f"the test ends after pass {played}"
        elif not line or (result.verdict is not Verdict.TLE and "waits for" in fault):
            line, fault = 0, f"its solution gets {result.verdict}: {result.message}"
        yield workspace.finding(
            "wrong-interaction",
            f"the {role} would not have produced this transcript: {fault}",
            "correct its lines (< is the judge's, > the solution's), or record it anew: "
            f"pctool run WRITER {each.test.name} > {shown_path(each.test.interaction_path)}",
            each.test,
            location=Location(each.test.interaction_path, line or None),
        )


def _player(transcript: Sequence[TranscriptLine], role: str) -> str:
    last = max((line.pass_number for line in transcript), default=1)
    passes: list[list[tuple[int, bool, bytes]]] = [[] for _ in range(last)]
    for line in transcript:
        passes[line.pass_number - 1].append((line.number, line.is_judges, line.text.encode()))
    end = max((line.number for line in transcript), default=0) + 1
    return f"ROLE, PASSES, END = {role.encode()!r}, {passes!r}, {end}\n{_PLAYER}"


def _playing(workspace: Workspace, each: CheckedTest, source: str) -> Judge:
    program = program_from_source(source, workspace.problem.stock_languages["python"], "replay")
    job = workspace.judge_job(program, each.input, each.answer)
    # The problem's own limits may leave no room for Python.
    return replace(job, limits=replace(job.limits, time=2.0, memory=256), transcript=False)
