"""tests.lock: each test's origin, its hashes, and who agreed on its answer.

It is JSON, which loads much faster than YAML, with its tests in name order so that merges are rare.
"""

import json
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Value
from pctool.base.text import read_text
from pctool.contest.config.schema import FORMAT, Model, check_format, load_model
from pctool.contest.config.yaml_file import refuse_conflict_markers

LOCK_NAME = "tests.lock"
_RESTORE = "restore it from version control (in a merge, take either side), then run `pctool gen`"


class Record(Model):
    model_config = ConfigDict(strict=False)


class Tuning(Record):
    """Where a search toward a test's goals, or for a solution's failure, stands."""

    trials: int = 0
    metrics: dict[str, int | float] = {}
    missed: tuple[str, ...] = ()  # a sentence for each goal that was missed
    curve: tuple[tuple[int, float], ...] = ()  # (trial, loss) at each improvement


class Origin(Record):
    """How pctool made an input. A typed test has none."""

    kind: Literal["plan", "default", "found"]
    made: str = ""  # the hash of the input as it was written, so that an edit shows
    reason: str = ""
    recipe: str = ""  # the hash of all that the input depends on, its seed aside
    seed: int = 0  # what the generator was given
    params: dict[str, Value] = {}
    args: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()
    # The solutions' numbers that a mutation drew on, in one line.
    constants: str | None = Field(None, pattern=r"^(-?[0-9]+ ?)*$")
    tuning: Tuning | None = None
    fails: tuple[str, ...] = ()  # the solutions that it was made to fail


class Agreement(Record):
    checker: str
    output: str | None = None  # the hash of the .out; an interactive problem has none
    written_by: str = ""
    programs: dict[str, str]  # the source hash of each program that agreed


class Dispute(Record):
    checker: str
    programs: dict[str, str]  # the source hash of each program that took part
    detail: str  # who said what, and on which case
    answer: str | None = None  # the hash of the .ans that they were held to


class TestRecord(Record):
    __test__ = False

    input: str  # the hash of the input that the agreement or the dispute is about
    origin: Origin | None = None
    agreement: Agreement | None = None
    dispute: Dispute | None = None


class Survivor(Record):
    solution: str
    line: int
    diff: str


class Split(Record):
    """An input on which `harden` saw solutions disagree."""

    file: str  # from the problem's folder
    detail: str


class Hardening(Record):
    """What the last `harden` saw."""

    mutants: int = 0
    survivors: tuple[Survivor, ...] = ()
    splits: tuple[Split, ...] = ()


class LeftOut(Record):
    """A test of the default plan that has no file."""

    recipe: str
    cause: Literal["failed", "duplicate", "skipped"]
    validators: str = ""  # their hash; a test that failed is tried again under other ones


class Doubt(Record):
    """A mutation that the writers split on, in a problem where nothing says what is valid."""

    entry: str
    writers: dict[str, str]  # the source hash of each
    message: str
    detail: str


class Lock(Record):
    format: Literal[1] = 1
    seed: int = 0  # `gen --seed`, from which each planned test's seed comes
    tests: dict[str, TestRecord] = {}
    hardening: Hardening | None = None
    left_out: dict[str, LeftOut] = {}
    doubts: tuple[Doubt, ...] = ()


def load_lock(path: Path) -> Lock:
    if not path.exists():
        return Lock()
    text = read_text(path)
    refuse_conflict_markers(text, path, _RESTORE)
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        location = Location(path, getattr(error, "lineno", None))
        raise UserError(location, "the lock is damaged: it is not JSON", _RESTORE) from None
    if isinstance(values, dict):
        check_format(values, lambda *_: Location(path))
    try:
        return load_model(Lock, values, lambda *_: Location(path))
    except UserError as error:
        raise UserError(error.location, f"the lock is damaged: {error.message}", _RESTORE) from None


def dump_lock(lock: Lock) -> bytes:
    values = lock.model_dump(mode="json", exclude_defaults=True)
    values["tests"] = dict(sorted(values.get("tests", {}).items()))
    return (json.dumps({"format": FORMAT} | values, indent=1, ensure_ascii=False) + "\n").encode()
