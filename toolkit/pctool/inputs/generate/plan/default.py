"""The tests of a problem that has no `generate`: a fixed set of sizes, and each field's shapes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice, zip_longest
from re import sub

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Restriction, Value
from pctool.inputs.constraints.model import Model, model_of
from pctool.inputs.constraints.sizes import MOST_BYTES, Costs
from pctool.inputs.generate.draw.effort import Effort
from pctool.inputs.generate.ends import tops_beyond_budget
from pctool.inputs.generate.generator import generate
from pctool.inputs.generate.parameters import parameter_names
from pctool.inputs.generate.plan import presets
from pctool.inputs.generate.plan.branches import Branch, branches
from pctool.inputs.generate.plan.presets import Knobs, Outline, Preset
from pctool.inputs.generate.plan.work import microseconds
from pctool.inputs.rows.steps import Block
from pctool.spec.syntax.tree import Spec

MOST_TESTS = 60
_MOST_TRIED = 2 * MOST_TESTS
_TRIAL_SIZE = 400  # values in the draft that shows whether two presets give the same input
_TRIAL_SEEDS = 3
# Drafts that take more effort than this meet an assert only by chance. Large tests would then
# shrink to the same few small inputs, each after a long search.
_MOST_EFFORT = 1_000_000
_OF_SCALE = ("/at", "/size", "/peak", "/defects")
_SIZES_OF_A_BRANCH = ("smallest", "largest", "largest-high-values", "tiny-2", "medium")
_FULL_SIZE_SECONDS = 18  # for the tests at full size
_LATER_SECONDS = 4  # for the large tests after those


@dataclass(frozen=True)
class DefaultTest:
    name: str
    about: str
    restrictions: Mapping[str, Restriction]


@lru_cache(maxsize=32)
def default_plan(spec: Spec) -> tuple[DefaultTest, ...]:
    """At most 60 tests, the same every time. Their knobs are wishes, so any seed gives each."""
    model = model_of(spec, {})
    outline = presets.outline(model.block)
    sizes = [
        step for step in outline.sizes if step.label != outline.count or not outline.has_large_cases
    ]
    tops = tops_beyond_budget(spec, sizes) if outline.largest_bytes > MOST_BYTES else {}
    known = set(parameter_names(spec))
    is_small = Costs(True).largest(model.block) <= 10 * _TRIAL_SIZE
    chosen: dict[str, Preset] = {}
    seen: set[object] = set()
    effort = 0
    for preset in _presets(model.block, outline):
        name = sub("[^a-z0-9]+", "-", preset.name.lower()).strip("-")
        knobs = {name: value for name, value in preset.knobs.items() if name in known}
        if len(chosen) == MOST_TESTS - bool(tops):
            break
        is_hard = effort > _MOST_EFFORT
        if name in chosen or (is_hard and preset.is_large and name != "largest"):
            continue
        # A test that can't be made stays in the plan, so that `gen` says why.
        drafts, spent = _drafts(spec, knobs, is_small, 1 if is_hard else _TRIAL_SEEDS)
        effort += spent
        if not drafts or _is_new(drafts, seen, name.startswith(("smallest", "largest"))):
            seen.update(drafts)
            chosen[name] = replace(preset, name=name, knobs=knobs)
    seconds = _FULL_SIZE_SECONDS // (3 if tops else 1)
    sized = list(_within_budget(list(chosen.values()), model, outline.has_large_cases, seconds))
    if tops:
        knobs = {k: v for k, v in presets.at_largest(outline).items() if k in known}
        knobs |= {name: 0.0 for name in sorted(known) if name.endswith("/reuse")}  # It is slow.
        sized.append(Preset("full-size", "the one test at the sizes' bounds", {**knobs, **tops}))
    return tuple(DefaultTest(each.name, each.about, _fixed(each.knobs)) for each in sized)


def _within_budget(
    chosen: list[Preset], model: Model, one_case: bool, full_seconds: int
) -> Iterator[Preset]:
    """The first large tests keep their full size, and the rest share what time is left."""
    share = min(1.0, model.allowance / max(1, Costs(False).largest(model.block, one_case)))
    values = int(Costs(True).largest(model.block, one_case) * share)
    seconds = max(0.001, microseconds(model.file, one_case) * share / 10**6)
    large = [each for each in chosen if each.is_large and "input/size" not in each.knobs]
    later = large[max(1, int(full_seconds / seconds)) :]
    size = max(_TRIAL_SIZE, int(values * _LATER_SECONDS / seconds / max(1, len(later))))
    for each in chosen:
        is_cut = each in later and size < values and "input/peak" not in each.knobs
        yield replace(each, knobs=each.knobs | {"input/size": size}) if is_cut else each


def _presets(block: Block, outline: Outline) -> Iterator[Preset]:
    """The sizes, then each structure's shapes by turns, so that all get their best ones."""
    shaped = _by_turns([*map(_of_branch, branches(block))] or presets.by_shape(outline))
    yield from islice(chain(presets.by_size(outline), shaped), _MOST_TRIED)
    yield from presets.fillers(outline)


def _of_branch(branch: Branch) -> Iterator[Preset]:
    """Left to chance, a test might not take the branch that has its shape."""
    outline, value = presets.outline(branch.block), str(branch.value)
    sizes = (preset for preset in presets.by_size(outline) if preset.name in _SIZES_OF_A_BRANCH)
    spelt = value if value.isalnum() else "-".join(map(str, value.encode()))
    for preset in chain(sizes, _by_turns(presets.by_shape(outline))):
        if not preset.name.startswith(f"{branch.label}-"):
            yield replace(
                preset,
                name=f"{branch.label}-{spelt}-{preset.name}",
                about=f"{preset.about}, where {branch.label} is {value}",
                knobs=preset.knobs | {branch.label: branch.value},
            )


def _by_turns(sequences: Iterable[Iterator[Preset]]) -> Iterator[Preset]:
    return filter(None, chain.from_iterable(zip_longest(*sequences)))


def _fixed(knobs: Knobs) -> dict[str, Restriction]:
    return {name: Restriction(choices=(value,)) for name, value in knobs.items()}


def _drafts(spec: Spec, knobs: Knobs, is_small: bool, seeds: int) -> tuple[list[object], int]:
    """What a preset gives on a few seeds, or a small copy of that, and the effort it took."""
    if "cases/exhaustive" in knobs:
        return ["exhaustive"], 0
    size = int(knobs.get("input/size", 0))
    is_whole = is_small or 0 < size <= _TRIAL_SIZE
    # A small copy can't show what these knobs do.
    unseen = () if is_whole else sorted(k for k in knobs.items() if k[0].endswith(_OF_SCALE))
    if not is_whole:
        knobs = {k: v for k, v in knobs.items() if k != "input/peak"} | {"input/size": _TRIAL_SIZE}
    efforts = [Effort() for _ in range(seeds if is_whole else 1)]
    try:
        inputs = [generate(spec, _fixed(knobs), _middle, *each) for each in enumerate(efforts)]
    except UserError as error:
        if error.code == "too-large":
            raise
        inputs = []
    return [(data, *unseen) for data in inputs], sum(effort.spent for effort in efforts)


def _is_new(drafts: list[object], seen: set[object], essential: bool) -> bool:
    """Whether a test is unlikely to repeat an earlier one, whatever its seed."""
    if essential or len(set(drafts)) == 1:
        return not seen.issuperset(drafts)
    return len(set(drafts)) == len(drafts) and seen.isdisjoint(drafts)


def _middle(parameter: Parameter) -> Value:
    if parameter.choices:
        return parameter.choices[0]
    middle = parameter.low + parameter.high
    return middle // 2 if parameter.kind == "int" else middle / 2
