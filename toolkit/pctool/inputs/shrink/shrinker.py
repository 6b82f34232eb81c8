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
    best, deadline, tried = data, time.monotonic() + seconds, set[int]()

    def untried(neighbours: Neighbours, skipped: int) -> Iterator[tuple[bytes, int]]:
        bar, candidates = complexity(best), enumerate(neighbours(best, skipped), skipped)
        while time.monotonic() < deadline and (found := next(candidates, None)):
            place, simpler = found
            if simpler is not None and hash(simpler) not in tried and complexity(simpler) < bar:
                tried.add(hash(simpler))
                yield simpler, place

    before = None
    while best != before:
        before = best
        for neighbours in passes:
            candidates = untried(neighbours, 0)
            while batch := dict(islice(candidates, min(_BATCH, budget))):
                budget -= len(batch)
                verdicts = zip(batch, still_fails(list(batch)), strict=True)
                if failing := [candidate for candidate, fails in verdicts if fails]:
                    best = min(failing, key=complexity)
                    # Go on from the same place: what failed before will mostly fail again.
                    candidates = untried(neighbours, batch[failing[0]])
    return best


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
