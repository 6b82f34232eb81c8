"""Inputs on which programs that behave differently are likely to show it."""

from random import Random

from pctool.base.findings import Finding
from pctool.execution.jobs import Blob
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Recipe
from pctool.jury.validation import invalidities, valid_tests
from pctool.jury.workspace import Workspace

_ROUNDS = 4
_MEDIUM_SIZES = (300, 1000, 3000)
# Most faults show on small inputs, and a few large ones find overflows and slowness.
_EVERY_LARGE, _EVERY_MEDIUM, _MUTATED_SHARE = 12, 4, 4


def fresh_inputs(workspace: Workspace, count: int, seed: int) -> tuple[list[Blob], list[Finding]]:
    """Up to `count` valid inputs, shortest first. Hidden tests are used only as a last resort."""
    tests, inputs, _ = valid_tests(workspace)
    pairs = list(zip(tests, inputs, strict=True))
    samples = [Entry(given, test=test) for test, given in pairs if test.kind == "sample"]
    known = [sample.input for sample in samples]
    rng = Random(f"{seed} {workspace.problem.slug}")
    made = _new_inputs(workspace, rng, samples, count)
    findings = []
    if not made and (hidden := [given for given in inputs if given not in known]):
        made = rng.sample(hidden, min(count, len(hidden)))
        message = (
            "no new input could be made, so the tests' own inputs were used, which flatters n@k"
        )
        findings.append(
            workspace.warning("no-new-inputs", message, "write input.spec, or a generator")
        )
    return sorted(made or known, key=lambda blob: blob.size), findings


def _new_inputs(workspace: Workspace, rng: Random, samples: list[Entry], count: int) -> list[Blob]:
    maker, seen = Maker(workspace, samples), {sample.input for sample in samples}
    made: list[Blob] = []
    for _ in range(_ROUNDS):
        wanted = count - len(made)
        mutations = wanted // _MUTATED_SHARE if maker.sources else wanted
        mutations *= bool(samples and maker.can_mutate)
        recipes = [_recipe(maker, rng, number) for number in range(wanted - mutations)]
        drawn = maker.make(list(filter(None, recipes)))
        children = maker.mutate(rng, samples, mutations, Scale.MEDIUM)[:mutations]
        new = [b for b in dict.fromkeys(e.input for e in (*drawn, *children)) if b not in seen]
        seen.update(new)
        made += [b for b, fault in zip(new, invalidities(workspace, new), strict=True) if not fault]
    return made


def _recipe(maker: Maker, rng: Random, number: int) -> Recipe | None:
    is_large = number % _EVERY_LARGE == _EVERY_LARGE // 2
    size = None if is_large else rng.choice(_MEDIUM_SIZES)
    source = maker.pick_source(rng, size)
    if source is None:
        return None
    if is_large or number % _EVERY_MEDIUM == 1:
        return maker.recipe(rng, source, size)
    return maker.small_recipe(rng, source)
