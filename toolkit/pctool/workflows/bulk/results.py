"""The file of `judge`'s results. Each has a key that covers all that its verdict depends on."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from pctool.base.json_lines import as_line
from pctool.base.log import Log
from pctool.contest.candidates.log import line_for, open_candidate_log, records_in
from pctool.execution.jobs import Verdict
from pctool.jury.candidates.roster import Entry, scratch_database

_SCHEMA = """
    CREATE TABLE results (
        problem TEXT, id TEXT, key TEXT, line BLOB, position INTEGER, UNIQUE (problem, id)
    );
    CREATE INDEX by_key ON results (problem, key);
"""


@dataclass(frozen=True)
class Outcome:
    """Its fields are those of a line."""

    verdict: str
    test: str | None  # the first that failed
    tests_passed: int
    cpu_seconds: float
    memory_mib: float
    message: str
    key: str | None  # None for a verdict that the machine may have caused
    score: float | None = None  # these two only for a problem with groups
    groups: dict[str, float] | None = None


_SCORE_KEYS = ("score", "groups")
_KEYS = [field.name for field in fields(Outcome) if field.name not in _SCORE_KEYS]


class Results:
    """A result has a position once this run has vouched for it."""

    def __init__(self, log: Log, database: sqlite3.Connection) -> None:
        self._log = log
        self._query = database.execute
        database.executescript(_SCHEMA)
        for record in records_in(log, _KEYS, "a result of `pctool judge`"):
            key = record["key"] if record["verdict"] in list(Verdict) else None
            names = (str(record["problem"]), str(record["id"]), key and str(key))
            self._query("REPLACE INTO results VALUES (?, ?, ?, ?, NULL)", (*names, as_line(record)))

    def earlier(self, problem: str, key: str | None) -> Outcome | None:
        query = "SELECT line FROM results WHERE problem = ? AND key = ? LIMIT 1"
        row = self._query(query, (problem, key)).fetchone()
        record = json.loads(row[0]) if row else None
        if not record:
            return None
        return Outcome(**{name: record[name] for name in (*_KEYS, *_SCORE_KEYS) if name in record})

    def put(self, problem: str, entry: Entry, outcome: Outcome) -> None:
        shared = {"language": entry.program.language.name, **asdict(outcome)}
        if outcome.score is None:
            shared = {name: value for name, value in shared.items() if name not in _SCORE_KEYS}
        for member in entry.members:
            line = line_for(problem, {"id": member.id, **shared})
            query = "SELECT line FROM results WHERE problem = ? AND id = ?"
            if self._query(query, (problem, member.id)).fetchone() != (line,):
                self._log.add(line)
            row = (problem, member.id, outcome.key, line, member.position)
            self._query("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", row)

    def finish(self, others: Collection[str]) -> None:
        """Leave this run's results in the candidates' order, after those of the other problems."""
        rows = self._query("SELECT problem, position, line FROM results ORDER BY position, rowid")
        self._log.replace(line for slug, position, line in rows if position or slug in others)


@contextmanager
def open_results(path: Path) -> Iterator[Results]:
    with open_candidate_log(path) as log, scratch_database() as database:
        yield Results(log, database)
