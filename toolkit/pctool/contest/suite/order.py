"""Tests chosen by name: the order in which they are judged, and which are pretests."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from pctool.base.errors import UserError, suggest
from pctool.contest.config.keys import ProblemConfig
from pctool.contest.config.schema import Locator
from pctool.contest.suite.tests import KINDS, Test

THE_REST = "*"


def matching(tests: Sequence[Test], name: str) -> list[Test]:
    """By a full name, a folder such as `corner`, a last part or a pattern."""
    wanted = _plain(name)
    return [test for test in tests if test.name == wanted] or [
        test
        for test in tests
        if wanted in (test.kind, test.stem)
        or fnmatchcase(test.name if "/" in wanted else test.stem, wanted)
    ]


def in_order(tests: Sequence[Test], order: Sequence[str]) -> list[Test]:
    """Samples stay before the others. The first entry that names a test places it."""
    by_name = {test.name: test for test in tests}
    places: dict[str, int] = {}
    for place, entry in enumerate(order):
        if entry in by_name:  # An import may name thousands of tests, one by one.
            places.setdefault(entry, place)
        elif entry != THE_REST:
            for test in matching(tests, entry):
                places.setdefault(test.name, place)
    rest = order.index(THE_REST) if THE_REST in order else len(order)
    return sorted(tests, key=lambda t: (t.kind != "sample", places.get(t.name, rest)))


def pretests(config: ProblemConfig, tests: Sequence[Test]) -> set[str]:
    """Their names. Once any test is one, the samples are too."""
    entries = (entry for entry in config.generate or () if entry.pretest)
    names = {f"generated/{stem}" for entry in entries for stem in entry.stems()}
    names |= {test.name for entry in config.pretests for test in matching(tests, entry)}
    return {test.name for test in tests if names and (test.name in names or test.kind == "sample")}


def unknown_names(
    config: ProblemConfig, tests: Sequence[Test], locate: Locator, is_generated: bool
) -> Iterator[UserError]:
    """For the entries that name no test. A whole folder may be empty, and tests may be to come."""
    names = [test.name for test in tests]
    known = {*names, THE_REST, *KINDS, *(f"{kind}/*" for kind in KINDS)}
    for key, entries in (("order", config.order), ("pretests", config.pretests)):
        for index, entry in enumerate(entries):
            folder = _plain(entry).rpartition("/")[0]
            may_be_planned = not is_generated and folder in ("", "generated")
            may_come = may_be_planned or (folder == "found" and "*" in entry)
            if _plain(entry) not in known and not may_come and not matching(tests, entry):
                remedy = suggest(entry, [*names, *KINDS])
                message = f"{key}: there is no test '{entry}'"
                yield UserError(locate(key, index), message, remedy, "unknown-test")


def _plain(name: str) -> str:
    return name.removeprefix("tests/").removesuffix(".in").rstrip("/")
