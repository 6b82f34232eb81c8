"""A wrapper knows a test by its input. Where two tests share one, their folders' flags decide."""

from collections.abc import Sequence

from pctool.contest.problem import Problem
from pctool.contest.variants import variants
from pctool.formats.export.package import CheckedTest, Package
from pctool.formats.export.programs.jury import checker_of, interactor_of


def variant_flags(package: Package, problem: Problem, tests: Sequence[CheckedTest]) -> list[str]:
    """For the folder that holds these tests."""
    if not variants(problem):
        return []
    flags = []
    for jury in filter(None, (interactor_of(problem), checker_of(problem))):
        wanted = {each.test: each.flag for each in jury.variants}
        own = {wanted[test.test.name] for test in tests if test.test.name in wanted}
        for test in tests:
            given = (v.flag for v in jury.variants if v.digest == test.digests[0] and v.flag in own)
            if next(given, None) != wanted.get(test.test.name):
                package.refuse(
                    f"the two ways in which one group judges the input of {test.test.name}",
                    "give the tests with that input the same `per_test`, or groups of their own",
                )
        flags += sorted(own)
    return flags
