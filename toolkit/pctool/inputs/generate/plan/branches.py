"""The ways through a format that one field forks, such as `kind: int(1, 2)` with an `if` on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pctool.base.parameters import Value
from pctool.inputs.rows.steps import Block, Choice, Number, Repeat, Step, Symbol, walk_steps
from pctool.inputs.rows.values import branch_taken
from pctool.spec.syntax.expressions import number, subexpressions


@dataclass(frozen=True)
class Branch:
    label: str
    value: Value
    block: Block  # without the fields that this value leaves unread


def branches(block: Block) -> list[Branch]:
    """Of the first fork that holds for a whole file or case. Queries are better left mixed."""
    steps = [step for step, loops in walk_steps(block) if all(loop.is_cases for loop in loops)]
    for choice in (step for step in steps if isinstance(step, Choice)):
        for step in (step for step in steps if step.name == choice.selector):
            ways = {branch_taken(choice, {step.name: v}): v for v in _values(step, choice)}
            if len(ways) > 1:
                return [Branch(step.label, v, _pruned(block, step.name, v)) for v in ways.values()]
    return []


def _values(step: Step, choice: Choice) -> list[Value]:
    if isinstance(step, Symbol):
        return list(step.values)
    if not isinstance(step, Number) or step.is_size or step.digits:
        return []
    span = step.unknown.span
    near = {span.low, span.high, *(mark + by for mark in _marks(choice) for by in (-1, 0, 1))}
    return [value for value in step.choices or sorted(near) if span.low <= value <= span.high]


def _marks(choice: Choice) -> Iterator[int]:
    parts = (part for test in choice.conditions if test for part in subexpressions(test))
    return (value for part in parts if isinstance(value := number(part), int))


def _pruned(block: Block, name: str, value: Value) -> Block:
    steps: list[Step] = []
    for step in block.steps:
        if isinstance(step, Repeat):
            step = replace(step, body=_pruned(step.body, name, value))
        elif isinstance(step, Choice):
            taken = branch_taken(step, {name: value}) if step.selector == name else "any"
            blocks = (
                _pruned(inner, name, value) if taken in (index, "any") else Block(())
                for index, inner in enumerate(step.blocks)
            )
            step = replace(step, blocks=tuple(blocks))
        steps.append(step)
    return replace(block, steps=tuple(steps))
