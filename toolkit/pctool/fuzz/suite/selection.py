"""Choosing tests by their features: a cover of the corpus, and a plan's mutations."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, islice, product, zip_longest
from random import Random

from pctool.execution.jobs import Blob, Run
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.answers import LONGEST
from pctool.fuzz.feedback.mutants import KILLERS_WANTED, Mutants
from pctool.fuzz.feedback.traces import covered, edge_counts
from pctool.fuzz.loop import Loop
from pctool.fuzz.suite.cover import cover
from pctool.fuzz.suite.found import MOST_TESTS, FoundTests, Merit
from pctool.jury.workspace import Workspace

_MUTANT_WEIGHT, _BOUNDARY_WEIGHT, _ANSWER_WEIGHT = 12, 8, 4
_SAVED_AT_ONCE = 8
_OVERHEAD_SECONDS, _CHECKER_SECONDS, _LAST_STEP_SECONDS = 0.004, 0.02, 2.5
_SAMPLES_OF_A_KIND, _TRIES_PER_SAMPLE = 12, 100


class Samples:
    """Inputs as they came, for the places that a cover leaves: a mistake may follow no feature."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._kinds: dict[Hashable, dict[Hashable, Entry]] = {}

    def add(self, entries: Sequence[Entry], rng: Random) -> None:
        for entry in rng.sample(entries, min(len(entries), _SAMPLES_OF_A_KIND)):
            known = self._kinds.setdefault(tuple(_classes(self._loop, entry)), {})
            # Different answers are worth more, but there may be only YES and NO.
            key = entry.answer, rng.randrange(4)
            if key in known or len(known) < _SAMPLES_OF_A_KIND:
                known[key] = entry

    def by_turns(self) -> list[Entry]:
        """Of each class of answer at each size; of longer inputs first, as more can go wrong."""
        kinds = [list(known.values()) for known in list(self._kinds.values()) if known]
        kinds.sort(key=lambda entries: -entries[0].input.size)
        entries = filter(None, chain.from_iterable(zip_longest(*kinds)))
        return list(islice(entries, self._loop.budget.tried // _TRIES_PER_SAMPLE))


def seconds_to_save(loop: Loop, tests: Sequence[Entry]) -> float:
    """About how long a cover takes to validate and to answer, judged by a few short tests."""
    problem, engine = loop.workspace.problem, loop.workspace.engine
    inputs = sorted((test.input for test in tests), key=lambda blob: blob.size)
    short = [blob for blob in inputs if scale_of(blob.size) <= Scale.MEDIUM] or inputs[:1]
    short = [short[len(short) // 2], short[-1]]
    jobs = [Run(v.program, b, args=tuple(v.config.args)) for v in problem.validators for b in short]
    if not problem.has_interaction:
        jobs += [Run(w.program, b, problem.limits) for w in problem.writers for b in short]
    each = sum(run.cpu + _OVERHEAD_SECONDS for run in engine.run(jobs)) / len(short)
    has_jury = problem.checker.program or problem.interactor
    each += _CHECKER_SECONDS * len(problem.writers) * bool(has_jury)
    return _LAST_STEP_SECONDS + max(MOST_TESTS - len(problem.tests()), 0) * each / engine.jobs


def save_cover(
    loop: Loop,
    found: FoundTests,
    mutants: Mutants,
    kept: Sequence[Entry],
    sides: Mapping[Entry, Hashable],
    samples: Samples,
) -> None:
    """Of the writers' edges and comparisons, the answers and their boundaries, and hard mutants."""
    weights: dict[Hashable, float] = dict.fromkeys(sides.values(), _BOUNDARY_WEIGHT)
    rare: dict[Entry, list[Hashable]] = {entry: [side] for entry, side in sides.items()}
    for standing in mutants.standings:
        if sum(entry.test is not None for entry in standing.killers) < KILLERS_WANTED:
            weights[standing] = _MUTANT_WEIGHT
            for entry in standing.killers:
                rare.setdefault(entry, []).append(standing)

    # Where there are large tests, they hold the records.
    if all(scale_of(test.input.size) <= Scale.MEDIUM for test in found.entries()):
        for record, entry in _records(loop, [*found.entries(), *kept]).items():
            rare.setdefault(entry, []).append(record)

    def features(entry: Entry) -> list[Hashable]:
        classes = _classes(loop, entry)
        weights.update(dict.fromkeys(classes, _ANSWER_WEIGHT))
        return [*_traced(loop, entry), *classes, *rare.get(entry, ())]

    tests = [
        features(test) for test in found.entries() if test.input.size <= Scale.MEDIUM.most_bytes
    ]
    candidates = {e: features(e) for e in dict.fromkeys([*kept, *rare]) if not found.has(e)}
    room = max(MOST_TESTS - len(loop.workspace.problem.tests()), 0)
    chosen = cover(candidates, tests, weights, room)
    _save(loop, found, chosen, "takes the writers where few other tests do")
    rest = [entry for entry in samples.by_turns() if not found.has(entry)]
    _save(loop, found, rest[: room - len(chosen)], "is one more of its size and class of answer")


def _records(loop: Loop, entries: Sequence[Entry]) -> dict[Hashable, Entry]:
    """For each edge, the input that runs it most: a loop that is cut short fails only there."""
    best: dict[Hashable, tuple[int, Entry]] = {}
    for entry, writer in product(entries, loop.writers):
        for edge, count in edge_counts(entry.slots.get(writer.name, b"")).items():
            if count > best.get(key := ("most", writer.name, edge), (0,))[0]:
                best[key] = count, entry
    return {key: entry for key, (_, entry) in best.items()}


def _save(loop: Loop, found: FoundTests, entries: Sequence[Entry], reason: str) -> None:
    for start in range(0, len(entries), _SAVED_AT_ONCE):
        loop.budget.check()
        some = entries[start : start + _SAVED_AT_ONCE]
        for test in found.adopt_all(some, Merit.COVER, "", reason):
            found.credit(Merit.COVER, test, test)


def most_telling(
    workspace: Workspace, tests: Sequence[Blob], choices: Sequence[Sequence[Blob]]
) -> list[Blob | None]:
    """Of each choice, the input that adds the most features to the tests and the earlier picks.

    No stored corpus is read and no clock decides, so the same inputs give the same picks.
    """
    loop, blobs = Loop(workspace, Budget()), [*tests, *(blob for each in choices for blob in each)]
    entries = {blob: Entry(blob) for blob in blobs if blob.size <= Scale.MEDIUM.most_bytes}
    loop.evaluate(list(entries.values()), Scale.MEDIUM, [])
    features = {
        blob: {*_traced(loop, entry), *_classes(loop, entry)}
        for blob, entry in entries.items()
        if entry.answer
    }
    held = Counter(feature for test in tests for feature in features.pop(test, ()))

    def gain(blob: Blob) -> float:
        return math.fsum(1 / 4 ** min(held[feature], 20) for feature in features[blob])

    picks: list[Blob | None] = []
    for choice in choices:
        known = [blob for blob in choice if blob in features]
        picks.append(best := max(known, key=gain) if known else None)
        held.update(features.pop(best) if best else ())
    return picks


def _traced(loop: Loop, entry: Entry) -> list[Hashable]:
    is_small = scale_of(entry.input.size) is Scale.SMALL
    return [
        (index, is_small, feature)
        for index, writer in enumerate(loop.writers)
        for feature in covered(entry.slots.get(writer.name, b""))
    ]


def _classes(loop: Loop, entry: Entry) -> list[Hashable]:
    band = entry.input.size.bit_length() // 2
    return [(title, band) for title in loop.scores_of(entry) if title.startswith(LONGEST)]
