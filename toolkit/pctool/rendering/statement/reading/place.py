"""A statement's text as it was typed, for messages that name a line."""

from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location


@dataclass(frozen=True)
class Typed:
    path: Path
    text: str = ""

    def at(self, position: int) -> Location:
        return Location(self.path, self.text.count("\n", 0, position) + 1)

    def locate(self, piece: str) -> Location:
        """Where the piece first stands, or just the file."""
        position = self.text.find(piece)
        return self.at(position) if piece and position >= 0 else Location(self.path)
