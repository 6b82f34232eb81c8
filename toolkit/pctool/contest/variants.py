"""Tests that repeat an earlier test's input, and that `per_test` has judged in another way."""

from functools import lru_cache

from pctool.contest.problem import Problem


@lru_cache(maxsize=64)
def variants(problem: Problem) -> frozenset[str]:
    """Their names."""
    config = problem.config
    if not (config.checker.per_test or (config.interactor and config.interactor.per_test)):
        return frozenset()
    parts = (part for part in (problem.checker, problem.interactor) if part)
    return frozenset(each.variant for part in parts for each in part.per_input if each.variant)
