"""What each result depends on, as one hash. Names of programs play no part."""

import functools
import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pctool.base.files import digest, digest_values
from pctool.base.resources import TEMPLATES
from pctool.execution.jobs import Blob, Call, Checker, Generate, Interactor, Job, Judge, Limits
from pctool.execution.languages.programs import Program
from pctool.execution.languages.toolchains import pcgen_files, toolchain_of, toolchain_settings

_PACKAGE = Path(__file__).parents[2]
_REMEMBERED_PROGRAMS = 1000


class _Unrepeatable(Exception):
    """The job depends on things that no key can cover."""


class Keys:
    def __init__(self, sandbox: bool, cluster: str | None) -> None:
        self._cluster = cluster
        self._prefix = digest_values(engine_identity(), sandbox, cluster)
        self._settings = None if cluster else toolchain_settings()
        self._programs: dict[int, tuple[Program, str]] = {}
        self._last: dict[type, tuple[object, str]] = {}
        self._describers: dict[type, Callable[[Any], str]] = {
            Blob: _describe_blob,
            Program: self._repeatable,
            tuple: self._listed,
            **dict.fromkeys((Limits, Checker, Interactor), self._shared),
        }

    def of_job(self, job: Job[Any]) -> str | None:
        if not job.cache or isinstance(job, Generate):
            return None
        if isinstance(job, Call):
            name = [getattr(job.function, part, "") for part in ("__module__", "__qualname__")]
            return job.key and own_work_key(name, job.key)
        try:
            return digest(f"{self._prefix}{self._record(job)}".encode())
        except _Unrepeatable:
            return None

    def of_steps(self, job: Job[Any]) -> list[str]:
        """The keys under which a run of the job's program may be stored."""
        steps: tuple[Job[Any], ...] = (job, job.run) if isinstance(job, Judge) else (job,)
        return list(filter(None, map(self.of_job, steps)))

    def of_program(self, program: Program) -> str:
        if known := self._programs.get(id(program)):
            return known[1]
        language = program.language
        key = digest_values(
            self._prefix,
            program.digest,
            program.surroundings.machine,
            [str(file.path) for file in program.outside],
            sorted(program.included),
            (language.compile, language.flags, language.run, language.family, language.suffixes),
            (language.untrusted_root is None, language.self_contained),
            (language.time_factor, language.memory_overhead),
            self._cluster or toolchain_of(language).identity,
            self._settings,
            {name: digest(data) for name, data in pcgen_files(program).items()},
        )
        if len(self._programs) > _REMEMBERED_PROGRAMS:
            self._programs = {}
        self._programs[id(program)] = (program, key)
        return key

    def _listed(self, values: Iterable[object]) -> str:
        words = [self._describers.get(type(each), repr)(each) for each in values]
        return f"({','.join(words)})"

    def _record(self, record: object) -> str:
        return type(record).__name__ + self._listed(vars(record).values())

    def _repeatable(self, program: Program) -> str:
        if program.workdir:
            raise _Unrepeatable
        return self.of_program(program)

    def _shared(self, record: object) -> str:
        """Thousands of jobs in a row have the same one."""
        last = self._last.get(type(record))
        if last is None or last[0] is not record:
            last = self._last[type(record)] = (record, self._record(record))
        return last[1]


def _describe_blob(blob: Blob) -> str:
    return f"{blob.digest}{blob.variant!r}" if blob.variant else blob.digest


@functools.cache
def engine_identity() -> str:
    """Another version of the engine may judge differently."""
    hasher = hashlib.sha256()
    folders = sorted(os.walk(_PACKAGE / "execution"))
    for parent, name in ((parent, name) for parent, _, names in folders for name in sorted(names)):
        if name.endswith((".py", ".c")):
            hasher.update(Path(parent, name).read_bytes())
    return hasher.hexdigest()


def own_work_key(*parts: object) -> str:
    """For a result of pctool's own code, which may use any of its modules and templates."""
    return digest_values(_package_identity(), *parts)


@functools.cache
def _package_identity() -> str:
    folders = (*os.walk(_PACKAGE), *os.walk(TEMPLATES / "starters"))
    paths = (f"{parent}/{name}" for parent, _, names in folders for name in names)
    stats = map(os.stat, sorted(path for path in paths if ".pyc" not in path))
    return digest_values([(stat.st_size, stat.st_mtime_ns) for stat in stats])
