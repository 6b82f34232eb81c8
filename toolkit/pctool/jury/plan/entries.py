"""The whole plan: the default tests and the setter's entries, less what `skip` names."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from pctool.base.errors import UserError, suggest
from pctool.contest.config.plan import DEFAULT, DefaultPlan, PlanEntry
from pctool.contest.suite.tests import KINDS, Test, list_tests, named_test
from pctool.jury.plan.default import default_tests, standing_left_out
from pctool.jury.plan.older_locks import with_older_recipes
from pctool.jury.plan.params import restrictions_of
from pctool.jury.plan.planned import Planned, plan_test, program_of, spec_of
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Plan:
    tests: tuple[Planned, ...] = ()
    skipped: tuple[Planned, ...] = ()
    dropped: tuple[Planned, ...] = ()  # default tests for which no valid input came
    duplicates: tuple[Planned, ...] = ()  # default tests that came out the same as another


def load_plan(workspace: Workspace) -> Plan:
    planned = _all_tests(workspace)
    names = _skipped_names(workspace, planned)
    by_cause: dict[str | None, list[Planned]] = {None: [], "failed": [], "duplicate": []}
    for each in planned:
        if each.test.name not in names:
            left_out = standing_left_out(workspace, each) if each.index is None else None
            by_cause[left_out.cause if left_out else None].append(each)
    return Plan(
        tests=tuple(by_cause[None]),
        skipped=tuple(each for each in planned if each.test.name in names),
        dropped=tuple(by_cause["failed"]),
        duplicates=tuple(by_cause["duplicate"]),
    )


def unplanned_tests(workspace: Workspace, plan: Plan) -> list[Test]:
    """Tests that `gen` once wrote, and that the plan no longer asks for."""
    wanted = {each.test.name for each in plan.tests}
    tests = (
        named_test(workspace.problem.path, name) for name in workspace.suite.records.keys() - wanted
    )
    generated = (test for test in tests if test and test.kind == "generated")
    return sorted(
        (test for test in generated if workspace.suite.origin(test)), key=lambda t: t.name
    )


def is_skipped(workspace: Workspace, test: Test) -> bool:
    return any(fnmatchcase(test.name, _skip_pattern(t)) for t in workspace.problem.config.skip)


def mutation_sources(workspace: Workspace, index: int) -> list[Test]:
    """Only tests of earlier entries count, so that no test can depend on itself."""
    entries = workspace.problem.config.generate or []
    earlier = {stem: entry.name for entry in entries[:index] for stem in entry.stems()}
    tests = list_tests(workspace.problem.path)  # `order` must not change what is made
    if any(isinstance(entry, DefaultPlan) for entry in entries[:index]):
        origins = ((test.stem, workspace.suite.origin(test)) for test in tests)
        earlier |= {stem: DEFAULT for stem, o in origins if o and o.kind == "default"}
    tests = [test for test in tests if test.kind != "generated" or test.stem in earlier]
    known = [*KINDS, *(e.name for e in entries[:index]), *(f"generated/{s}" for s in earlier)]
    sources: list[Test] = []
    for name in entries[index].mutate:
        found = [
            test
            for test in tests
            if name in (test.kind, earlier.get(test.stem) if test.kind == "generated" else None)
            or fnmatchcase(test.name, name)
        ]
        if not found and name not in known and not _may_be_default(workspace, index, name):
            location = workspace.problem.locate("generate", index, "mutate")
            message = f"'{name}' is no folder of tests, test or earlier entry"
            raise UserError(location, message, suggest(name, [*known, *(t.name for t in tests)]))
        sources += found
    return list(dict.fromkeys(sources))


def _may_be_default(workspace: Workspace, index: int, pattern: str) -> bool:
    """Whether it names a test of an earlier `default` that is not made yet."""
    entries = workspace.problem.config.generate or []
    return any(isinstance(entry, DefaultPlan) for entry in entries[:index]) and any(
        fnmatchcase(each.test.name, pattern) for each in default_tests(workspace)
    )


def _all_tests(workspace: Workspace) -> list[Planned]:
    problem = workspace.problem
    entries = problem.config.generate
    if entries is None:
        return default_tests(workspace) if problem.spec else []
    # An entry takes the place of a default test with its name.
    taken = {stem.casefold() for entry in entries for stem in entry.stems()}
    planned = []
    for index, entry in enumerate(entries):
        if not isinstance(entry, DefaultPlan):
            planned += _entry_tests(workspace, index, entry)
        elif problem.spec:
            planned += [p for p in default_tests(workspace) if p.test.stem.casefold() not in taken]
        else:
            message = "there is no input.spec to derive the default plan from"
            remedy = "write input.spec, or delete `- default`"
            raise UserError(problem.locate("generate", index), message, remedy)
    return planned


def _entry_tests(workspace: Workspace, index: int, entry: PlanEntry) -> list[Planned]:
    locate = workspace.problem.locate
    program = program_of(workspace, entry, locate("generate", index, "generator"))
    spec = spec_of(workspace, entry, locate("generate", index, "where"))
    restrictions_of(entry, spec, locate("generate", index, "params"))  # for its errors
    mutated = mutation_sources(workspace, index) if entry.mutate else []
    sources = [workspace.input(test).digest for test in mutated]
    makers = [program.digest if program else None, spec.meaning if spec else None, *sources]
    planned = [plan_test(workspace, stem, entry, index, makers) for stem in entry.stems()]
    return with_older_recipes(workspace, planned, sources)


def _skip_pattern(typed: str) -> str:
    return (typed if "/" in typed else f"generated/{typed}").removesuffix(".in")


def _skipped_names(workspace: Workspace, planned: Sequence[Planned]) -> set[str]:
    problem, names = workspace.problem, [each.test.name for each in planned]
    skipped: set[str] = set()
    for index, typed in enumerate(problem.config.skip):
        pattern = _skip_pattern(typed)
        found = [name for name in names if fnmatchcase(name, pattern)]
        if not found:
            remedy = suggest(pattern, names) if names else "delete it, as the plan is empty"
            if not pattern.startswith("generated/"):
                remedy = "`skip` is for tests/generated/; to be rid of another test, delete it"
            message = f"skip: the plan has no test '{typed}'"
            raise UserError(problem.locate("skip", index), message, remedy)
        skipped.update(found)
    return skipped
