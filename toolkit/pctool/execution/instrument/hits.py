"""How often each line of a program runs: by gcov for C and C++, by a driver for Python."""

import json
import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pctool.base.errors import MachineError, UserError
from pctool.execution.jobs import Blob, CountHits, HitsResult, Run, RunResult
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.programs import Program
from pctool.execution.process.builds import Built, build
from pctool.execution.process.runs import compile_error, complete, jury_run, left_file, prepared
from pctool.execution.process.workers import Worker

_SLOWDOWN = 10
_PYTHON_COUNTS = "pctool-hits"
# Optimising merges lines. Leaving out the library's headers saves most of the time.
_COVERAGE = ("--coverage", "-O0", "-fprofile-exclude-files=^/")

Counts = dict[tuple[str, int], int]


def can_count_hits(language: Language) -> bool:
    return language.family in ("c", "python")


def count_hits(worker: Worker, job: CountHits) -> HitsResult:
    program = _instrumented(job.program)
    built = build(worker, program)
    if not built.ok:
        return HitsResult({}, compile_error(built))
    limits = replace(job.limits, time=job.limits.time * _SLOWDOWN, memory=job.limits.memory * 2)
    call = Run(program, job.input, limits, env={"GCOV_PREFIX": ".", "GCOV_PREFIX_STRIP": "999"})
    with prepared(worker, call, built, files={}) as process:
        result = complete(process)
        names = (_PYTHON_COUNTS, *(f"{notes.stem}.gcda" for notes in _notes(built)))
        found = filter(None, (left_file(process, name) for name in names))
        left = {path.name: worker.store.put_file(path) for path in found if result.ok}
    if not left:
        return HitsResult({}, result)
    if program.language.family == "python":
        counts = _python_counts(worker.store.read(left[_PYTHON_COUNTS]))
    else:
        counts = _gcov_counts(worker, job.program.language, built, left)
    own = {place: count for place, count in counts.items() if place[0] in job.program.files}
    return HitsResult({place: count for place, count in own.items() if count}, result)


def _instrumented(program: Program) -> Program:
    language = program.language
    if not can_count_hits(language):
        raise UserError(
            None,
            f"the lines of {program.name} cannot be counted, as it is in {language.name}",
            "count the lines of a solution in C++, C or Python",
        )
    if language.family == "c":
        return replace(program, language=replace(language, compile=language.compile + _COVERAGE))
    own = [name for name in program.files if name.endswith(".py")]
    driver = (Path(__file__).with_name("drivers") / "line_counter.py").read_text()
    driver += f"\nmain({program.start!a}, {own!a}, {_PYTHON_COUNTS!a})\n"
    entry = "pctool_hits.py"
    return replace(
        program,
        files={**program.files, entry: driver.encode()},
        entry=entry,
        workdir=None,
        grader=None,
    )


def _notes(built: Built) -> list[Path]:
    return sorted(built.view.folder.glob("*.gcno"))


def _python_counts(data: bytes) -> Counts:
    rows = re.findall(r"^(\d+) (\d+) (.+)$", os.fsdecode(data), re.MULTILINE)
    return {(name, int(line)): int(count) for line, count, name in rows}


def _gcov_counts(worker: Worker, language: Language, built: Built, data: dict[str, Blob]) -> Counts:
    # g++-13 needs gcov-13.
    compiler = PurePosixPath(language.compile[0])
    name = re.sub(r"g\+\+|gcc", "gcov", compiler.name)
    tool = str(compiler.with_name(name)) if name != compiler.name else "gcov"
    reader = Language("counted", (), (tool,), untrusted_root=language.untrusted_root)
    gcov = Program("gcov", reader, {"gcov": b""}, "gcov")
    files = {**data, **{notes.name: worker.store.put_file(notes) for notes in _notes(built)}}
    call = jury_run(gcov, ("--json-format", "--stdout", *data))
    with prepared(worker, call, build(worker, gcov), files) as process:
        result = complete(process)
    return _read_gcov(worker.store.read(result.stdout), result)


def _read_gcov(output: bytes, result: RunResult) -> Counts:
    if not result.ok:
        raise MachineError(
            None, f"gcov {result.message}", "install the gcov that belongs to the compiler"
        )
    counts: Counter[tuple[str, int]] = Counter()
    for document in output.splitlines():
        for file in json.loads(document)["files"]:
            for line in file["lines"]:
                counts[os.path.normpath(file["file"]), line["line_number"]] += line["count"]
    return counts
