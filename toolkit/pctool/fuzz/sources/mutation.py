"""Children of corpus entries, by the spec's own mutations and by havoc."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from pctool.execution.engine.calls import read_blob, store_blob
from pctool.execution.jobs import Blob
from pctool.fuzz.sources.dictionary import Dictionary
from pctool.fuzz.sources.havoc import Tokens, havoc
from pctool.inputs.mutate.inputs import mutate_input
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate

_STRUCTURED_SHARE = 0.3
_HAVOC_TRIES = 4


@dataclass(frozen=True)
class Brood:
    parent: Blob
    count: int
    seed: int
    donor: Blob  # to splice from
    operands: bytes  # of a program's comparisons on the parent
    spec: Spec | None


def hatch(
    broods: Sequence[Brood], is_draft: bool, dictionary: Dictionary, most_bytes: int
) -> list[Blob]:
    """For a worker. A drafted spec may be too narrow, so it guides but refuses nothing."""
    children: dict[bytes, None] = {}
    for brood in broods:
        rng, data, donor = Random(brood.seed), read_blob(brood.parent), read_blob(brood.donor)
        tokens, judge = Tokens(data, brood.operands), None if is_draft else brood.spec
        for _ in range(brood.count):
            child = None
            if rng.random() > _STRUCTURED_SHARE:
                tries = (havoc(tokens, rng, dictionary) for _ in range(_HAVOC_TRIES))
                news = (new for new in tries if new != data and new not in children)
                child = next((new for new in news if not (judge and validate(judge, new))), None)
            guide = None if is_draft and rng.random() < 0.4 else brood.spec
            child = child or mutate_input(
                guide, data, rng.getrandbits(31), constants=dictionary.numbers, others=[donor]
            )
            if child and len(child) <= max(most_bytes, len(data)):
                children[child] = None
    return [store_blob(child) for child in children]
