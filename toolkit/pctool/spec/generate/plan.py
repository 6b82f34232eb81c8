"""The tests of a problem that has no `generate`: a fixed set of sizes, and each field's shapes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, zip_longest
from re import sub

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Restriction, Value
from pctool.spec.generate import recipes
from pctool.spec.generate.blueprint import blueprint
from pctool.spec.generate.catalogue import parameter_names
from pctool.spec.generate.costs import Costs
from pctool.spec.generate.generator import generate
from pctool.spec.generate.recipes import Knobs, Outline, Recipe
from pctool.spec.tree import Spec

MOST_TESTS = 60
_TRIAL_SIZE = 400  # values in the draft that shows whether two recipes give the same input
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
    for recipe in _recipes(outline):
        knobs = {name: value for name, value in recipe.knobs.items() if name in known}
        identity = _identity(spec, knobs, is_small, recipe.is_shape)
        name = sub("[^a-z0-9]+", "-", recipe.name.lower()).strip("-")
        if identity is None or identity in seen or name in tests or len(tests) == MOST_TESTS:
            continue
        seen.add(identity)
        if "input/size" not in knobs and recipe.is_large:
            large += 1
            if large > max(_FULL_SIZE_TESTS, _SUITE_BYTES // max(1, largest)):
                knobs["input/size"] = max(_TRIAL_SIZE, outline.largest_values // 20)
        tests[name] = DefaultTest(name, recipe.about, _fixed(knobs))
    # Where nothing can be drawn, one test stays to say why.
    return tuple(tests.values()) or (DefaultTest("random", "random values", {}),)


def _recipes(outline: Outline) -> Iterator[Recipe]:
    """The sizes, then each structure's shapes by turns, so that all get their best ones."""
    yield from recipes.by_size(outline)
    turns = zip_longest(*recipes.by_shape(outline))
    yield from (recipe for recipe in chain.from_iterable(turns) if recipe)
    yield from recipes.fillers(outline)


def _fixed(knobs: Knobs) -> dict[str, Restriction]:
    return {name: Restriction(choices=(value,)) for name, value in knobs.items()}


def _identity(spec: Spec, knobs: Knobs, is_small: bool, is_shape: bool) -> object | None:
    """Equal for recipes that give the same input; None for one that the spec does not admit."""
    if not is_small and not is_shape:
        return tuple(sorted(knobs.items()))
    draft = knobs if is_small else knobs | {"input/size": _TRIAL_SIZE}
    try:
        data = generate(spec, _fixed(draft), _middle, 0)
    except UserError:
        return None
    return (
        data if is_small else (data, *(item for item in knobs.items() if item[0].endswith("/at")))
    )


def _middle(parameter: Parameter) -> Value:
    if parameter.choices:
        return parameter.choices[0]
    middle = parameter.low + parameter.high
    return middle // 2 if parameter.kind == "int" else middle / 2
