"""The verdicts that a wrong or a slow solution may get, and those that it must."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pctool.contest.config.keys import SolutionConfig, VerdictsConfig
from pctool.contest.per_test import is_named
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Verdict

_OF_SLOW_SOLUTIONS = (Verdict.AC, Verdict.TLE, Verdict.MLE)


@dataclass(frozen=True)
class Surprise:
    message: str
    test: Test | None = None


def permitted(problem: Problem, solution: Solution) -> frozenset[Verdict]:
    """On any test: what `solutions` in problem.yaml says, or else its folder."""
    usual = _OF_SLOW_SOLUTIONS if solution.role == "slow" else Verdict
    return frozenset(map(Verdict, _config_of(problem, solution).permitted or usual))


def surprises(
    problem: Problem, solution: Solution, verdicts: Mapping[Test, Verdict]
) -> Iterator[Surprise]:
    """Where its verdicts break what `solutions` in problem.yaml declares."""
    config = _config_of(problem, solution)
    yield from _broken(solution.name, config, verdicts, "some test")
    for rule in config.per_test:
        named = {test: verdict for test, verdict in verdicts.items() if is_named(test, rule.tests)}
        yield from _broken(solution.name, rule, named, f"one of {', '.join(rule.tests)}")


def declared_score(problem: Problem, solution: Solution) -> tuple[float, float] | None:
    """The least and the most that it may score."""
    return _config_of(problem, solution).score_range


def _broken(
    name: str, rule: VerdictsConfig, verdicts: Mapping[Test, Verdict], where: str
) -> Iterator[Surprise]:
    for test, verdict in verdicts.items():
        if rule.permitted and verdict not in (*rule.permitted, Verdict.JE):
            yield Surprise(
                f"{name} may get {' or '.join(rule.permitted)}, but gets {verdict}", test
            )
    if rule.required and not set(rule.required) & set(verdicts.values()):
        yield Surprise(f"{name} must get {' or '.join(rule.required)} on {where}, but does not")


def _config_of(problem: Problem, solution: Solution) -> SolutionConfig:
    for name, config in problem.config.solutions.items():
        if problem.solution(name, problem.locate("solutions", name)).name == solution.name:
            return config
    return SolutionConfig()
