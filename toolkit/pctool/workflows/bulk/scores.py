"""pass@k, and the points of a problem's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, fsum


@dataclass(frozen=True)
class Points:
    """What the candidates earn in one group, or in all."""

    group: str | None
    most: float
    mean: float
    best: float


@dataclass(frozen=True)
class Score:
    problem: str
    difficulty: str | None
    candidates: int
    passed: int
    points: tuple[Points, ...] = ()  # of each group and then of all, if it has groups


def chance_of_a_pass(candidates: int, passed: int, k: int) -> float:
    """That `k` of them, drawn without replacement, hold one that passes. `k <= candidates`."""
    ways = comb(candidates, k)
    return (ways - comb(candidates - passed, k)) / ways


def pass_at(scores: Sequence[Score], k: int) -> float | None:
    """The mean estimate. None if one has under `k` candidates: then none is unbiased."""
    if not scores or any(score.candidates < k for score in scores):
        return None
    return fsum(chance_of_a_pass(s.candidates, s.passed, k) for s in scores) / len(scores)
