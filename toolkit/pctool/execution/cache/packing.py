"""Pickling values so that their large Blobs can travel beside them."""

import copyreg
import dataclasses
import enum
import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any

from pctool.execution.jobs import Blob

_PLAIN_TYPES = {
    *(("builtins", name) for name in ("set", "frozenset", "range", "bytearray", "complex")),
    ("collections", "Counter"),
    ("decimal", "Decimal"),
    ("fractions", "Fraction"),
    ("pathlib", "PosixPath"),
    ("pathlib._local", "PosixPath"),
}


def pack(
    value: object, reducers: Mapping[type, Callable[[Any], Any]] | None = None
) -> tuple[bytes, list[Blob]]:
    """The pickle, and the blobs in it that are not inline."""
    large: dict[str, Blob] = {}

    def reduce(blob: Blob) -> tuple[Any, ...]:
        if blob.inline is None:
            large[blob.digest] = blob
        return Blob, (blob.digest, blob.size, blob.inline, blob.variant)

    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {**copyreg.dispatch_table, **(reducers or {}), Blob: reduce}
    pickler.dump(value)
    return stream.getvalue(), list(large.values())


def unpack(data: bytes, fetch: Callable[[Blob], Blob], *, data_only: bool = False) -> Any:
    """`fetch` brings in each large blob. With `data_only`, the pickle can call no function."""
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.fetch, unpickler.data_only = fetch, data_only
    return unpickler.load()


class _Unpickler(pickle.Unpickler):
    fetch: Callable[[Blob], Blob]
    data_only: bool

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (Blob.__module__, "Blob"):
            fetch = self.fetch  # A cycle through self would keep blobs from being swept.
            return lambda digest, size, inline, variant: (
                fetch(Blob(digest, size)) if inline is None else Blob(digest, size, inline)
            ).as_variant(variant)
        if not self.data_only or (module, name) in _PLAIN_TYPES:
            return super().find_class(module, name)
        found = super().find_class(module, name) if module.startswith("pctool.") else None
        if isinstance(found, type) and _is_data(found):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _is_data(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or issubclass(kind, enum.Enum | tuple)
