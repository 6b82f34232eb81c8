"""Settings of the knobs that fail typical wrong and slow solutions, best first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

from pctool.base.parameters import Value
from pctool.inputs.constraints.sizes import Costs
from pctool.inputs.generate.draw import shapes
from pctool.inputs.generate.plan.patterns import COLUMNS, CONTAINERS, STRINGS, STRUCTURES, Pattern
from pctool.inputs.rows.steps import (
    Block,
    Choice,
    Leaf,
    Number,
    Repeat,
    String,
    Structure,
    Symbol,
    containers_of,
    walk_steps,
)
from pctool.spec.syntax.expressions import Name

Knobs = dict[str, Value]

_ROOM_TO_EXHAUST = 8


@dataclass(frozen=True)
class Preset:
    name: str
    about: str
    knobs: Knobs
    is_large: bool = True


@dataclass(frozen=True)
class Outline:
    """A spec's steps, sorted by what a test can do with them."""

    sizes: list[Number]
    singles: list[Number]  # other numbers outside all loops
    columns: list[Number]
    symbols: list[tuple[str, tuple[Value, ...]]]
    strings: list[String]
    structures: list[Structure]
    lengths: dict[str, list[str]]  # by structure, the sizes that count its rounds
    containers: list[str]
    picked: set[str]  # the containers of which a field is a member
    cases: Repeat | None
    count: str | None  # the size that is the number of cases
    largest_bytes: int

    @property
    def has_large_cases(self) -> bool:
        """Whether a case has a size of its own, so that one case can be the whole test."""
        return self.cases is not None and Costs(True).varies(self.cases)


def outline(block: Block) -> Outline:
    steps = list(walk_steps(block))
    numbers = [(step, loops) for step, loops in steps if isinstance(step, Number)]
    loops = [step for step, _ in steps if isinstance(step, Repeat)]
    blocks = [loop.body for loop in loops]
    blocks += [inner for step, _ in steps if isinstance(step, Choice) for inner in step.blocks]
    structures = [structure for inner in blocks for structure in inner.structures]
    built = {
        n
        for structure in structures
        if "columns" not in shapes.structure_shapes(structure)
        for n in structure.names
    }
    fixed = {s.length.name for s, _ in steps if isinstance(s, String) and s.fixed_length}
    values = [step for step, inside in numbers if inside and not step.is_size]
    cases = next((loop for loop in loops if loop.is_cases), None)
    counts = [step.label for step, _ in numbers if cases and step.name in cases.count.names]
    symbols = [(s.label, s.values) for s, inside in steps if isinstance(s, Symbol) and inside]
    summed = any(
        budget.total.highs and not budget.soft for budget in (cases.budgets if cases else ())
    )
    return Outline(
        sizes=[step for step, _ in numbers if step.is_size and step.name not in fixed],
        singles=[step for step, inside in numbers if not inside and not step.is_size],
        columns=[
            step for step in values if not (step.choices or step.member) and step.name not in built
        ],
        symbols=symbols + [(step.label, step.choices) for step in values if step.choices],
        strings=[step for step, _ in steps if isinstance(step, String)],
        structures=structures,
        lengths={
            structure.label: [step.label for step, _ in numbers if step.name in loop.count.names]
            for loop in loops
            for structure in loop.body.structures
        },
        containers=list(dict.fromkeys(name for loop in loops for name in containers_of(loop))),
        picked={
            n for s, _ in steps if isinstance(s, Leaf) and s.member for n in s.member.pool.names
        },
        cases=cases,
        count=counts[0] if counts else None,
        largest_bytes=Costs(False).largest(block, one_case=summed),
    )


def _on(label: str, knobs: Knobs) -> Knobs:
    return {f"{label}/{knob}": value for knob, value in knobs.items()}


def _sized(outline: Outline, at: float, spread: float = 0.0) -> Knobs:
    knobs: Knobs = {"input/plain": 1}
    for step in outline.sizes:
        knobs |= _on(step.label, {"at": at, "spread": spread})
    return knobs


def _count(outline: Outline, at: float) -> Knobs:
    return {f"{outline.count}/at": at} if outline.count else {}


def at_largest(outline: Outline) -> Knobs:
    """Every size as large as the others let it be, in one case if a case can be large."""
    knobs = _sized(outline, 1) | {"input/balance": 1}
    return knobs | _count(outline, 0) if outline.has_large_cases else knobs


def _values(outline: Outline, end: float) -> Knobs:
    """Every value at its lower bound (0) or its upper one (1)."""
    knobs: Knobs = {f"{step.label}/at": end for step in outline.singles}
    for step in outline.columns:
        knobs |= _on(step.label, {"shape": "array", "variety": 0.0, "skew": end, "width": 0.0})
        knobs |= _on(step.label, {"level": end, "layout": "random"})
    for string in outline.strings:
        if "string" in shapes.string_shapes(string):
            knobs |= _on(string.label, {"shape": "string", "variety": 0.0, "level": end})
    for label, values in outline.symbols:
        if len(values) > shapes.MOST_KINDS:
            knobs |= _on(label, {"share": 1.0, "favourite": str(values[-int(end)])})
    return knobs


def by_size(outline: Outline) -> Iterator[Preset]:
    large, least, most = at_largest(outline), _values(outline, 0), _values(outline, 1)
    small = _sized(outline, 0)
    yield Preset("smallest", "every size and value at its lower bound", small | least, False)
    yield Preset(
        "smallest-high-values", "the smallest sizes, the largest values", small | most, False
    )
    yield Preset("largest", "the largest sizes, with random values", large)
    yield Preset("largest-high-values", "the largest sizes and values", large | most)
    yield Preset("largest-low-values", "the largest sizes, the smallest values", large | least)
    inner = [step for step in outline.sizes if step.label != outline.count]
    for step in inner if len(inner) > 1 else ():
        knobs = _sized(outline, 0) | _on(step.label, {"at": 1.0}) | {"input/peak": step.label}
        about = f"{step.label} at its upper bound, the other sizes as small as that allows"
        yield Preset(f"largest-{step.label}-only", about, knobs)
    for step in inner if any(map(_shares_a_bound, inner)) else ():
        knobs = large | {"input/balance": 0, "input/peak": step.label}
        about = f"{step.label} at its upper bound, the other sizes as large as that allows"
        yield Preset(f"largest-{step.label}-first", about, knobs)
    if outline.cases:
        yield from _cases(outline)
    for number, (size, span) in enumerate(((8, 2), (14, 3), (30, 5), (100, 10)), start=1):
        knobs = _sized(outline, 1) | {
            "input/size": size + 2 * len(outline.sizes),
            "input/span": span,
        }
        knobs |= {"input/balance": 1} | (_count(outline, 0) if outline.has_large_cases else {})
        yield Preset(f"tiny-{number}", "a few small values, with ties", knobs, False)
    medium = (
        _sized(outline, 1, 0.5) | _count(outline, 0.2) | {"input/size": 3000, "input/balance": 1}
    )
    yield Preset("medium", "a few thousand random values", medium, False)
    if outline.sizes:
        yield Preset(
            "medium-ties", "a few thousand small values", medium | {"input/span": 3}, False
        )
    for number, size in enumerate((60, 2000, 20_000), start=1):
        free = medium | {"input/plain": 0, "input/size": size}
        yield Preset(f"any-shape-{number}", "shapes drawn at random", free, False)


def _shares_a_bound(step: Number) -> bool:
    """As under `h * w <= 10**6`, where the sizes cannot all be at their tops."""
    facts = (*step.highs, *step.curves)
    return any(fact.strength == "balancing" and fact.origin.line for fact in facts)


def _cases(outline: Outline) -> Iterator[Preset]:
    assert outline.cases is not None
    fields = len(list(walk_steps(outline.cases.body)))
    many = _sized(outline, 1, 1) | {"cases/variety": 0.7, "input/balance": 1}
    tiny = many | {"cases/size": 3 * fields + 2, "input/span": 3}
    if isinstance(outline.cases.count, Name) and outline.cases.count.span.high >= _ROOM_TO_EXHAUST:
        every = tiny | {"cases/exhaustive": 1}
        yield Preset("exhaustive", "every small case, smallest first", every, False)
    yield Preset("many-tiny-cases", "the most cases, each tiny", tiny, False)
    small = many | {"cases/size": 12 * fields, "input/size": 100_000, "cases/largest": 0.0}
    if not outline.has_large_cases:
        yield Preset(
            "many-small-values", "many cases of small values", small | {"input/span": 100}, False
        )
        return
    small |= _count(outline, 0.7)
    yield Preset(
        "many-small-cases", "small cases of every shape", small | {"input/span": 10}, False
    )
    yield Preset(
        "many-small-cases-wide", "small cases over the whole range of values", small, False
    )
    full = _sized(outline, 1) | {"input/balance": 1, "cases/variety": 0.5}
    first: Knobs = {"cases/largest": 1.0, "cases/listing": "reversed", "cases/scatter": 0.0}
    yield Preset("big-case-then-small", "one huge case, then the most cases", full | first)
    falling: Knobs = _count(outline, 0.3) | {"cases/largest": 0.7, "cases/listing": "reversed"}
    spread = _sized(outline, 1, 1) if not outline.cases.budgets else {}
    yield Preset("uneven-cases", "cases of very different sizes", full | spread | falling)
    even = _count(outline, 0.15) | {"cases/largest": 0.0}
    yield Preset("few-large-cases", "a few cases that share the bounds equally", full | even)


def by_shape(outline: Outline) -> list[Iterator[Preset]]:
    """One sequence of presets for each structure."""
    found = [_structure(outline, structure) for structure in outline.structures]
    found += [_container(outline, name) for name in outline.containers]
    found += [_string(outline, string) for string in outline.strings]
    in_structures = {name for structure in outline.structures for name in structure.names}
    free = [step for step in outline.columns if step.name not in in_structures]
    found.append(_columns(outline, free or outline.columns))
    found += [_parents(outline, step) for step in free if step.is_parent]
    found += [_symbol(outline, label, values) for label, values in outline.symbols]
    found += [_single(outline, step) for step in outline.singles]
    return found


def _shaped(outline: Outline, label: str, pattern: Pattern, knobs: Knobs) -> Preset:
    name = f"{label}-{pattern.name}" if label else pattern.name
    high = _values(outline, 1) if pattern.heavy else {}
    shaped = {knob.rpartition("/")[0] for knob in knobs}
    kept = {knob: value for knob, value in high.items() if knob.rpartition("/")[0] not in shaped}
    return Preset(name, pattern.about, at_largest(outline) | kept | knobs)


def _structure(outline: Outline, structure: Structure) -> Iterator[Preset]:
    offered = shapes.structure_shapes(structure)
    label = structure.label if len(outline.structures) > 1 else ""
    for pattern in STRUCTURES:
        if pattern.knobs["shape"] in offered:
            knobs = _on(structure.label, pattern.knobs)
            yield _shaped(outline, label, pattern, knobs)
            if structure.kind == "graph" and "spanning" in structure.rules and pattern.heavy:
                fewest: Knobs = {f"{size}/at": 0.0 for size in outline.lengths[structure.label]}
                path = replace(pattern, name="path", about="a heavy path through every vertex")
                yield _shaped(outline, label, path, knobs | fewest)


def _container(outline: Outline, name: str) -> Iterator[Preset]:
    for pattern in CONTAINERS:
        if "pick" not in pattern.knobs or name in outline.picked:
            yield _shaped(outline, name, pattern, _on(name, pattern.knobs))
    for span in (3, 30):
        knobs = (
            at_largest(outline) | _on(name, {"course": "waves", "peak": 0.1}) | {"input/span": span}
        )
        about = f"{name} is filled and emptied again and again, with {span} values"
        yield Preset(f"{name}-{span}-values", about, knobs | {"input/size": 100 * span}, False)


def _parents(outline: Outline, step: Number) -> Iterator[Preset]:
    for pattern in STRUCTURES:
        if pattern.knobs["shape"] in ("tree", "balanced"):
            yield _shaped(outline, step.label, pattern, _on(step.label, pattern.knobs))


def _string(outline: Outline, string: String) -> Iterator[Preset]:
    """A pattern goes on every string that takes it: solutions are slowest when they are alike."""
    for pattern in STRINGS:
        takers = [s for s in outline.strings if pattern.knobs["shape"] in shapes.string_shapes(s)]
        if takers and takers[0] is string:
            knobs = {k: v for s in takers for k, v in _on(s.label, _for_length(pattern, s)).items()}
            yield _shaped(outline, "", pattern, knobs)


def _for_length(pattern: Pattern, string: String) -> Knobs:
    if "defects" not in pattern.knobs:
        return pattern.knobs
    share = log(float(pattern.knobs["defects"]) + 1.8) / log(string.length.span.high // 2 + 2)
    return pattern.knobs | {"defects": round(min(1.0, (1 + share) / 2), 3)}


def _columns(outline: Outline, columns: list[Number]) -> Iterator[Preset]:
    for pattern in COLUMNS:
        takers = [step for step in columns if pattern.knobs["shape"] in shapes.number_shapes(step)]
        if takers:
            knobs = {k: v for s in takers for k, v in _on(s.label, pattern.knobs).items()}
            ranges = _ranges(outline, 0.7) if columns is not outline.columns else {}
            yield _shaped(outline, "", pattern, ranges | knobs)


def _ranges(outline: Outline, length: float) -> Knobs:
    """Longer ranges than chance gives, as a slow solution's time goes with their length."""
    knobs: Knobs = {"shape": "ranges", "kind": "random", "length": length}
    ranges = [structure for structure in outline.structures if structure.kind == "ranges"]
    return {k: v for structure in ranges for k, v in _on(structure.label, knobs).items()}


def _symbol(outline: Outline, label: str, values: tuple[Value, ...]) -> Iterator[Preset]:
    for number, value in enumerate(values if len(values) <= shapes.MOST_KINDS else (), start=1):
        name = f"only-{value}" if str(value).isalnum() else f"only-kind-{number}"
        pattern = Pattern(name, f"every {label} is {value}", {})
        only = _on(label, {"share": 1.0, "favourite": str(value)}) | _ranges(outline, 0.9)
        yield _shaped(outline, label, pattern, only)
        pattern = Pattern(
            f"mostly-{name[5:]}-high",
            f"nearly every {label} is {value}, with the largest values",
            {},
            True,
        )
        yield _shaped(outline, label, pattern, only | {f"{label}/share": 0.95})

    for order in shapes.SYMBOL_ORDERS[1:]:
        pattern = Pattern(order, f"{label} in {order} order", {})
        yield _shaped(outline, label, pattern, _on(label, {"order": order}))


def _single(outline: Outline, step: Number) -> Iterator[Preset]:
    for name, at in (("highest", 1.0), ("lowest", 0.0), ("low", 0.1), ("middling", 0.3)):
        pattern = Pattern(name, f"{step.label} at its {name}, at the largest sizes", {}, at == 0)
        yield _shaped(outline, step.label, pattern, _on(step.label, {"at": at}))
    for pattern in COLUMNS:
        if pattern.knobs["shape"] == "numbers" and "numbers" in shapes.number_shapes(step, True):
            yield _shaped(outline, step.label, pattern, _on(step.label, pattern.knobs))


def fillers(outline: Outline) -> Iterator[Preset]:
    """Small inputs cost little, so they take the places that are left."""
    for number in range(1, 13):
        span = 2 + number if outline.sizes else 4**number
        knobs = _sized(outline, 1) | {"input/size": 4 + 3 * number, "input/span": span}
        knobs |= {"input/balance": 1} | (_count(outline, 0) if outline.has_large_cases else {})
        yield Preset(f"small-{number}", "a small random input", knobs, False)
