"""The tests of a problem that has no `generate`: a fixed set of sizes, and each field's shapes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, zip_longest
from re import sub

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Restriction, Value
from pctool.inputs.generate import recipes
from pctool.inputs.generate.blueprint import blueprint
from pctool.inputs.generate.branches import Branch, branches
from pctool.inputs.generate.catalogue import parameter_names
from pctool.inputs.generate.costs import Costs
from pctool.inputs.generate.generator import generate
from pctool.inputs.generate.recipes import Knobs, Outline, Recipe
from pctool.inputs.generate.steps import Block
from pctool.spec.syntax.tree import Spec

MOST_TESTS = 60
_TRIAL_SIZE = 400  # values in the draft that shows whether two recipes give the same input
_TRIAL_SEEDS = 3
_OF_SCALE = ("/at", "/size", "/peak", "/defects")
_SIZES_OF_A_BRANCH = ("smallest", "largest", "largest-high-values", "tiny-2", "medium")
_SUITE_BYTES = 80 * 10**6
_FULL_SIZE_TESTS = 12  # However large they are.


@dataclass(frozen=True)
class DefaultTest:
    name: str
    about: str
    restrictions: Mapping[str, Restriction]


@lru_cache(maxsize=32)
def default_plan(spec: Spec) -> tuple[DefaultTest, ...]:
    """At most 60 tests, the same every time. Their knobs are wishes, so any seed gives each."""
    plan = blueprint(spec, {})
    outline = recipes.outline(plan.block)
    known = set(parameter_names(spec))
    largest = min(plan.allowance, outline.largest_bytes)
    is_small = Costs(True).largest(plan.block) <= 10 * _TRIAL_SIZE
    tests: dict[str, DefaultTest] = {}
    seen: set[object] = set()
    large = 0
    for recipe in _recipes(plan.block, outline):
        knobs = {name: value for name, value in recipe.knobs.items() if name in known}

        name = sub("[^a-z0-9]+", "-", recipe.name.lower()).strip("-")
        if len(tests) == MOST_TESTS:
            break
        drafts = _drafts(spec, knobs, is_small)
        if name in tests or not _is_new(drafts, seen, name.startswith(("smallest", "largest"))):
            continue
        seen.update(drafts)
        if "input/size" not in knobs and recipe.is_large:
            large += 1
            if large > max(_FULL_SIZE_TESTS, _SUITE_BYTES // max(1, largest)):
                knobs["input/size"] = max(_TRIAL_SIZE, outline.largest_values // 20)
        tests[name] = DefaultTest(name, recipe.about, _fixed(knobs))
    # Where nothing can be drawn, one test stays to say why.
    return tuple(tests.values()) or (DefaultTest("random", "random values", {}),)


def _recipes(block: Block, outline: Outline) -> Iterator[Recipe]:
    """The sizes, then each structure's shapes by turns, so that all get their best ones."""
    yield from recipes.by_size(outline)
    yield from _by_turns([*map(_of_branch, branches(block))] or recipes.by_shape(outline))
    yield from recipes.fillers(outline)


def _of_branch(branch: Branch) -> Iterator[Recipe]:
    """Left to chance, a test might not take the branch that has its shape."""
    outline = recipes.outline(branch.block)
    sizes = (recipe for recipe in recipes.by_size(outline) if recipe.name in _SIZES_OF_A_BRANCH)
    value = (
        branch.value
        if str(branch.value).isalnum()
        else "-".join(map(str, str(branch.value).encode()))
    )
    for recipe in chain(sizes, _by_turns(recipes.by_shape(outline))):
        if not recipe.name.startswith(f"{branch.label}-"):
            yield replace(
                recipe,
                name=f"{branch.label}-{value}-{recipe.name}",
                about=f"{recipe.about}, where {branch.label} is {branch.value}",
                knobs=recipe.knobs | {branch.label: branch.value},
            )


def _by_turns(sequences: Iterable[Iterator[Recipe]]) -> Iterator[Recipe]:
    return filter(None, chain.from_iterable(zip_longest(*sequences)))


def _fixed(knobs: Knobs) -> dict[str, Restriction]:
    return {name: Restriction(choices=(value,)) for name, value in knobs.items()}


def _drafts(spec: Spec, knobs: Knobs, is_small: bool) -> list[object]:
    """What a recipe gives on a few seeds, or small copies of that. Empty if it gives nothing."""
    if "cases/exhaustive" in knobs:
        return ["exhaustive"]
    size = int(knobs.get("input/size", 0))
    is_whole = is_small or 0 < size <= _TRIAL_SIZE
    restrictions = _fixed(knobs if is_whole else knobs | {"input/size": _TRIAL_SIZE})
    # A small copy can't show what these knobs do.
    unseen = () if is_whole else sorted(k for k in knobs.items() if k[0].endswith(_OF_SCALE))
    try:
        seeds = range(_TRIAL_SEEDS if is_whole else 1)
        return [(generate(spec, restrictions, _middle, seed), *unseen) for seed in seeds]
    except UserError:
        return []


def _is_new(drafts: list[object], seen: set[object], essential: bool) -> bool:
    """Whether a test is unlikely to repeat an earlier one, whatever its seed."""
    if essential or len(set(drafts)) == 1:
        return not seen.issuperset(drafts)
    return len(set(drafts)) == len(drafts) > 0 and seen.isdisjoint(drafts)


def _middle(parameter: Parameter) -> Value:
    if parameter.choices:
        return parameter.choices[0]
    middle = parameter.low + parameter.high
    return middle // 2 if parameter.kind == "int" else middle / 2
