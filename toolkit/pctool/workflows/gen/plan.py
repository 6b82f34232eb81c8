"""The tests that a problem's plan asks for, and how each stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Literal, TypeVar

from pctool.base.errors import Location, UserError, suggest
from pctool.base.files import digest_values
from pctool.base.parameters import Restriction
from pctool.contest.groups import load_groups
from pctool.contest.plan import PlanEntry
from pctool.contest.tests import KINDS, Test, make_test, named_test
from pctool.spec.tree import Spec
from pctool.workflows.bench import Bench
from pctool.workflows.generators import program_of, spec_of_group

T = TypeVar("T")

MOST_DEFAULT_TESTS = 60

State = Literal["fresh", "new", "missing", "stale", "edited", "unknown"]


@dataclass(frozen=True)
class Planned:
    test: Test
    entry: PlanEntry
    index: int | None  # under `generate`; None in the default plan
    seed: int
    recipe: str  # the hash of what was asked for, a dash, and the hash of what makes it
    about: str = ""
    default_restrictions: Mapping[str, Restriction] = field(default_factory=dict)

    @property
    def needs_search(self) -> bool:
        return bool(self.entry.goals or self.entry.kill)

    def location(self, bench: Bench, *keys: str) -> Location:
        if self.index is None:
            return Location(bench.problem.path / "input.spec")
        return bench.problem.locate("generate", self.index, *keys)


def planned_tests(bench: Bench) -> list[Planned]:
    entries = bench.problem.config.generate
    if entries is None:
        return _default_tests(bench) if bench.problem.spec else []
    planned = []
    for index, entry in enumerate(entries):
        location = bench.problem.locate("generate", index, "generator")
        program = program_of(bench, entry, location)
        makers = [
            program.digest if program else None,
            _digest_of(spec_of_group(bench, entry.group)),
        ]
        if entry.mutate:
            makers += [bench.input(test).digest for test in mutation_sources(bench, index)]
        planned += [_planned(bench, stem, entry, index, makers) for stem in entry.stems()]
    return planned


def state_of(bench: Bench, planned: Planned) -> State:
    file, origin = bench.suite.input_state(planned.test), bench.suite.origin(planned.test)
    if file in ("edited", "unknown"):
        return file
    if origin is None:
        return "new"
    if origin.recipe != planned.recipe:
        return "stale"
    return "fresh" if file == "ours" else "missing"


def unplanned_tests(bench: Bench, planned: Sequence[Planned]) -> list[Test]:
    """Tests that `gen` once wrote, and that the plan no longer asks for."""
    wanted = {each.test.name for each in planned}
    tests = (named_test(bench.problem.path, name) for name in bench.suite.records.keys() - wanted)
    generated = (test for test in tests if test and test.kind == "generated")
    return sorted((test for test in generated if bench.suite.origin(test)), key=lambda t: t.name)


def mutation_sources(bench: Bench, index: int) -> list[Test]:
    """Only tests of earlier entries count, so that no test can depend on itself."""
    entries = bench.problem.config.generate or []
    earlier = {stem: entry.name for entry in entries[:index] for stem in entry.stems()}
    tests = [t for t in bench.problem.tests() if t.kind != "generated" or t.stem in earlier]
    known = [*KINDS, *earlier.values(), *(f"generated/{stem}" for stem in earlier)]
    sources: list[Test] = []
    for name in entries[index].mutate:
        found = [
            test
            for test in tests
            if name in (test.kind, earlier.get(test.stem) if test.kind == "generated" else None)
            or fnmatchcase(test.name, name)
        ]
        if not found and name not in known:
            location = bench.problem.locate("generate", index, "mutate")
            message = f"'{name}' is no folder of tests, test or earlier entry"
            raise UserError(location, message, suggest(name, [*known, *(t.name for t in tests)]))
        sources += found
    return list(dict.fromkeys(sources))


def _digest_of(spec: Spec | None) -> str | None:
    return spec.digest if spec else None


def _planned(
    bench: Bench, stem: str, entry: PlanEntry, index: int | None, makers: Sequence[str | None]
) -> Planned:
    # 31 bits, since generators in C++ and Java read their seed into an int.
    seed = int(digest_values(bench.suite.seed, stem), 16) % 2**31
    asked = entry.model_dump(exclude={"count"}, exclude_defaults=True)
    recipe = f"{digest_values(asked, seed)[:16]}-{digest_values(*makers)[:16]}"
    return Planned(make_test(bench.problem.path, "generated", stem), entry, index, seed, recipe)


def _default_tests(bench: Bench) -> list[Planned]:
    """The lock's own while they are fresh, so that a new pctool version changes no test."""
    groups = [group for group in load_groups(bench.problem) if group.spec]
    makers = [_digest_of(bench.problem.spec), *(_digest_of(group.spec) for group in groups)]

    def planned(stem: str) -> Planned:
        return _planned(bench, stem, PlanEntry.model_construct(name=stem), None, makers)

    recorded = [
        (planned(name.removeprefix("generated/")), record.origin)
        for name, record in bench.suite.records.items()
        if record.origin
        and record.origin.kind == "default"
        and named_test(bench.problem.path, name)
    ]
    current = [each for each, origin in recorded if each.recipe == origin.recipe]
    if current and all(each.test.input_path.exists() for each in current):
        return current
    derived = {}
    for stem, group, about, restrictions in _derive_default_plan(bench):
        entry = PlanEntry.model_construct(name=stem, group=group)
        derived[stem] = replace(
            planned(stem), entry=entry, about=about, default_restrictions=restrictions
        )
    return [derived.get(each.test.stem, each) for each in current] or list(derived.values())


def _derive_default_plan(
    bench: Bench,
) -> Iterator[tuple[str, str | None, str, Mapping[str, Restriction]]]:
    """Half of the tests are shared among the groups that have constraints."""
    from pctool.spec.generate.plan import default_plan

    assert bench.problem.spec is not None
    groups = [(group.name, group.spec) for group in load_groups(bench.problem) if group.spec]
    share = max(1, MOST_DEFAULT_TESTS // 2 // len(groups)) if groups else 0
    for name, spec in groups:
        for test in _spread(default_plan(spec), share):
            yield f"{name}-{test.name}", name, test.about, test.restrictions
    for test in _spread(default_plan(bench.problem.spec), MOST_DEFAULT_TESTS - share * len(groups)):
        yield test.name, None, test.about, test.restrictions


def _spread(tests: Sequence[T], most: int) -> Sequence[T]:
    return tests if len(tests) <= most else [tests[i * len(tests) // most] for i in range(most)]
