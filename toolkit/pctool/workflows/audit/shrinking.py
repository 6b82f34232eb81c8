"""Making an input that shows a fault short enough to read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pctool.execution.jobs import Blob
from pctool.inputs.shrink.shrinker import shrink
from pctool.jury.validation import valid_guesses
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate
from pctool.workflows.audit.habits import Habits

_TRIES, _READABLE_BYTES, _LARGEST_BYTES = 300, 12, 1 << 20


@dataclass(frozen=True)
class Shrinker:
    workspace: Workspace
    guide: Spec | None
    is_vouched: bool  # without that, a smaller input would prove less than a test does
    habits: Habits
    seconds: float  # for one input

    def shrunk(self, start: Blob, still_fail: Callable[[Sequence[Blob]], Sequence[bool]]) -> Blob:
        """`still_fail` sees only valid inputs, which keep the tests' habits if `start` does."""
        if not (self.is_vouched and _READABLE_BYTES < start.size <= _LARGEST_BYTES):
            return start
        engine, is_usual = self.workspace.engine, not self.habits.breach(start)

        def valid_and_failing(texts: Sequence[bytes]) -> list[bool]:
            inputs = [engine.store(text) for text in texts]
            valid = valid_guesses(self.workspace, inputs)
            valid = [blob for blob in valid if not (is_usual and self.habits.breach(blob))]
            failing = {blob for blob, fails in zip(valid, still_fail(valid), strict=True) if fails}
            return [blob in failing for blob in inputs]

        data, spec = engine.read(start), self.workspace.problem.spec or self.guide
        spec = spec if spec and not validate(spec, data) else None
        return engine.store(shrink(spec, data, valid_and_failing, _TRIES, self.seconds))
