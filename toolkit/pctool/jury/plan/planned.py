"""One planned test: what it is made from, and how its file stands."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from pctool.base.errors import Location, UserError
from pctool.base.files import digest_values
from pctool.base.parameters import Restriction
from pctool.contest.config.plan import PlanEntry
from pctool.contest.groups import load_groups
from pctool.contest.problem import SPEC_NAME
from pctool.contest.suite.lock import Origin
from pctool.contest.suite.tests import Test, make_test
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace
from pctool.spec.parse.parser import with_constraints
from pctool.spec.syntax.tree import Spec

State = Literal["fresh", "new", "missing", "stale", "edited", "unknown"]


@dataclass(frozen=True)
class Planned:
    test: Test
    entry: PlanEntry
    index: int | None  # under `generate`; None in the default plan
    seed: int
    recipe: str  # the hash of what was asked for, that of what makes it, and their version
    about: str = ""
    default_restrictions: Mapping[str, Restriction] = field(default_factory=dict)
    older_recipe: str | None = None  # release 1's hashes of the same, where the lock has them
    spec_reworded: bool = False  # since that older recipe

    @property
    def needs_search(self) -> bool:
        return bool(self.entry.goals or self.entry.kill)

    def matches(self, origin: Origin) -> bool:
        return origin.recipe in (self.recipe, self.older_recipe)

    def asks_the_same(self, origin: Origin) -> bool:
        """Whether the entry and the seed are as they were, whatever became of the programs."""
        return origin.recipe.partition("-")[0] == self.recipe.partition("-")[0]

    def location(self, workspace: Workspace, *keys: str) -> Location:
        if self.index is None:
            return Location(workspace.problem.path / SPEC_NAME)
        return workspace.problem.locate("generate", self.index, *keys)


def plan_test(
    workspace: Workspace,
    stem: str,
    entry: PlanEntry,
    index: int | None,
    makers: Sequence[str | None],
) -> Planned:
    """`makers` are the hashes of the generator, the spec and the tests to mutate."""
    # 31 bits, since generators in C++ and Java read their seed into an int.
    seed = int(digest_values(workspace.suite.seed, stem), 16) % 2**31
    asked = entry.model_dump(exclude={"count", "pretest"}, exclude_defaults=True)
    recipe = f"{digest_values(asked, seed)[:16]}-{digest_values(*makers)[:16]}-2"
    return Planned(make_test(workspace.problem.path, "generated", stem), entry, index, seed, recipe)


def state_of(workspace: Workspace, planned: Planned) -> State:
    file, origin = workspace.suite.input_state(planned.test), workspace.suite.origin(planned.test)
    if file in ("edited", "unknown"):
        return file
    if origin is None:
        return "new"
    if not planned.matches(origin):
        return "stale"
    return "fresh" if file == "ours" else "missing"


def spec_of(workspace: Workspace, entry: PlanEntry, location: Location) -> Spec | None:
    """The problem's spec, narrowed by the entry's group and its `where`."""
    spec = workspace.problem.spec
    if entry.group:
        spec = next(g.spec for g in load_groups(workspace.problem) if g.name == entry.group) or spec
    if not entry.where:
        return spec
    if spec is None:
        raise UserError(location, "`where` needs an input.spec", "write input.spec")
    return with_constraints(spec, entry.where, location)


def program_of(workspace: Workspace, entry: PlanEntry, location: Location) -> Program | None:
    if entry.generator:
        words: list[str] = []
        with suppress(ValueError):  # an open quote is reported when the generator is run
            words = shlex.split(entry.args or "")
        return workspace.problem.program(entry.generator, location, "generators", args=words)
    if workspace.problem.spec is None and not entry.mutate:
        raise UserError(
            location,
            f"'{entry.name}' names no generator, and there is no input.spec to derive one from",
            "write input.spec, or add `generator: FILE`",
        )
    return None
