"""The candidates of one command, sorted on disk so that memory does not grow with their number."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, MachineError, PctoolError, UserError
from pctool.base.findings import Finding, Severity, finding_from
from pctool.base.text import plural
from pctool.contest.candidates.files import Candidate, folder_of, language_for, read_candidates
from pctool.contest.contest import Contest, ProblemFolder
from pctool.contest.problem import Problem
from pctool.execution.languages.definitions import Languages
from pctool.execution.languages.programs import Program, program_from_source

_MOST_FAULTS = 1000
_SCHEMA = """
    CREATE TABLE programs (
        problem TEXT, language TEXT, digest TEXT, source BLOB, UNIQUE (problem, language, digest)
    );
    CREATE INDEX in_order ON programs (problem);
    CREATE TABLE candidates (
        problem TEXT, id TEXT, program INTEGER, known_wrong INTEGER, line INTEGER,
        UNIQUE (problem, id)
    );
    CREATE INDEX by_program ON candidates (program);
"""


@dataclass(frozen=True)
class Member:
    position: int  # in the file
    id: str
    known_wrong: bool


@dataclass(frozen=True)
class Entry:
    """One program, and every candidate that has its source."""

    program: Program
    members: tuple[Member, ...]

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]


class Roster:
    def __init__(
        self, database: sqlite3.Connection, contest: Contest, folders: Sequence[ProblemFolder]
    ) -> None:
        self.findings: list[Finding] = []
        self.counts: dict[str, int] = {}  # of candidates, by slug
        self._database = database
        self._contest = contest
        self._wanted = {folder.slug: folder for folder in folders}
        self._folders: dict[str | int, ProblemFolder | UserError] = {}
        self._languages: dict[str, Languages | None] = {}
        database.executescript(_SCHEMA)

    @property
    def folders(self) -> list[ProblemFolder]:
        """Those that have candidates."""
        return [folder for slug, folder in self._wanted.items() if slug in self.counts]

    def entries(self, problem: Problem) -> Iterator[Entry]:
        programs = "SELECT rowid, language, source FROM programs WHERE problem = ? ORDER BY rowid"
        members = "SELECT rowid, id, known_wrong FROM candidates WHERE program = ? ORDER BY rowid"
        for number, language, source in self._database.execute(programs, [problem.slug]):
            rows = self._database.execute(members, [number])
            own = tuple(Member(position, name, bool(wrong)) for position, name, wrong in rows)
            program = program_from_source(source, problem.languages[language], own[0].id)
            yield Entry(problem.graded(program), own)

    def read(self, path: Path) -> None:
        faults = 0
        for read in read_candidates(path):
            try:
                self._add(read())
            except UserError as error:
                faults += 1
                if faults <= _MOST_FAULTS:
                    self.findings.append(finding_from(error))
        if faults > _MOST_FAULTS:
            message = f"{plural(faults - _MOST_FAULTS, 'more candidate')} could not be read"
            remedy = "correct the first ones, and run the command again"
            self.findings.append(Finding("more-malformed", message, remedy, Severity.BAD_INPUT))
        if not self.counts and not self.findings:
            message = "it holds no candidate" + (" for this problem" if self._folders else "")
            remedy = "name JSON Lines with problem, id, language and source, or a folder"
            raise UserError(Location(path), message, remedy, "no-candidates")

    def _add(self, candidate: Candidate) -> None:
        slug = self._slug_of(candidate)
        languages = self._languages_of(slug) if slug in self._wanted else None
        if languages is None:
            return
        language = language_for(candidate, languages)
        query = self._database.execute
        earlier = "SELECT line FROM candidates WHERE problem = ? AND id = ?"
        if first := query(earlier, (slug, candidate.id)).fetchone():
            message = f"{slug} already has a candidate '{candidate.id[:80]}'"
            message += f", on line {first[0]}" if first[0] else ""
            raise UserError(candidate.location, message, "give it another id", "duplicate-id")
        program = program_from_source(candidate.source, language)
        identity = (slug, language.name, program.digest)
        query("INSERT OR IGNORE INTO programs VALUES (?, ?, ?, ?)", (*identity, candidate.source))
        query(
            "INSERT INTO candidates SELECT problem, ?, rowid, ?, ? FROM programs "
            "WHERE problem = ? AND language = ? AND digest = ?",
            (candidate.id, candidate.known_wrong, candidate.location.line, *identity),
        )
        self.counts[slug] = self.counts.get(slug, 0) + 1

    def _slug_of(self, candidate: Candidate) -> str:
        """Unknown names are remembered too, as finding the nearest known one is slow."""
        if candidate.problem not in self._folders:
            try:
                self._folders[candidate.problem] = folder_of(self._contest, candidate.problem)
            except UserError as error:
                self._folders[candidate.problem] = error
        found = self._folders[candidate.problem]
        if isinstance(found, UserError):
            raise UserError(candidate.location, found.message, found.remedy, found.code)
        return found.slug

    def _languages_of(self, slug: str) -> Languages | None:
        """None for a broken problem, which is reported once and not for each candidate."""
        if slug not in self._languages:
            try:
                self._languages[slug] = self._contest.load(self._wanted[slug]).languages
            except PctoolError as error:
                self._languages[slug] = None
                self.findings.append(finding_from(error, slug))
        return self._languages[slug]


@contextmanager
def open_roster(path: Path, contest: Contest, folders: Sequence[ProblemFolder]) -> Iterator[Roster]:
    """The candidates for these problems. Each malformed one is a finding."""
    with scratch_database() as database:
        roster = Roster(database, contest, folders)
        roster.read(path)
        yield roster


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """It lives in a temporary file with no name, so that even a crash leaves nothing behind."""
    try:
        with closing(sqlite3.connect("")) as database:
            database.execute("PRAGMA journal_mode = OFF")
            yield database
    except sqlite3.OperationalError as error:
        remedy = "free some space there, or set TMPDIR to another folder"
        raise MachineError(None, f"a temporary file failed: {error}", remedy) from error
