"""The solutions and the tests that a command's arguments name."""

from collections.abc import Sequence
from pathlib import Path

from pctool.base.errors import UserError, suggest
from pctool.contest.outputs import holds_outputs, require_some
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.suite import order
from pctool.contest.suite.tests import Test
from pctool.execution.languages.programs import load_program


def solutions_named(problem: Problem, name: str) -> Sequence[Solution]:
    """A writer's programs, one of the problem's solutions, any source file, or outputs."""
    path = Path(name)
    if path.is_file() or (path.is_dir() and not matching(problem.solutions, name)):
        own = [s for s in problem.solutions if s.path.resolve() == path.resolve()]
        if own:
            return own
        if problem.config.output_only and holds_outputs(path, problem.languages):
            require_some(path, problem.tests())
            return [Solution(name, "writer", path.stem, path, problem.outputs(path, name))]
        program = problem.graded(load_program(path, problem.languages, name))
        return [Solution(name, "writer", path.stem, path, program)]
    return named(problem.solutions, name, None)


def one_solution(problem: Problem, name: str) -> Solution:
    first, *others = solutions_named(problem, name)
    if others:
        names = " or ".join(solution.name for solution in (first, *others))
        message = f"'{name}' stands for several programs"
        raise UserError(None, message, f"name one: {names}", code="unknown-solution")
    return first


def tests_matching(tests: Sequence[Test], name: str) -> list[Test]:
    """By a full name, an input's path, a folder such as `sample`, a last part or a pattern."""
    found = order.matching(tests, name)
    if Path(name).is_file() and not (found and "/" in name):
        return [test for test in tests if test.input_path.samefile(name)]
    return found


def unknown_test(tests: Sequence[Test], name: str) -> UserError:
    remedy = suggest(name, [test.name for test in tests]) if tests else "run `pctool gen`"
    return UserError(None, f"there is no test '{name}'", remedy, code="unknown-test")
