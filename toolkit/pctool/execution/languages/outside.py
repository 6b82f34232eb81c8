"""Files that a program reads where they lie, since they are not copied into its build."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pctool.base.text import read_bytes

Kind = Literal["header", "module", "command", "argument", "data"]


@dataclass(frozen=True)
class OutsideFile:
    path: Path
    name: str  # as an include or an import finds it, such as pkg/util.py
    kind: Kind
    digest: str
    stamp: tuple[int, int] = field(compare=False)  # its size and time of change when it was hashed

    def read(self) -> bytes:
        return read_bytes(self.path)
