"""Cutting an input into its independent cases, and putting any of them together again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pctool.spec.syntax.expressions import Name
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.compiler import Mode
from pctool.spec.validate.runtime.reader import InvalidInput, Reader
from pctool.spec.validate.runtime.tokens import Token
from pctool.spec.validate.validator import run_reader


@dataclass(frozen=True)
class CaseFile:
    cases: tuple[bytes, ...]
    head: tuple[bytes, ...]  # all before the cases; in two parts if their count stands between
    tail: bytes  # the `until` line

    def join(self, cases: Sequence[bytes]) -> bytes:
        """An input with these cases. The spec may still refuse it, as for its number of cases."""
        return b"".join([str(len(cases)).encode().join(self.head), *cases, self.tail])


def split_cases(spec: Spec, data: bytes) -> CaseFile | None:
    """None for an invalid input, a spec without cases, or a count that is not a plain field."""
    if spec.cases is None:
        return None
    count = spec.cases.loop.count
    counter = count.name if isinstance(count, Name) and spec.declarations(count.name) else None
    if count is not None and counter is None:
        return None
    try:
        reader = _CaseReader(data, counter)
        run_reader(spec, reader, Mode(boundaries=True))
    except InvalidInput:
        return None
    text, edges = reader.text, reader.boundaries
    head = [text[: edges[0]]]
    if count is not None:
        if reader.count_at is None:  # its branch was not taken
            return None
        head = [text[: reader.count_at[0]], text[reader.count_at[1] : edges[0]]]
    cases = tuple(text[start:end].encode() for start, end in pairwise(edges))
    return CaseFile(cases, tuple(part.encode() for part in head), text[edges[-1] :].encode())


class _CaseReader(Reader):
    def __init__(self, data: bytes, count_name: str | None) -> None:
        super().__init__(data)
        self.count_name = count_name
        self.count_at: tuple[int, int] | None = None
        self.boundaries: list[int] = []  # where each case begins, and the last ends

    def field(self, token: Token, low: Any = None, high: Any = None, label: str = "") -> Any:
        value = super().field(token, low, high, label)
        if token.name == self.count_name:
            self.count_at = (self.pos - len(str(value)), self.pos)
        return value
