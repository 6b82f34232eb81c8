"""Making planned tests with no search: replaying them from the lock, or drawing them once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pctool.base.files import digest_values
from pctool.base.findings import Severity
from pctool.contest.suite.lock import LeftOut, Origin
from pctool.jury.generators import Draft, Generator, make, replay
from pctool.jury.plan.default import validators_digest
from pctool.jury.plan.planned import Planned
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.search.proposal import draw
from pctool.workflows.gen.results import (
    MOST_TIMEOUTS,
    Action,
    Result,
    delete,
    failed,
    generators_of,
    origin_of,
    repeats,
    save,
    unrepeatable,
)

_MOST_DRAWS = 50  # for one test, when a setter's generator has to meet a `where` by chance


def replay_tests(workspace: Workspace, planned: Sequence[Planned]) -> list[Result]:
    """Results for the tests that come out as the lock has them; the others are left to be drawn.

    A tuned test thus outlives an edit to its generator or the spec that leaves its bytes alone.
    """
    known = [
        (p, o) for p in planned if (o := workspace.suite.origin(p.test)) and _is_replayable(p, o)
    ]
    generators = generators_of(workspace, [each for each, _ in known])
    orders = [(generator, origin) for generator, (_, origin) in zip(generators, known, strict=True)]
    results = []
    for (each, origin), draft in zip(known, replay(workspace, orders, "replaying"), strict=True):
        if not draft.failure and draft.input.digest == origin.made:
            action: Action = "kept" if each.test.input_path.exists() else "replayed"
            recipe = origin.recipe if each.matches(origin) else each.recipe
            renewed = origin.model_copy(update={"recipe": recipe})
            results.append(save(workspace, each, draft, renewed, action))
        elif not draft.failure and origin.recipe == each.recipe and each.entry.generator:
            delete(workspace, each.test)
            results.append(unrepeatable(workspace, each))
    return results


def _is_replayable(planned: Planned, origin: Origin) -> bool:
    return planned.matches(origin) or (planned.asks_the_same(origin) and origin.tuning is not None)


def draw_tests(workspace: Workspace, planned: Sequence[Planned]) -> list[Result]:
    generators = generators_of(workspace, planned)
    drafts = _draw(workspace, planned, generators)
    made = [each for each in zip(planned, generators, drafts, strict=True) if not each[2].failure]
    results = [failed(workspace, p, d) for p, d in zip(planned, drafts, strict=True) if d.failure]
    drawn = {each.test.name for each in planned}
    seen = {
        record.origin.made
        for name, record in workspace.suite.records.items()
        if name not in drawn and record.origin and record.origin.kind == "default"
    }
    # Where no default test at all can be made, the failures stay errors.
    if seen or any(each.index is None for each, _, _ in made):
        results = [_dropped(workspace, r) if r.planned.index is None else r for r in results]
    for (each, _, draft), repeatable in zip(made, repeats(workspace, made), strict=True):
        if not repeatable:
            results.append(unrepeatable(workspace, each))
        elif each.index is None and draft.input.digest in seen:
            # In a small space, two named shapes can be one input.
            results += _leave_out(workspace, each, "duplicate")
        else:
            results.append(save(workspace, each, draft, origin_of(each, draft), "drawn"))
        if each.index is None:
            seen.add(draft.input.digest)
    return results


def _draw(
    workspace: Workspace, planned: Sequence[Planned], generators: Sequence[Generator]
) -> list[Draft]:
    def drawn(seeds: dict[int, int]) -> dict[int, Draft]:
        orders = [(generators[i], draw(s, generators[i].restrictions)) for i, s in seeds.items()]
        return dict(zip(seeds, make(workspace, orders, "generating"), strict=True))

    # The first few tests of each setter's generator go ahead, in case it never ends.
    by_entry: dict[int | None, list[int]] = defaultdict(list)
    for index, each in enumerate(planned):
        by_entry[each.index if each.entry.generator else None].append(index)
    later = [index for e, own in by_entry.items() if e is not None for index in own[MOST_TIMEOUTS:]]
    drafts = drawn({i: planned[i].seed for i in sorted({*range(len(planned))} - {*later})})
    for index in later:
        first = by_entry[planned[index].index][:MOST_TIMEOUTS]
        if all(drafts[each].timed_out for each in first):
            failure = f"it timed out on the entry's first {MOST_TIMEOUTS} tests, and was not run"
            drafts[index] = Draft(planned[index].seed, failure=failure)
    drafts |= drawn({index: planned[index].seed for index in later if index not in drafts})
    for attempt in range(1, _MOST_DRAWS):
        seeds = {
            index: int(digest_values(each.seed, attempt), 16) % 2**31
            for index, each in enumerate(planned)
            if each.entry.where and each.entry.generator and drafts[index].is_invalid
        }
        if not seeds:
            break
        drafts |= drawn(seeds)
    return [drafts[index] for index in range(len(planned))]


def leave_out_rejected(workspace: Workspace, results: Sequence[Result]) -> list[Result]:
    """A validator can come after the default plan, whose tests have no params to narrow."""
    kept = [r.planned for r in results if r.action == "kept" and r.planned.index is None]
    if not kept or not workspace.problem.validators:
        return list(results)
    faults = invalidities(workspace, [workspace.input(each.test) for each in kept])
    if all(faults):  # the validator is more likely at fault, and `compare` reports that
        return list(results)
    rejected = {
        each.test: _dropped(workspace, failed(workspace, each, Draft(each.seed).invalid(fault)))
        for each, fault in zip(kept, faults, strict=True)
        if fault
    }
    return [rejected.get(result.planned.test, result) for result in results]


def _dropped(workspace: Workspace, result: Result) -> Result:
    """Nobody asked for this default test by name, so the plan does without it."""
    if held := _leave_out(workspace, result.planned, "failed"):
        return held[0]
    remedy = "the default plan does without it; say the rule in input.spec to get such a test"
    warnings = (
        replace(finding, code="test-left-out", remedy=remedy, severity=Severity.WARNING)
        for finding in result.findings
    )
    return replace(result, findings=tuple(warnings))


def _leave_out(
    workspace: Workspace, planned: Planned, cause: Literal["failed", "duplicate"]
) -> list[Result]:
    """A result only if a file with its name has to stay."""
    if held := delete(workspace, planned.test):
        return [Result(planned, "failed", (held,))]
    validators = validators_digest(workspace) if cause == "failed" else ""
    record = LeftOut(recipe=planned.recipe, cause=cause, validators=validators)
    workspace.suite.left_out[planned.test.name] = record
    return []
