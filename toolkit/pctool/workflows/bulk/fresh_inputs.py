"""Inputs on which programs that behave differently are likely to show it."""

from random import Random

from pctool.base.findings import Finding
from pctool.execution.jobs import Blob
from pctool.jury.validation import valid_tests
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.recipes import Recipe
from pctool.workflows.harden.specimens import Specimen

_ROUNDS = 4
_MEDIUM_SIZES = (300, 1000, 3000)
# Most faults show on small inputs, and a few large ones find overflows and slowness.
_EVERY_LARGE, _EVERY_MEDIUM, _MUTATED_SHARE = 12, 4, 4


def fresh_inputs(workspace: Workspace, count: int, seed: int) -> tuple[list[Blob], list[Finding]]:
    """Up to `count` valid inputs, shortest first. Hidden tests are used only as a last resort."""
    tests, inputs, _ = valid_tests(workspace)
    pairs = list(zip(tests, inputs, strict=True))
    samples = [Specimen(given, test=test) for test, given in pairs if test.kind == "sample"]
    known = [sample.input for sample in samples]
    rng = Random(f"{seed} {workspace.problem.slug}")
    made = _new_inputs(Maker(workspace, rng, samples), rng, samples, count)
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


def _new_inputs(maker: Maker, rng: Random, samples: list[Specimen], count: int) -> list[Blob]:
    seen = {sample.input for sample in samples}
    made: list[Blob] = []
    for _ in range(_ROUNDS):
        wanted = count - len(made)
        mutations = wanted // _MUTATED_SHARE if maker.sources else wanted
        mutations *= bool(samples and maker.can_mutate)
        recipes = [_recipe(maker, rng, number) for number in range(wanted - mutations)]
        parents = [(rng.choice(samples), maker.seeds(rng.randint(1, 4))) for _ in range(mutations)]
        for specimen in (*maker.make(list(filter(None, recipes))), *maker.mutate(parents)):
            if specimen and specimen.input not in seen:
                seen.add(specimen.input)
                made.append(specimen.input)
    return made


def _recipe(maker: Maker, rng: Random, number: int) -> Recipe | None:
    is_large = number % _EVERY_LARGE == _EVERY_LARGE // 2
    size = None if is_large else rng.choice(_MEDIUM_SIZES)
    source = maker.pick_source(size)
    if source is None:
        return None
    if is_large or number % _EVERY_MEDIUM == 1:
        return maker.recipe(source, size)
    return maker.small_recipe(source)
