import os
import re
import shutil
import sys
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from pctool.base.findings import exit_status
from pctool.base.progress import Progress
from pctool.cli import output
from pctool.cli.options import JsonOption, ProblemOption, SandboxOption
from pctool.cli.solution import SolutionArgument, only_workspace

if TYPE_CHECKING:
    from pctool.execution.jobs import Stream
    from pctool.workflows.run import Ran

_MARKS = {"query": b"> ", "reply": b"< "}
_CONTROLS = re.compile(rb"[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")


def run_command(
    solution: SolutionArgument,
    source: Annotated[
        str, typer.Argument(metavar="[TEST | FILE | -]", help="The input. Default: stdin.")
    ] = "-",
    problem: ProblemOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run a solution once. Its output, or an interaction's transcript, goes to stdout.

    \b
    Example:
      pctool run alice sample/1
      echo 7 | pctool run solutions/carol.cpp
    """
    from pctool.cli.session import open_session
    from pctool.jury.lookup import one_solution
    from pctool.workflows.run import given_by_name, given_by_stream, run_solution

    with open_session(problem, as_json, 1, sandbox) as session:
        session.progress = Progress()  # A bar would cost more time than most runs do.
        workspace = only_workspace(session, solution)
        chosen = one_solution(workspace.problem, solution)
        if source == "-":
            if sys.stdin.isatty():
                output.say("Type the input, and end it with Ctrl-D.", error=True)
            given = given_by_stream(workspace, "stdin", sys.stdin.buffer)
        else:
            given = given_by_name(workspace, source, os.fstat(1))
        out, err = (_Echo(None if as_json else stream) for stream in (sys.stdout, sys.stderr))
        watcher = _Watcher(out, err, workspace.problem.limits.output << 20)
        ran = run_solution(workspace, chosen, given, watcher.hear)
        out.end_line()
        if not as_json:
            err.end_line()
        run, is_interactive = ran.judged.run, workspace.problem.has_interaction
        if not is_interactive:
            with workspace.path(run.stdout).open("rb") as printed:
                shutil.copyfileobj(printed, out)
        if as_json:
            from pctool.contest.scoring import share_of

            output.finish(
                ran.findings,
                as_json,
                problem=workspace.problem.slug,
                solution=chosen.name,
                test=given.test and given.test.name,
                verdict=ran.verdict,
                share=ran.verdict and share_of(ran.judged),
                cpu_seconds=round(run.cpu, 4),
                memory_mib=round(run.memory, 2),
                stderr=err.text(),
                output=None if is_interactive else out.text(),
                transcript=out.text() if is_interactive else None,
            )
        if sys.stdout.isatty():
            out.end_line()
        _show(ran)
        raise output.Finished(exit_status(ran.findings))


def _show(ran: "Ran") -> None:
    for finding in ran.findings:
        output.stop(finding, as_json=False)
    run = ran.judged.run
    verdict = (
        output.verdict_cell(ran.verdict) if ran.verdict else "finished, with no answer to check"
    )
    usage = "" if ran.verdict == "CE" else f": {run.cpu:.3f} s, {run.memory:.1f} MiB"
    output.say(verdict, usage, error=True)


@dataclass
class _Echo:
    """A program's bytes: exact in a pipe, escaped on a terminal, and kept if there is no stream."""

    stream: TextIO | None
    kept: bytearray = field(default_factory=bytearray)
    is_mid_line: bool = False

    def write(self, data: bytes) -> None:
        self.is_mid_line = not data.endswith(b"\n")
        if self.stream is None:
            self.kept += data
            return
        if self.stream.isatty():
            data = _CONTROLS.sub(lambda found: repr(found[0])[2:-1].encode(), data)
        try:
            self.stream.buffer.write(data)
            self.stream.buffer.flush()
        except (
            BrokenPipeError
        ):  # A reader such as `head` has seen enough; the verdict is still due.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())

    def end_line(self) -> None:
        if self.is_mid_line:
            self.write(b"\n")

    def text(self) -> str:
        return self.kept.decode(errors="backslashreplace")


@dataclass
class _Watcher:
    """Passes on stderr, and a talk in the form of an .interaction file, each up to a limit."""

    out: _Echo
    err: _Echo
    limit: int
    sizes: Counter[bool] = field(default_factory=Counter)
    speaker: "Stream | None" = None

    def hear(self, stream: "Stream", data: bytes) -> None:
        is_talk = stream != "stderr"
        echo, before = self.out if is_talk else self.err, self.sizes[is_talk]
        self.sizes[is_talk] += len(data)
        if self.sizes[is_talk] > self.limit:
            if before <= self.limit:
                echo.end_line()
                echo.write(b"... (the rest is past the output limit)\n")
            return
        if stream == "pass":
            echo.end_line()
            data, self.speaker = b"---\n", None
        elif is_talk:
            if stream != self.speaker:
                echo.end_line()
            self.speaker, mark = stream, _MARKS[stream]
            marked = data[:-1].replace(b"\n", b"\n" + mark) + data[-1:]
            data = marked if echo.is_mid_line else mark + marked
        echo.write(data)
