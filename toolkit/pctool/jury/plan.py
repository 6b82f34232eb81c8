"""The tests that a problem's plan asks for, and how each stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Literal, TypeVar

from pctool.base.errors import Location, UserError, suggest
from pctool.base.files import digest_values
from pctool.base.findings import Finding
from pctool.base.parameters import Restriction
from pctool.contest.groups import load_groups
from pctool.contest.plan import PlanEntry
from pctool.contest.tests import KINDS, Test, make_test, named_test
from pctool.jury.generators import program_of, spec_of_group
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec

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

    def location(self, workspace: Workspace, *keys: str) -> Location:
        if self.index is None:
            return Location(workspace.problem.path / "input.spec")
        return workspace.problem.locate("generate", self.index, *keys)


def planned_tests(workspace: Workspace) -> list[Planned]:
    entries = workspace.problem.config.generate
    if entries is None:
        return _default_tests(workspace) if workspace.problem.spec else []
    planned = []
    for index, entry in enumerate(entries):
        location = workspace.problem.locate("generate", index, "generator")
        program = program_of(workspace, entry, location)
        makers = [
            program.digest if program else None,
            _digest_of(spec_of_group(workspace, entry.group)),
        ]
        if entry.mutate:
            makers += [workspace.input(test).digest for test in mutation_sources(workspace, index)]
        planned += [_planned(workspace, stem, entry, index, makers) for stem in entry.stems()]
    return planned


def state_of(workspace: Workspace, planned: Planned) -> State:
    file, origin = workspace.suite.input_state(planned.test), workspace.suite.origin(planned.test)
    if file in ("edited", "unknown"):
        return file
    if origin is None:
        return "new"
    if origin.recipe != planned.recipe:
        return "stale"
    return "fresh" if file == "ours" else "missing"


def unplanned_tests(workspace: Workspace, planned: Sequence[Planned]) -> list[Test]:
    """Tests that `gen` once wrote, and that the plan no longer asks for."""
    wanted = {each.test.name for each in planned}
    tests = (
        named_test(workspace.problem.path, name) for name in workspace.suite.records.keys() - wanted
    )
    generated = (test for test in tests if test and test.kind == "generated")
    return sorted(
        (test for test in generated if workspace.suite.origin(test)), key=lambda t: t.name
    )


def mutation_sources(workspace: Workspace, index: int) -> list[Test]:
    """Only tests of earlier entries count, so that no test can depend on itself."""
    entries = workspace.problem.config.generate or []
    earlier = {stem: entry.name for entry in entries[:index] for stem in entry.stems()}
    tests = [t for t in workspace.problem.tests() if t.kind != "generated" or t.stem in earlier]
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
            location = workspace.problem.locate("generate", index, "mutate")
            message = f"'{name}' is no folder of tests, test or earlier entry"
            raise UserError(location, message, suggest(name, [*known, *(t.name for t in tests)]))
        sources += found
    return list(dict.fromkeys(sources))


def _digest_of(spec: Spec | None) -> str | None:
    return spec.digest if spec else None


def _planned(
    workspace: Workspace,
    stem: str,
    entry: PlanEntry,
    index: int | None,
    makers: Sequence[str | None],
) -> Planned:
    # 31 bits, since generators in C++ and Java read their seed into an int.
    seed = int(digest_values(workspace.suite.seed, stem), 16) % 2**31
    asked = entry.model_dump(exclude={"count"}, exclude_defaults=True)
    recipe = f"{digest_values(asked, seed)[:16]}-{digest_values(*makers)[:16]}"
    return Planned(make_test(workspace.problem.path, "generated", stem), entry, index, seed, recipe)


def _default_tests(workspace: Workspace) -> list[Planned]:
    """The lock's own while they are fresh, so that a new pctool version changes no test."""
    groups = [group for group in load_groups(workspace.problem) if group.spec]
    makers = [_digest_of(workspace.problem.spec), *(_digest_of(group.spec) for group in groups)]

    def planned(stem: str) -> Planned:
        return _planned(workspace, stem, PlanEntry.model_construct(name=stem), None, makers)

    recorded = [
        (planned(name.removeprefix("generated/")), record.origin)
        for name, record in workspace.suite.records.items()
        if record.origin
        and record.origin.kind == "default"
        and named_test(workspace.problem.path, name)
    ]
    current = [each for each, origin in recorded if each.recipe == origin.recipe]
    if current and all(each.test.input_path.exists() for each in current):
        return current
    derived = {}
    for stem, group, about, restrictions in _derive_default_plan(workspace):
        entry = PlanEntry.model_construct(name=stem, group=group)
        derived[stem] = replace(
            planned(stem), entry=entry, about=about, default_restrictions=restrictions
        )
    return [derived.get(each.test.stem, each) for each in current] or list(derived.values())


def _derive_default_plan(
    workspace: Workspace,
) -> Iterator[tuple[str, str | None, str, Mapping[str, Restriction]]]:
    """Half of the tests are shared among the groups that have constraints."""
    from pctool.inputs.generate.plan import default_plan

    assert workspace.problem.spec is not None
    groups = [(group.name, group.spec) for group in load_groups(workspace.problem) if group.spec]
    share = max(1, MOST_DEFAULT_TESTS // 2 // len(groups)) if groups else 0
    for name, spec in groups:
        for test in _spread(default_plan(spec), share):
            yield f"{name}-{test.name}", name, test.about, test.restrictions
    for test in _spread(
        default_plan(workspace.problem.spec), MOST_DEFAULT_TESTS - share * len(groups)
    ):
        yield test.name, None, test.about, test.restrictions


def _spread(tests: Sequence[T], most: int) -> Sequence[T]:
    return tests if len(tests) <= most else [tests[i * len(tests) // most] for i in range(most)]


def missed_goal_finding(workspace: Workspace, planned: Planned, sentence: str) -> Finding:
    remedy = "run `pctool gen --optimize` with more --trials, widen its params, or ease the goal"
    return workspace.finding("missed-goal", f"at best, {sentence}", remedy, planned.test)


def foreign_input_finding(workspace: Workspace, planned: Planned, state: str) -> Finding:
    cause = "it was edited by hand" if state == "edited" else "the lock does not know this file"
    remedy = "move it to tests/corner/ to keep it, or delete it; then run `pctool gen`"
    return workspace.finding(f"{state}-test", f"{cause}, so it is left alone", remedy, planned.test)


def untuned_finding(workspace: Workspace, test: Test) -> Finding:
    message = "it is untuned: it has goals, and was only drawn once"
    return workspace.warning("untuned-test", message, "run `pctool gen --optimize`", test)
