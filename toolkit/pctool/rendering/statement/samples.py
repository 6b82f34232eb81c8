"""The samples that a statement shows."""

from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.contest.problem import Problem
from pctool.contest.tests import Test

MOST_LINES, MOST_CHARACTERS = 200, 10_000


@dataclass(frozen=True)
class Turn:
    is_judges: bool
    text: str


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
        return "".join(f"{'<' if turn.is_judges else '>'}{gap}{line}\n" for turn, line in lines)


def interaction_path(test: Test) -> Path:
    return test.input_path.with_name(f"{test.stem}.interaction")


def load_sample(problem: Problem, test: Test) -> Sample | None:
    """None while it has no answer or, in an interactive problem, no typed interaction."""
    if problem.interactor is not None:
        path = interaction_path(test)
        return Sample(turns=_turns(path)) if path.is_file() else None
    answer = problem.answer_bytes(test)
    return None if answer is None else Sample(_shown(problem.input_bytes(test)), _shown(answer))


def _shown(data: bytes) -> str:
    text = data.decode().removesuffix("\n")
    start = "\n".join(text[:MOST_CHARACTERS].split("\n")[:MOST_LINES])
    return text if start == text else f"{start}\n[…]"


def _turns(path: Path) -> tuple[Turn, ...]:
    turns: list[Turn] = []
    for number, line in enumerate(read_text(path).rstrip("\n").split("\n"), 1):
        if not line.startswith(("<", ">")):
            raise UserError(
                Location(path, number),
                "the line does not say who wrote it",
                "start the judge's lines with < and the solution's with >",
            )
        turn = Turn(line[0] == "<", line[1:].removeprefix(" "))
        if turns and turns[-1].is_judges == turn.is_judges:
            turn = Turn(turn.is_judges, f"{turns.pop().text}\n{turn.text}")
        turns.append(turn)
    return tuple(turns)
