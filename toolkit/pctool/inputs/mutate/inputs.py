"""Mutating one input."""

from collections.abc import Sequence
from contextlib import suppress

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.layout import layout_of
from pctool.inputs.mutate.mutators import Context, NotApplicable, mutators_for
from pctool.inputs.mutate.repair import render
from pctool.inputs.mutate.tokens import mutate_tokens
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document, copy_document
from pctool.spec.validate.validator import InvalidInput, read_document

_ATTEMPTS = 20
_BYTES_TO_TRY = 3_000_000  # over all attempts, so that a large input fails quickly


def mutate_input(
    spec: Spec | None,
    data: bytes,
    seed: int,
    *,
    constants: Sequence[int] = (),
    others: Sequence[bytes] = (),
) -> bytes | None:
    """Another input like this one, the same for the same arguments; None if none was found.

    It is valid under the spec. With no spec it may be invalid, and a validator must decide.
    `constants` are numbers worth trying, and `others` are inputs to splice from.
    """
    constants = sorted({abs(constant) for constant in constants} - {0})
    original = None if spec is None else read_valid(spec, data)
    for attempt in range(max(2, min(_ATTEMPTS, _BYTES_TO_TRY // (len(data) + 1)))):
        dice = Dice(f"{seed}/{attempt}", constants)
        if spec is None:
            mutated: bytes | None = mutate_tokens(data, dice, others)
        elif original is None:
            return None
        else:
            mutated = _mutate_document(spec, copy_document(original), dice, others)
        if mutated is not None and mutated != data:
            return mutated
    return None


def read_valid(spec: Spec, data: bytes) -> Document | None:
    try:
        return read_document(spec, data)
    except InvalidInput:
        return None


def _mutate_document(
    spec: Spec, document: Document, dice: Dice, others: Sequence[bytes]
) -> bytes | None:
    def other() -> Document | None:
        return read_valid(spec, dice.pick(others)) if others else None

    layout = layout_of(spec)
    with suppress(NotApplicable):
        dice.pick(mutators_for(layout))(Context(layout, document, dice, other))
    return render(spec, document)
