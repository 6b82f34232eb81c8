"""Errors that stop a command. Only the command line prints them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Location:
    path: Path
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        parts = (shown_path(self.path), self.line, self.column)
        return ":".join(str(part) for part in parts if part is not None)


class PctoolError(Exception):
    exit_status: int
    default_code: str

    def __init__(
        self, location: Location | None, message: str, remedy: str, code: str | None = None
    ) -> None:
        super().__init__(f"{location}: {message}" if location else message)
        self.location = location
        self.message = message
        self.remedy = remedy
        self.code = code or self.default_code

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors raised in a worker travel back pickled.
        return type(self), (self.location, self.message, self.remedy, self.code)


class UserError(PctoolError):
    """The request or a file could not be understood."""

    exit_status = 2
    default_code = "bad-input"


class MachineError(PctoolError):
    """The machine or a checker failed."""

    exit_status = 3
    default_code = "machine-failure"


def as_pctool_error(error: Exception) -> PctoolError:
    """Any other exception is a fault in pctool, whose traceback PCTOOL_DEBUG shows."""
    if isinstance(error, PctoolError):
        return error
    if os.environ.get("PCTOOL_DEBUG"):
        raise error
    return MachineError(
        None,
        f"pctool itself failed: {type(error).__name__}: {error}",
        "run it again with PCTOOL_DEBUG=1, and report what that prints",
        code="internal-error",
    )


def shown_path(path: Path) -> str:
    """The path from the working directory, where it lies below it."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A remedy for a misspelt name: the nearest known one, else all of them."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    nearest = get_close_matches(wrong, names, n=1)
    if nearest:
        return f"did you mean '{nearest[0]}'?"
    return f"use one of: {', '.join(names)}" if names else "there is none to choose from"
