"""The points already run, as a tree of questions and answers.

A program's next question depends only on its earlier answers. So the tree tells, before a run,
whether a proposal would repeat a point, and whether any point is left, conditional ones included.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Generic, TypeVar

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Setting, Value
from pctool.search.proposal import Proposal, Restrictions
from pctool.search.space import admitted, narrow, random_value, size

T = TypeVar("T")
Answers = tuple[Value, ...]


@dataclass
class _Node(Generic[T]):
    question: Parameter | None = None
    answers: "dict[Value, _Node[T]]" = field(default_factory=dict)
    end: T | None = None
    full: bool = False  # every way on from here has been run


class Visited(Generic[T]):
    def __init__(self, restrictions: Restrictions) -> None:
        self._restrictions = restrictions
        self._root: _Node[T] = _Node()

    @property
    def exhausted(self) -> bool:
        return self._root.full

    def add(self, settings: Iterable[Setting], end: T) -> None:
        path = [self._root]
        for setting in settings:
            path[-1].question = setting.parameter
            path.append(path[-1].answers.setdefault(setting.value, _Node()))
        if path[-1].question:
            return  # it stopped early, where other runs went on
        path[-1].end, path[-1].full = end, True
        for node in reversed(path[:-1]):
            if node.question:
                finished = sum(child.full for child in node.answers.values())
                node.full = finished >= size(self._axis(node.question))
            if not node.full:
                break

    def follow(self, proposal: Proposal) -> tuple[Answers, T | None]:
        """Its answers as far as the tree knows the questions, and the run that it would repeat."""
        node, answers = self._root, []
        while node.question:
            try:
                answers.append(proposal.choose(node.question))
            except UserError:
                break
            node = node.answers.get(answers[-1], _Node())
        return tuple(answers), node.end

    def divert(self, proposal: Proposal, rng: random.Random) -> Proposal:
        """The proposal, with as few answers changed as lead off the points already run."""
        node, kept = self._root, dict(proposal.kept)
        while node.question:
            value = proposal.choose(node.question)
            if node.answers.get(value, _Node()).full:
                value = _open_value(node, self._axis(node.question), rng)
            kept[node.question.name] = Setting(node.question, value)
            node = node.answers.get(value, _Node())
        return replace(proposal, kept=kept)

    def _axis(self, question: Parameter) -> Parameter:
        return narrow(question, self._restrictions.get(question.name))


def _open_value(node: _Node[T], axis: Parameter, rng: random.Random) -> Value:
    guesses = [random_value(axis, rng) for _ in range(8)]
    every = axis.choices or range(int(axis.low), int(axis.high) + 1)
    for guess in chain(guesses, every):
        value = admitted(axis, guess)
        if value is not None and not node.answers.get(value, _Node()).full:
            return value
    return guesses[0]
