"""A host is one built program that can act as any of several mutants.

With PCTOOL_MUTANT=k in its environment it is mutant k, and 0 is the unchanged program. Without,
it is a fork server, which runs many trials for the cost of one start. It then reads

    COUNT MUTANT...
    INPUTS
    MILLISECONDS SIZE       and that many bytes, for each input

and writes `INPUT MUTANT OK MICROSECONDS SIZE` and that many bytes of output for each trial. A
mutant that crashes or runs out of time sits out the remaining inputs. When 0 leads the list, the
others get ten times what it took and 40 ms more, and no trial on an input that it fails.
"""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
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
from pctool.execution.instrument.mutants.syntax import C_FAMILY, DIALECTS, JAVA, PYTHON
from pctool.execution.jobs import Build, BuildResult, Job
from pctool.execution.languages.programs import Program

SWITCH = "PCTOOL_MUTANT"
MOST_MUTANTS = 120  # of one program
_DRIVERS = Path(__file__).with_name("drivers")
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
    forks: bool  # whether it has a fork server
    has_original: bool  # whether mutant 0 is the unchanged program


@dataclass(frozen=True)
class Trial:
    input: int  # its place in the batch
    mutant: int
    ok: bool
    cpu: float
    output: bytes


def batch_request(numbers: Sequence[int], inputs: Sequence[tuple[bytes, float]]) -> bytes:
    """What a fork server reads, for inputs that each come with their limit in CPU seconds."""
    head = " ".join(map(str, (len(numbers), *numbers))) + f"\n{len(inputs)}\n"
    parts = (b"%d %d\n" % (seconds * 1000 + 1, len(data)) + data for data, seconds in inputs)
    return head.encode() + b"".join(parts)


def batch_trials(report: bytes) -> Iterator[Trial]:
    """The trials in a fork server's output, which a limit may have cut short."""
    head, at = re.compile(rb"(\d+) (\d+) ([01]) (\d+) (\d+)\n"), 0
    while found := head.match(report, at):
        index, mutant, ok, micros, size = map(int, found.groups())
        at = found.end() + size
        if at <= len(report):
            yield Trial(index, mutant, bool(ok), micros / 1e6, report[found.end() : at])


def plain_host(program: Program) -> Host | None:
    """A fork server for a program as it is, where starting is slow and no compiler is needed."""
    if program.language.family != "python":
        return None
    return Host(_python_host(program, {}), (), forks=True, has_original=True)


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
            return Host(_python_host(program, self.edits), mutants, forks=True, has_original=True)
        if self.apart:
            (edit,) = self.edits.values()
            woven = edit.applied(source)
        else:
            woven = schemata.weave(source, dialect, self.edits)
        files, command = {**program.files, program.entry: woven}, program.language.compile
        if dialect is C_FAMILY:
            server = f"pctool_fork_server{PurePosixPath(program.entry).suffix}"
            files[server] = (_DRIVERS / "fork_server.c").read_bytes()
            command = tuple("-O1" if word == "-O2" else word for word in command)
            if any(edit.kind == SHORT_ARRAY for edit in self.edits.values()):
                command += _TRAP_OVERRUNS
        built = replace(program, files=files, language=replace(program.language, compile=command))
        return Host(built, mutants, forks=dialect is not JAVA, has_original=not self.apart)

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
    if dialect is None:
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


def _python_host(program: Program, edits: Mapping[int, Edit]) -> Program:
    source = program.files[program.entry].decode("latin-1")
    modules = re.findall(r"^(?:import|from) +(\w+)", source, re.MULTILINE)
    plan = {
        "source": source,
        "edits": {n: (e.start, e.end, e.replacement.decode("latin-1")) for n, e in edits.items()},
        "imports": [module for module in modules if module in sys.stdlib_module_names],
    }
    files = {
        **program.files,
        program.entry: (_DRIVERS / "fork_server.py").read_bytes(),
        str(PurePosixPath(program.entry).with_name("pctool_mutants.json")): json.dumps(
            plan
        ).encode(),
    }
    return replace(program, files=files)
