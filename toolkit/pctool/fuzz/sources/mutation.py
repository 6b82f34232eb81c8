"""Children of corpus entries, by the spec's own mutations and by havoc."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from pctool.execution.engine.calls import read_blob, store_blob
from pctool.execution.jobs import Blob
from pctool.fuzz.budget import within
from pctool.fuzz.sources.dictionary import Dictionary
from pctool.fuzz.sources.havoc import Tokens, closing, havoc
from pctool.inputs.mutate.inputs import mutate_input
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate

_STRUCTURED_SHARE = 0.3
_HAVOC_TRIES = 4
_FREE_SHARE = 0.4
_MOST_MISSES, _BYTES_TO_TRY = 6, 2_000_000


@dataclass(frozen=True)
class Brood:
    parent: Blob
    count: int
    seed: int
    donor: Blob  # to splice from
    operands: bytes  # of a program's comparisons on the parent
    spec: Spec | None


def hatch(
    broods: Sequence[Brood], is_draft: bool, dictionary: Dictionary, most_bytes: int, seconds: float
) -> list[Blob]:
    """For a worker. An inferred spec may be too narrow, so some broods are not held to it."""
    children: dict[bytes, None] = {}
    for brood in within(seconds, broods):
        rng, data, donor = Random(brood.seed), read_blob(brood.parent), read_blob(brood.donor)
        is_free = is_draft and rng.random() < _FREE_SHARE
        tokens, judge = Tokens(data, brood.operands), None if is_free else brood.spec
        for _ in range(brood.count):
            child = None
            if rng.random() > _STRUCTURED_SHARE:
                tries = (havoc(tokens, rng, dictionary) for _ in range(_HAVOC_TRIES))
                news = (new for new in tries if new != data and new not in children)
                child = next((new for new in news if not (judge and validate(judge, new))), None)
            guide = None if is_free and rng.random() < 0.4 else brood.spec
            child = child or mutate_input(
                guide, data, rng.getrandbits(31), constants=dictionary.numbers, others=[donor]
            )
            if child and len(child) <= max(most_bytes, len(data)):
                children[child] = None
    return [store_blob(child) for child in children]


def accepted(spec: Spec | None, inputs: Sequence[bytes]) -> list[Blob | None]:
    """For a worker."""
    return [None if spec and validate(spec, data) else store_blob(data) for data in inputs]


def solve(spec: Spec | None, parent: Blob, operands: bytes, seed: int) -> list[Blob]:
    """For a worker: for a few comparisons that never came out equal, an input on which one may."""
    rng, tokens = Random(seed), Tokens(read_blob(parent), operands)
    misses = rng.sample(tokens.misses, len(tokens.misses)) * bool(tokens.places)
    ways = [way for miss in misses[:_MOST_MISSES] for way in (miss, miss[::-1])]
    children: dict[tuple[int, ...], Blob] = {}
    for miss in (ways * _HAVOC_TRIES)[: 2 + _BYTES_TO_TRY // (parent.size + 1)]:
        if miss not in children:
            child = tokens.written(closing(tokens, rng, *miss))
            if not (spec and validate(spec, child)):
                children[miss] = store_blob(child)
    return list(children.values())
