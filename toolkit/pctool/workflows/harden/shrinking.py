"""Shrinking an input within the time that is left."""

from collections.abc import Callable, Sequence

from pctool.execution.jobs import Blob
from pctool.inputs.shrink.shrinker import shrink
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec
from pctool.workflows.harden.specimens import Clock

_TRIES = 600
_LEAST_SECONDS, _SHARE_OF_BUDGET = 1.5, 0.04


def shrunk(
    workspace: Workspace,
    clock: Clock,
    start: Blob,
    still_fail: Callable[[Sequence[Blob]], Sequence[bool]],
    spec: Spec | None = None,
) -> Blob:
    """`still_fail` sees only valid inputs. `spec` stands in for the problem's."""
    problem = workspace.problem
    if problem.spec is None and not problem.validators:
        return start

    def valid_and_failing(candidates: Sequence[bytes]) -> list[bool]:
        valid = inputs = [workspace.engine.store(candidate) for candidate in candidates]
        if problem.validators:
            valid = [
                b for b, bad in zip(inputs, invalidities(workspace, inputs), strict=True) if not bad
            ]
        failing = {blob for blob, fails in zip(valid, still_fail(valid), strict=True) if fails}
        return [blob in failing for blob in inputs]

    seconds = min(max(_LEAST_SECONDS, clock.budget * _SHARE_OF_BUDGET), clock.left)
    data = workspace.engine.read(start)
    return workspace.engine.store(
        shrink(spec or problem.spec, data, valid_and_failing, _TRIES, seconds)
    )
