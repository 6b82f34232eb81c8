"""The inputs under study, and the time that is left for them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from pctool.base.parameters import Setting
from pctool.contest.tests import Test, make_test
from pctool.execution.jobs import Blob
from pctool.jury.validation import groups_of
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.recipes import Recipe


@dataclass(eq=False)
class Specimen:
    """A valid input."""

    input: Blob
    recipe: Recipe | None = None
    test: Test | None = None  # while it is one
    groups: frozenset[str] = frozenset()
    answer: Blob | None = None  # until it is a test, only the reference writer's word
    cpu: float | None = None  # the reference writer's, once that has run
    settings: tuple[Setting, ...] = ()  # what its generator asked for


@dataclass(frozen=True)
class Clock:
    budget: float  # seconds
    started: float = field(default_factory=time.monotonic)

    @property
    def spent(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        return self.budget - self.spent

    @property
    def is_up(self) -> bool:
        return self.left <= 0

    def within(self, seconds: float) -> "Clock":
        return Clock(min(seconds, self.left))


def grouped(workspace: Workspace, specimens: Sequence[Specimen]) -> Sequence[Specimen]:
    """Note the groups that each falls into, as the test that it is or as a found one."""
    if workspace.problem.config.groups:
        unnamed = make_test(workspace.problem.path, "found", "new")
        tests = [specimen.test or unnamed for specimen in specimens]
        names = groups_of(workspace, tests, [specimen.input for specimen in specimens])
        for specimen, groups in zip(specimens, names, strict=True):
            specimen.groups = frozenset(groups)
    return specimens
