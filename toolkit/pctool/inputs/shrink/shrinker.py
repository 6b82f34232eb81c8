"""One order of simplicity, and passes repeated until none finds anything simpler."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from pctool.inputs.mutate.inputs import read_valid
from pctool.inputs.mutate.layout import Layout, layout_of
from pctool.inputs.mutate.repair import render
from pctool.inputs.mutate.tokens import Lines, join, split
from pctool.inputs.shrink.passes import PASSES, Edit
from pctool.inputs.shrink.token_passes import TOKEN_PASSES
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document, copy_document

StillFails = Callable[[Sequence[bytes]], Sequence[bool]]
Neighbours = Callable[[bytes, int], Iterator[bytes | None]]  # of an input, skipping so many

_BATCH = 4


def complexity(data: bytes) -> tuple[int, int, bytes]:
    return len(data.split()), len(data), data


def shrink(
    spec: Spec | None,
    data: bytes,
    still_fails: StillFails,
    budget: int,
    seconds: float = math.inf,
) -> bytes:
    """The simplest failing input found within `budget` tries and `seconds`; at worst, `data`.

    With a spec, `still_fails` sees only valid inputs. With none, it must turn down invalid ones.
    """
    passes: list[Neighbours]
    if spec is None:
        passes = [partial(_token_neighbours, each) for each in TOKEN_PASSES]
    else:
        passes = [partial(_document_neighbours, spec, each) for each in PASSES]
    search = _Shrinker(data, still_fails, budget, time.monotonic() + seconds)
    while True:
        before = search.best
        for neighbours in passes:
            search.exhaust(neighbours)
        if search.best == before:
            return before


class _Shrinker:
    def __init__(self, data: bytes, still_fails: StillFails, budget: int, deadline: float) -> None:
        self.best = data
        self._still_fails = still_fails
        self._budget = budget
        self._deadline = deadline
        self._tried: set[int] = set()

    def exhaust(self, neighbours: Neighbours) -> None:
        """After a success, go on from the same place: what failed before will mostly fail again."""
        place = 0
        candidates = enumerate(neighbours(self.best, place), place)
        while batch := dict(islice(self._untried(candidates), min(_BATCH, self._budget))):
            self._budget -= len(batch)
            inputs = list(batch)
            failing = [
                d for d, fails in zip(inputs, self._still_fails(inputs), strict=True) if fails
            ]
            if failing:
                self.best = min(failing, key=complexity)
                place = batch[failing[0]]
                candidates = enumerate(neighbours(self.best, place), place)

    def _untried(
        self, candidates: Iterator[tuple[int, bytes | None]]
    ) -> Iterator[tuple[bytes, int]]:
        bar = complexity(self.best)
        while time.monotonic() < self._deadline and (found := next(candidates, None)):
            place, data = found
            if data is not None and hash(data) not in self._tried and complexity(data) < bar:
                self._tried.add(hash(data))
                yield data, place


def _document_neighbours(
    spec: Spec, edits: Callable[[Layout, Document], Iterator[Edit]], data: bytes, skipped: int
) -> Iterator[bytes | None]:
    if (document := read_valid(spec, data)) is not None:
        for edit in islice(edits(layout_of(spec), document), skipped, None):
            edited = copy_document(document)
            edit(edited)
            yield render(spec, edited)


def _token_neighbours(
    edits: Callable[[Lines], Iterator[Lines]], data: bytes, skipped: int
) -> Iterator[bytes]:
    return map(join, islice(edits(split(data)), skipped, None))
