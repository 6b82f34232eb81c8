"""The file of finished trials: a JSON line each, appended as soon as the trial ends."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from pydantic import AllowInfNan, BaseModel, ConfigDict, ValidationError

from pctool.base.errors import Location, UserError
from pctool.base.files import write_atomically
from pctool.base.parameters import Parameter, Value
from pctool.base.text import decode

_LINE_START = '{"format":'
Score = int | Annotated[float, AllowInfNan(False)]


class SavedTrial(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    setup: str  # a hash of all that the score depends on, but for the values
    trial: int
    score: Score | None = None
    failure: str | None = None
    params: dict[str, Value]
    scores: tuple[Score, ...] = ()  # input by input
    asked: tuple[Parameter, ...] = ()  # by the program, in order


class Log:
    def __init__(self, stream: BinaryIO, saved: list[SavedTrial]) -> None:
        self._stream, self.saved = stream, saved

    def append(self, trial: SavedTrial) -> None:
        self._stream.write(trial.model_dump_json().encode() + b"\n")
        self.saved.append(trial)
        os.fsync(self._stream.fileno())


@contextmanager
def open_log(path: Path) -> Iterator[Log]:
    if path.exists() and not path.is_file():
        raise UserError(Location(path), "this is not a plain file", "give --log a file's name")
    path.parent.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        data = path.read_bytes()
        lines = _whole_lines(decode(_whole_characters(data), path))
        saved = [
            _parse(line, Location(path, k + 1)) for k, line in enumerate(lines) if line.strip()
        ]
        clean = "".join(line + "\n" for line in lines).encode()
        if clean != data:
            write_atomically(path.resolve(), clean)
    with _locked(path) as stream:
        yield Log(stream, saved)


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    with path.open("ab", buffering=0) as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                Location(path), "another tune is writing here", "wait for it, or use another --log"
            ) from None
        yield stream


def _whole_characters(data: bytes) -> bytes:
    """A crash can cut the last trial within a character."""
    before, newline, last = data.rpartition(b"\n")
    if not last.startswith(_LINE_START.encode()):
        return data
    return before + newline + last.decode(errors="ignore").encode()


def _whole_lines(text: str) -> list[str]:
    """Without a last line that a crash cut short."""
    *lines, last = text.split("\n")
    if _LINE_START.startswith(last):
        return lines
    if last.startswith(_LINE_START + '1,"setup"'[: len(last) - len(_LINE_START)]):
        try:
            SavedTrial.model_validate_json(last)
        except ValidationError:
            return lines
    return [*lines, last]


def _parse(line: str, location: Location) -> SavedTrial:
    try:
        trial = SavedTrial.model_validate_json(line)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("format",):
            raise UserError(location, "this trial has a newer format", "upgrade pctool") from None
    else:
        if all(parameter.name in trial.params for parameter in trial.asked):
            return trial
    raise UserError(
        location, "this line is not a saved trial", "mend or delete it, or use another --log"
    )
