"""The file of finished trials: a JSON line each, appended as soon as the trial ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AllowInfNan, BaseModel, ConfigDict, ValidationError

from pctool.base.errors import UserError
from pctool.base.json_lines import Line
from pctool.base.log import Log, open_log
from pctool.base.parameters import Parameter, Value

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


class SavedTrials:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.saved = [_parse(line) for line in log.read()]

    def append(self, trial: SavedTrial) -> None:
        self._log.add(trial.model_dump_json().encode() + b"\n")
        self.saved.append(trial)
        self._log.sync()


@contextmanager
def open_trials(path: Path) -> Iterator[SavedTrials]:
    with open_log(path, "--log", '{"format":1,"setup"') as log:
        yield SavedTrials(log)


def _parse(line: Line) -> SavedTrial:
    location = line.location
    try:
        trial = SavedTrial.model_validate_json(line.text)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("format",):
            raise UserError(location, "this trial has a newer format", "upgrade pctool") from None
    else:
        if all(parameter.name in trial.params for parameter in trial.asked):
            return trial
    raise UserError(
        location, "this line is not a saved trial", "mend or delete it, or use another --log"
    )
