"""Tests whose answers go furthest: the largest, the smallest, the most varied, the rarest."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from pctool.execution.jobs import EMPTY
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.specimens import Specimen

_MARGIN = 0.1  # by which a record must be beaten
_MOST_BYTES = 1_000_000  # of an answer that are looked at
_COLUMNS = ("", "second ", "third ")
_VERDICT_WORD = re.compile(
    rb"""["']([A-Za-z]{2,12}|-1)(?:\\n)?["']|(?:return|print\w*|<<|else|[?:])[ (]*(-1)\b"""
)
_NUMBER = re.compile(rb"-?\d{1,200}(?:\.\d+)?")


def beats(score: float, record: float | None) -> bool:
    return record is None or score > record + _MARGIN * abs(record)


class Extremes:
    def __init__(self, workspace: Workspace, keeper: Keeper) -> None:
        self._workspace = workspace
        self._keeper = keeper
        self._records: dict[str, tuple[float, Specimen]] = {}
        # Answers like IMPOSSIBLE stand in the source; on a large input they may be rare.
        sources = "\n".join(writer.program.source for writer in workspace.problem.writers).encode()
        self._verdict_words = {b"0", *(a or b for a, b in _VERDICT_WORD.findall(sources))}

    def scores(self, specimen: Specimen) -> dict[str, float]:
        """By a description such as "largest answer"; higher is further."""
        answer = self._workspace.engine.read(specimen.answer or EMPTY)[:_MOST_BYTES]
        tokens = answer.split()
        scores: dict[str, float] = {}
        width = len(answer.partition(b"\n")[0].split())
        columns = [tokens[k::width] for k in range(width)] if width <= len(_COLUMNS) else [tokens]
        for ordinal, column in zip(_COLUMNS, columns, strict=False):
            if numbers := [float(token) for token in set(column) if _NUMBER.fullmatch(token)]:
                scores[f"largest {ordinal}answer"] = max(numbers)
                scores[f"smallest {ordinal}answer"] = -min(numbers)
        if len(tokens) > len(_COLUMNS):
            scores["most changing answers"] = sum(a != b for a, b in pairwise(tokens))
        for word in self._verdict_words.intersection(tokens):
            size = specimen.input.size * tokens.count(word) / len(tokens)
            scores[f"longest input answered {word.decode()}"] = math.sqrt(size)
        return scores

    def survey(self, tests: Sequence[Specimen]) -> None:
        for test in sorted(tests, key=lambda s: s.test is not None and s.test.kind == "found"):
            found = test.test is not None and test.test.kind == "found"
            for title, score in self.scores(test).items():
                record = self._record(title)
                if beats(score, record) or (not found and record is not None and score > record):
                    self._hold(title, score, test)

    def consider(self, specimens: Sequence[Specimen]) -> None:
        scored = [(specimen, self.scores(specimen)) for specimen in specimens]
        for title in dict.fromkeys(title for _, scores in scored for title in scores):
            specimen, scores = max(scored, key=lambda each: each[1].get(title, -math.inf))
            if beats(scores[title], self._record(title)) and (
                test := self._keeper.adopt(specimen, Merit.EXTREME, title, f"the {title}")
            ):
                self._hold(title, scores[title], test)

    def _record(self, title: str) -> float | None:
        return self._records[title][0] if title in self._records else None

    def _hold(self, title: str, score: float, test: Specimen) -> None:
        earlier = self._records.get(title)
        self._records[title] = (score, test)
        self._keeper.credit(Merit.EXTREME, title, test, alone=True)
        if earlier:
            self._keeper.discard(earlier[1])
