"""Subtasks. A test falls into every group whose constraints it meets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from pctool.base.errors import UserError
from pctool.contest.config.keys import GroupConfig
from pctool.contest.per_test import is_named
from pctool.contest.problem import Problem
from pctool.contest.suite.tests import Test
from pctool.spec.syntax.tree import Spec


@dataclass(frozen=True)
class Group:
    config: GroupConfig
    spec: Spec | None  # the problem's, narrowed; None when the group has no constraints
    needs: frozenset[str]  # itself, and all that it depends on, however indirectly

    @property
    def name(self) -> str:
        return self.config.name

    def admits_name(self, test: Test) -> bool:
        patterns = self.config.tests
        if patterns:
            return is_named(test, patterns)
        # Printing a sample's answer must earn nothing.
        return test.kind != "sample" or self.config.scoring != "sum"


@lru_cache(maxsize=64)  # Each group with constraints parses the spec again.
def load_groups(problem: Problem) -> tuple[Group, ...]:
    groups: dict[str, Group] = {}
    for index, config in enumerate(problem.config.groups):
        needs = frozenset({config.name}).union(*(groups[name].needs for name in config.depends_on))
        groups[config.name] = Group(config, _narrowed_spec(problem, index), needs)
    return tuple(groups.values())


def _narrowed_spec(problem: Problem, index: int) -> Spec | None:
    from pctool.spec.parse.parser import with_constraints

    constraints = problem.config.groups[index].constraints
    location = problem.locate("groups", index, "constraints")
    if not constraints:
        return None
    if problem.spec is None:
        remedy = "write input.spec, or name the group's tests under `tests`"
        raise UserError(location, "constraints need an input.spec", remedy)
    return with_constraints(problem.spec, constraints, location)


def declared_groups(problem: Problem) -> Mapping[str, frozenset[str]]:
    """By solution's name, the groups that it must pass: those it declares, and what they need."""
    needs = {group.name: group.needs for group in load_groups(problem)}
    declared = {}
    for name, expected in problem.config.solutions.items():
        location = problem.locate("solutions", name)
        solution = problem.solution(name, location)
        if solution.role == "writer":
            message = f"{solution.name} is a writer's, so it must pass every group"
            raise UserError(location, message, "move it to solutions/slow/ or solutions/wrong/")
        if expected.declares_groups:
            declared[solution.name] = frozenset[str]().union(*(needs[g] for g in expected.groups))
    return declared
