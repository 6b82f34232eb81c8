"""The default plan. Once made it is the lock's own, so that a new pctool changes no test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from pctool.base.files import digest_values
from pctool.base.parameters import Restriction
from pctool.contest.config.plan import PlanEntry
from pctool.contest.groups import load_groups
from pctool.contest.problem import Problem
from pctool.contest.suite.lock import LeftOut
from pctool.contest.suite.tests import named_test
from pctool.jury.plan.older_locks import with_older_recipes
from pctool.jury.plan.planned import Planned, plan_test
from pctool.jury.workspace import Workspace

T = TypeVar("T")


def default_tests(workspace: Workspace) -> list[Planned]:
    """Also those that the lock has left out. To draw one, see `with_default_shapes`."""
    suite, spec = workspace.suite, workspace.problem.spec
    assert spec is not None
    makers = [spec.meaning, *(g.spec.meaning for g in load_groups(workspace.problem) if g.spec)]

    def named(names: Sequence[str]) -> list[Planned]:
        tests = (named_test(workspace.problem.path, name) for name in names)
        return [
            plan_test(workspace, test.stem, PlanEntry.model_construct(name=test.stem), None, makers)
            for test in tests
            if test
        ]

    origins = {n: r.origin for n, r in suite.records.items() if r.origin}
    recorded = named([name for name, origin in origins.items() if origin.kind == "default"])
    recorded = with_older_recipes(workspace, recorded)
    current = [each for each in recorded if each.matches(origins[each.test.name])]
    left_out = [
        each
        for each in named([name for name in suite.left_out if name not in origins])
        if suite.left_out[each.test.name].recipe == each.recipe
    ]
    # A few that match may be leftovers of an earlier spec, which has now come back.
    if 2 * len(current) > len(recorded) and any(p.test.input_path.exists() for p in current):
        return current + left_out
    known = {each.test: each for each in current + left_out}
    derived = named([f"generated/{stem}" for stem in _derive(workspace.problem)])
    skipped = [p for p in left_out if suite.left_out[p.test.name].cause == "skipped"]
    return list({p.test: known.get(p.test, p) for p in derived + skipped}.values())


def with_default_shapes(workspace: Workspace, planned: Sequence[Planned]) -> list[Planned]:
    """These tests, with what each one of the default plan is drawn from."""
    if all(each.index is not None for each in planned):
        return list(planned)
    derived = _derive(workspace.problem)

    def shaped(each: Planned) -> Planned:
        # A name from an earlier pctool takes the shape of today's nearest.
        [nearest] = get_close_matches(each.test.stem, derived, n=1, cutoff=0)
        group, about, restrictions = derived[nearest]
        entry = PlanEntry.model_construct(name=each.test.stem, group=group)
        return replace(each, entry=entry, about=about, default_restrictions=restrictions)

    return [shaped(each) if each.index is None else each for each in planned]


def standing_left_out(workspace: Workspace, planned: Planned) -> LeftOut | None:
    """Why this default test is done without, if that reason still holds."""
    record = workspace.suite.left_out.get(planned.test.name)
    if record is None or record.recipe != planned.recipe or record.cause == "skipped":
        return None
    retry = record.cause == "failed" and record.validators != validators_digest(workspace)
    return None if retry else record


def validators_digest(workspace: Workspace) -> str:
    each = [(v.program.digest, v.config.model_dump()) for v in workspace.problem.validators]
    return digest_values(each)[:16] if each else ""


Shape = tuple[str | None, str, Mapping[str, Restriction]]  # a group, a description, the knobs


@lru_cache(maxsize=4)
def _derive(problem: Problem) -> Mapping[str, Shape]:
    return dict(_shapes(problem))


def _shapes(problem: Problem) -> Iterator[tuple[str, Shape]]:
    """Half of the tests are shared among the groups that have constraints."""
    from pctool.inputs.generate import MOST_TESTS, default_plan

    assert problem.spec is not None
    groups = [(group.name, group.spec) for group in load_groups(problem) if group.spec]
    share = max(1, MOST_TESTS // 2 // len(groups)) if groups else 0
    for name, spec in groups:
        for test in _spread(default_plan(spec), share):
            yield f"{name}-{test.name}", (name, test.about, test.restrictions)
    for test in _spread(default_plan(problem.spec), MOST_TESTS - share * len(groups)):
        yield test.name, (None, test.about, test.restrictions)


def _spread(tests: Sequence[T], most: int) -> Sequence[T]:
    return tests if len(tests) <= most else [tests[i * len(tests) // most] for i in range(most)]
