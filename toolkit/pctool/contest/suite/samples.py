"""What may be shown of a sample. It is read from the files and the lock, and runs no program."""

from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import digest
from pctool.base.text import read_text
from pctool.contest.problem import Problem
from pctool.contest.suite.changes import file_state
from pctool.contest.suite.lock import TestRecord
from pctool.contest.suite.tests import Test

PASS_BREAK = "---"
_COMPARE = "run `pctool compare`"


@dataclass(frozen=True)
class TranscriptLine:
    is_judges: bool
    text: str
    number: int  # in its file
    pass_number: int


def read_transcript(path: Path) -> tuple[TranscriptLine, ...]:
    """Each line of an .interaction file, without its mark. A line `---` starts another pass."""
    lines, pass_number = [], 1
    for number, line in enumerate(read_text(path).rstrip("\n").split("\n"), 1):
        if line.rstrip() == PASS_BREAK:
            pass_number += 1
            continue
        if not line.startswith(("<", ">")):
            raise UserError(
                Location(path, number),
                "the line does not say who wrote it",
                "start the judge's lines with < and the solution's with >",
            )
        lines.append(
            TranscriptLine(line[0] == "<", line[1:].removeprefix(" "), number, pass_number)
        )
    return tuple(lines)


def answer_refusal(problem: Problem, test: Test) -> UserError | None:
    """Why the test's answer may not be printed. None if it may be, or if there is none."""
    path = test.answer_path()
    if path is None or problem.has_interaction:
        return None
    record = problem.lock().tests.get(test.name)
    if path == test.ans_path:
        if record is None or not _is_disputed(problem, test, record):
            return None
        message = "`compare` found that the writers or the checker are against this answer"
        remedy = f"correct it, or the program that is wrong, and {_COMPARE}"
        return UserError(Location(path), message, remedy, "wrong-answer")
    agreement = record.agreement if record else None
    state = file_state(path, agreement.output if agreement else None)
    if record is None or agreement is None or state != "ours":
        remedy = f"if it is a typed answer, rename it to {test.ans_path.name}; else delete it"
        message = "this is not the answer that the writers agreed on"
        return UserError(Location(path), message, remedy, f"{state}-output")
    if record.input != digest(problem.input_bytes(test)):
        changed = "its input"
    elif agreement.checker != problem.judging_digest:
        changed = "the checker"
    else:
        agreed = agreement.programs
        new = (w.name for w in problem.writers if agreed.get(w.name) != w.program.digest)
        changed = next(new, "")
    message = f"{changed} has changed since this answer was agreed"
    return UserError(Location(path), message, _COMPARE, "stale-answer") if changed else None


def _is_disputed(problem: Problem, test: Test, record: TestRecord) -> bool:
    """Whether the typed answer was disputed, and nothing that took part has changed since."""
    dispute = record.dispute
    return (
        dispute is not None
        and dispute.answer == digest(problem.answer_bytes(test) or b"")
        and record.input == digest(problem.input_bytes(test))
        and dispute.checker == problem.judging_digest
        and dispute.programs.items() <= {(w.name, w.program.digest) for w in problem.writers}
    )
