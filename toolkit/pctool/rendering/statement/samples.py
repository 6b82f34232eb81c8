"""The samples that a statement shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.contest.problem import Problem
from pctool.contest.suite.samples import PASS_BREAK, answer_refusal, read_transcript
from pctool.contest.suite.tests import Test

MOST_LINES, MOST_CHARACTERS = 200, 10_000
CUT = "\n[…]"


@dataclass(frozen=True)
class Turn:
    is_judges: bool
    text: str
    is_break: bool = False  # between two passes; its text is then only a heading


@dataclass(frozen=True)
class Sample:
    """An input and its answer, or the turns of an interaction."""

    input: str = ""
    output: str = ""
    turns: tuple[Turn, ...] = ()

    @property
    def width(self) -> int:
        return max(map(len, f"{self.input}\n{self.output}".split("\n")))

    def interaction(self, gap: str) -> str:
        """As it is typed, with `gap` after each line's mark."""
        lines = ((turn, line) for turn in self.turns for line in turn.text.split("\n"))
        return "".join(
            f"{PASS_BREAK}\n" if turn.is_break else f"{'<' if turn.is_judges else '>'}{gap}{line}\n"
            for turn, line in lines
        )


def load_sample(problem: Problem, test: Test) -> Sample | None:
    """None while it has no answer or, where the two sides take turns, no typed interaction."""
    if problem.has_interaction:
        path = test.interaction_path
        return Sample(turns=tuple(_turns(path))) if path.is_file() else None
    if refusal := answer_refusal(problem, test):
        raise refusal
    answer = problem.answer_bytes(test)
    if answer is None:
        return None
    given = _shown(problem.input_bytes(test), test.input_path)
    return Sample(given, _shown(answer, test.answer_path() or test.ans_path))


def _shown(data: bytes, path: Path) -> str:
    text = data.decode(errors="replace").removesuffix("\n")
    start = "\n".join(text[:MOST_CHARACTERS].split("\n")[:MOST_LINES])
    if unseen := re.search("[\0-\x08\x0b-\x1f\x7f\ufffd]", start):
        location = Location(path, start.count("\n", 0, unseen.start()) + 1)
        message = f"a statement cannot show this sample's character U+{ord(unseen[0]):04X}"
        remedy = "make it a secret test, or write a Samples section of your own"
        raise UserError(location, message, remedy, "statement-unprintable")
    return text if start == text else start + CUT


def _turns(path: Path) -> Iterator[Turn]:
    for number, lines in groupby(read_transcript(path), lambda line: line.pass_number):
        if number > 1:
            yield Turn(True, f"{PASS_BREAK} pass {number} {PASS_BREAK}", is_break=True)
        for side, run in groupby(lines, lambda line: line.is_judges):
            yield Turn(side, "\n".join(line.text for line in run))
