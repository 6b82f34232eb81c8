"""Shrinking a failing input within the time that is left."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from pctool.execution.jobs import Blob
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry
from pctool.fuzz.sources.maker import Maker
from pctool.inputs.shrink.shrinker import shrink
from pctool.jury.validation import valid_guesses
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec

_TRIES = 600
_LEAST_SECONDS, _SHARE_OF_BUDGET = 1.5, 0.05
_SIZES = (10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000)
_WORTH_REMAKING_BYTES = 1_000

StillFail = Callable[[Sequence[Blob]], Sequence[bool]]


def shrunk(
    workspace: Workspace,
    budget: Budget,
    maker: Maker,
    start: Entry,
    still_fail: StillFail,
    spec: Spec | None = None,
) -> Blob:
    """`still_fail` sees only valid inputs. `spec` stands in for the problem's."""
    problem, engine = workspace.problem, workspace.engine
    if problem.spec is None and not problem.validators:
        return start.input

    def valid_and_failing(inputs: Sequence[Blob]) -> list[bool]:
        budget.check()
        valid = valid_guesses(workspace, inputs) if problem.validators else inputs
        failing = {blob for blob, fails in zip(valid, still_fail(valid), strict=True) if fails}
        return [blob in failing for blob in inputs]

    seconds = math.inf
    if budget.is_timed:
        allowed = max(_LEAST_SECONDS, budget.nominal_seconds * _SHARE_OF_BUDGET)
        seconds = min(allowed, budget.seconds_left - 0.3)
    data = engine.read(_remade_smaller(maker, start, valid_and_failing))
    small = shrink(
        spec or problem.spec,
        data,
        lambda candidates: valid_and_failing([engine.store(each) for each in candidates]),
        _TRIES,
        seconds,
    )
    return engine.store(small)


def _remade_smaller(maker: Maker, start: Entry, still_fail: StillFail) -> Blob:
    """Cutting rows breaks a shape that its recipe keeps at any size."""
    if start.recipe and start.input.size > _WORTH_REMAKING_BYTES:
        for size in (size for size in _SIZES if 8 * size < start.input.size):
            for entry in maker.make([replace(start.recipe, size=size)]):
                if entry.input.size < start.input.size and still_fail([entry.input])[0]:
                    return entry.input
    return start.input
