"""The ways through a format that one field forks, such as `kind: int(1, 2)` with an `if` on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pctool.base.parameters import Value
from pctool.inputs.generate.steps import Block, Choice, Number, Repeat, Step, Symbol, walk_steps
from pctool.inputs.generate.table import Evaluator
from pctool.spec.syntax.expressions import subexpressions


@dataclass(frozen=True)
class Branch:
    label: str
    value: Value
    block: Block  # without the fields that this value leaves unread


def branches(block: Block) -> list[Branch]:
    """Of the first fork that holds for a whole file or case. Queries are better left mixed."""
    steps = [step for step, loops in walk_steps(block) if all(loop.is_cases for loop in loops)]
    for choice in (step for step in steps if isinstance(step, Choice)):
        for step in (step for step in steps if _depends_only_on(choice, step.name)):
            ways = {_taken(choice, step.name, value): value for value in _values(step, choice)}
            if len(ways) > 1:
                return [Branch(step.label, v, _pruned(block, step.name, v)) for v in ways.values()]
    return []


def _depends_only_on(choice: Choice, name: str) -> bool:
    return {each for test in choice.conditions if test for each in test.names} == {name}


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
    return (part.value for part in parts if part.is_literal and isinstance(part.value, int))


def _taken(choice: Choice, name: str, value: Value) -> int | None:
    evaluate = Evaluator()
    holding = (test is None or evaluate(test, {name: value}) for test in choice.conditions)
    return next((index for index, holds in enumerate(holding) if holds), None)


def _pruned(block: Block, name: str, value: Value) -> Block:
    steps: list[Step] = []
    for step in block.steps:
        if isinstance(step, Repeat):
            step = replace(step, body=_pruned(step.body, name, value))
        elif isinstance(step, Choice):
            taken = _taken(step, name, value) if _depends_only_on(step, name) else "any"
            blocks = (
                _pruned(inner, name, value) if taken in (index, "any") else Block(())
                for index, inner in enumerate(step.blocks)
            )
            step = replace(step, blocks=tuple(blocks))
        steps.append(step)
    return replace(block, steps=tuple(steps))
