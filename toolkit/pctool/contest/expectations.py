"""The verdicts that a wrong or a slow solution may get, and those that it must."""

from dataclasses import dataclass

from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict

_TOO_COSTLY = frozenset({Verdict.TLE, Verdict.MLE})


@dataclass(frozen=True)
class Expectation:
    permitted: frozenset[Verdict]  # every test gets one of these
    required: frozenset[Verdict]  # some test gets one of these; empty if none is asked for


def expectation(problem: Problem, solution: Solution) -> Expectation:
    """What `solutions` in problem.yaml says, or else its folder."""
    permitted = _TOO_COSTLY | {Verdict.AC} if solution.role == "slow" else frozenset(Verdict)
    required = frozenset[Verdict]()
    for name, config in problem.config.solutions.items():
        if problem.solution(name, problem.locate("solutions", name)).name == solution.name:
            permitted = frozenset(map(Verdict, config.permitted or permitted))
            required = frozenset(map(Verdict, config.required or ()))
    return Expectation(permitted, required)
