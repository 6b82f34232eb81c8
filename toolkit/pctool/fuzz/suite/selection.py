"""Filling the suite's free places with a cover of the corpus."""

from collections.abc import Hashable, Sequence

from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.answers import LONGEST
from pctool.fuzz.feedback.mutants import KILLERS_WANTED, Mutants
from pctool.fuzz.feedback.traces import covered
from pctool.fuzz.loop import Loop
from pctool.fuzz.suite.cover import cover
from pctool.fuzz.suite.found import MOST_TESTS, FoundTests, Merit

_MUTANT_WEIGHT, _ANSWER_WEIGHT = 12, 4
_SAVED_AT_ONCE = 8


def save_cover(loop: Loop, found: FoundTests, mutants: Mutants, kept: Sequence[Entry]) -> None:
    """Of the writers' edges and comparisons, the classes of answer, and the hard mutants."""
    weights: dict[Hashable, float] = {}
    failed: dict[Entry, list[Hashable]] = {}
    for standing in mutants.standings:
        if sum(entry.test is not None for entry in standing.killers) < KILLERS_WANTED:
            weights[standing] = _MUTANT_WEIGHT
            for entry in standing.killers:
                failed.setdefault(entry, []).append(standing)

    def features(entry: Entry) -> list[Hashable]:
        is_small = scale_of(entry.input.size) is Scale.SMALL
        traced = [
            (index, is_small, feature)
            for index, writer in enumerate(loop.writers)
            for feature in covered(entry.slots.get(writer.name, b""))
        ]
        band = entry.input.size.bit_length() // 2
        classes = [(title, band) for title in loop.scores_of(entry) if title.startswith(LONGEST)]
        weights.update(dict.fromkeys(classes, _ANSWER_WEIGHT))
        return [*traced, *classes, *failed.get(entry, ())]

    tests = [
        features(test) for test in found.entries() if test.input.size <= Scale.MEDIUM.most_bytes
    ]
    candidates = {e: features(e) for e in dict.fromkeys([*kept, *failed]) if not found.has(e)}
    chosen = cover(candidates, tests, weights, MOST_TESTS - len(loop.workspace.problem.tests()))
    reason = "takes the writers where few other tests do"
    for start in range(0, len(chosen), _SAVED_AT_ONCE):
        loop.budget.check()
        for test in found.adopt_all(
            chosen[start : start + _SAVED_AT_ONCE], Merit.COVER, "", reason
        ):
            found.credit(Merit.COVER, test, test)
