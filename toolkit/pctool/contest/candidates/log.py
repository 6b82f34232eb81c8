"""The files that `solve` and `judge` write: a line for each candidate, by problem and id."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from pctool.base.errors import UserError
from pctool.base.json_lines import Record, as_line
from pctool.base.log import Log, open_log


def open_candidate_log(path: Path) -> AbstractContextManager[Log]:
    return open_log(path, "--out", '{"format": 1, "problem": ')


def records_in(log: Log, keys: Iterable[str], what: str) -> Iterator[Record]:
    """The file is refused unless each line has these keys."""
    wanted = {"problem", "id", *keys}
    for line in log.read():
        record = line.record_or_none()
        if record is None or not wanted <= record.keys():
            message = f"this line is not {what}, so the file is left alone"
            remedy = "choose another --out, or delete it"
            raise UserError(line.location, message, remedy, "occupied")
        yield record


def line_for(problem: str, values: Mapping[str, object]) -> bytes:
    return as_line({"format": 1, "problem": problem, **values})
