"""A host is one resident program that can act as any of several mutants."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Protocol

from pctool.execution.instrument.mutants import schemata
from pctool.execution.instrument.mutants.operators import (
    DROPPED,
    NARROWED,
    SHORT_ARRAY,
    Edit,
    find_edits,
)
from pctool.execution.instrument.mutants.syntax import C_FAMILY, DIALECTS, PYTHON
from pctool.execution.instrument.resident import resident
from pctool.execution.jobs import Build, BuildResult, Job
from pctool.execution.languages.programs import Program

MOST_MUTANTS = 120  # of one program
_BUILD_ROUNDS = 3
_TRAP_OVERRUNS = ("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error")


class Builder(Protocol):
    """An engine, which lies in the layer above."""

    def run(self, jobs: Iterable[Job[BuildResult]]) -> list[BuildResult]: ...


@dataclass(frozen=True)
class Mutant:
    solution: str
    number: int
    kind: str
    line: int
    before: str
    after: str

    @property
    def diff(self) -> str:
        return f"- {self.before}\n+ {self.after}"


@dataclass(frozen=True)
class Host:
    program: Program
    mutants: tuple[Mutant, ...]
    has_original: bool  # whether mutant 0 is the unchanged program


def build_hosts(
    engine: Builder, programs: Sequence[tuple[Program, range]], most_apart: int
) -> list[Host]:
    """Hosts for the mutants of each program's given lines. What does not compile is left out.

    A change of type needs a compilation of its own; each program gets `most_apart` of those.
    """
    drafts = [draft for each in programs for draft in _drafts(*each, most_apart)]
    hosts = []
    for _ in range(_BUILD_ROUNDS):
        candidates = [draft.host() for draft in drafts]
        builds = engine.run([Build(host.program) for host in candidates])
        hosts += [host for host, build in zip(candidates, builds, strict=True) if build.ok]
        drafts = [
            mended
            for draft, host, build in zip(drafts, candidates, builds, strict=True)
            if not build.ok and (mended := draft.without_errors(host, build.message)).edits
        ]
    return hosts


@dataclass(frozen=True)
class _Draft:
    program: Program
    edits: Mapping[int, Edit]
    apart: bool = False  # its one edit is made in the source itself

    def host(self) -> Host:
        program, source = self.program, self.program.files[self.program.entry]
        dialect = DIALECTS[program.language.family]
        mutants = tuple(
            Mutant(program.name, number, edit.kind, edit.line(source), *edit.diff(source))
            for number, edit in self.edits.items()
        )
        if dialect is PYTHON:
            spans = {n: (edit.start, edit.end, edit.replacement) for n, edit in self.edits.items()}
            built = resident(program, edits=spans)
        else:
            first, *_ = self.edits.values()
            woven = (
                first.applied(source) if self.apart else schemata.weave(source, dialect, self.edits)
            )
            traps = dialect is C_FAMILY and any(e.kind == SHORT_ARRAY for e in self.edits.values())
            flags = program.language.flags + _TRAP_OVERRUNS * traps
            files = {**program.files, program.entry: woven}
            built = resident(
                replace(program, files=files, language=replace(program.language, flags=flags))
            )
        assert built is not None, "`_drafts` makes none for such a program"
        return Host(built, mutants, has_original=not self.apart)

    def without_errors(self, host: Host, compiler_output: str) -> "_Draft":
        if self.apart:
            return replace(self, edits={})
        entry = host.program.entry
        faulty = schemata.blamed(host.program.files[entry], entry, compiler_output)
        # An error on another line comes, as a rule, from a variable that is no longer assigned.
        faulty = faulty or {n for n, edit in self.edits.items() if edit.kind == DROPPED}
        kept = {number: edit for number, edit in self.edits.items() if number not in faulty}
        return replace(self, edits=kept if faulty else {})


def _drafts(program: Program, lines: range, most_apart: int) -> Iterator[_Draft]:
    dialect = DIALECTS.get(program.language.family)
    if dialect is None or resident(program) is None:
        return
    source = program.files[program.entry]
    edits = find_edits(source, dialect, lines)
    apart = [edit for kind in (NARROWED, SHORT_ARRAY) for edit in edits if edit.kind == kind]
    together = [edit for edit in edits if edit not in apart]
    if dialect is PYTHON:
        together = [edit for edit in together if _is_python(edit.applied(source))]
    else:
        together = list(schemata.sites_of(source, dialect, together))
    chosen = sorted(Random(0).sample(range(len(together)), min(len(together), MOST_MUTANTS)))
    if chosen:
        yield _Draft(program, {n: together[index] for n, index in enumerate(chosen, 1)})
    for number, edit in enumerate(apart[:most_apart], MOST_MUTANTS + 1):
        yield _Draft(program, {number: edit}, apart=True)


def _is_python(source: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "mutant", "exec")
    except (SyntaxError, ValueError):
        return False
    return True
