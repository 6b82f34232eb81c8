"""An input under study, and the sizes at which inputs are studied."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from pctool.contest.suite.tests import Test, make_test
from pctool.execution.jobs import Blob
from pctool.fuzz.sources.recipes import Recipe, Shape
from pctool.jury.generators import Draft
from pctool.jury.validation import groups_of
from pctool.jury.workspace import Workspace


class Scale(IntEnum):
    """Inputs compete only with others of their scale. The value is about the most values in one."""

    SMALL = 200
    MEDIUM = 1_000
    LARGE = 24_000
    FULL = 10**9

    @property
    def size(self) -> int | None:
        return None if self is Scale.FULL else self.value

    @property
    def most_bytes(self) -> int:
        return self.value * 24


def scale_of(size_in_bytes: int) -> Scale:
    return next((scale for scale in Scale if size_in_bytes <= scale.value * 12), Scale.FULL)


@dataclass(eq=False, slots=True)
class Entry:
    input: Blob
    recipe: Recipe | Shape | None = None
    draft: Draft | None = None  # how the lock can replay it
    test: Test | None = None  # while it is one
    groups: frozenset[str] = frozenset()
    answer: Blob | None = None  # until it is a test, only the reference writer's word
    cpu: float = 0.0  # the reference writer's
    length: float = 0.0  # as `varied_length` has it, once that is known
    slots: dict[str, bytes] = field(default_factory=dict)  # each program's trace, by its name
    operands: dict[str, bytes] = field(default_factory=dict)
    picks: int = 0  # how often it has been a parent
    is_promoted: bool = False  # it has been made again at a greater scale


def note_groups(workspace: Workspace, entries: Sequence[Entry]) -> None:
    """Those that each falls into, as the test that it is or as a found one."""
    if workspace.problem.config.groups:
        unnamed = make_test(workspace.problem.path, "found", "new")
        tests = [entry.test or unnamed for entry in entries]
        names = groups_of(workspace, tests, [entry.input for entry in entries])
        for entry, groups in zip(entries, names, strict=True):
            entry.groups = frozenset(groups)
