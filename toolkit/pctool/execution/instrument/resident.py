"""Resident programs: loaded once, then run on many inputs for the cost of one start.

A resident program has numbered versions; 0 is the unchanged one, and any others are mutants. With
PCTOOL_MUTANT=k in its environment it is an ordinary program, version k. Without, it reads

    TOTAL_MS EACH_MS FILES COUNT VERSION...
    INPUTS
    SIZE            and that many bytes: for each input, its first FILES `CHECKER_FILES`, then stdin

and writes a `_HEAD` for each run, then its output, slots and operands. It stops once its runs have
taken TOTAL_MS. A mutant that runs out of time sits out the remaining inputs, as version 0 does
after its second time. When 0 leads the list, the others get ten times what it took and a little
more, and no run on an input that it fails.

A traced run reports (slot, value) pairs. A slot below EDGES counts an edge. Each comparison has
three more: how near its left side came from below, whether the sides were equal, and how near
from above. Nearness is NEAREST for a gap of 1, and one less for each doubling.
"""

import json
import re
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from pctool.execution.languages.programs import Program

SWITCH = "PCTOOL_MUTANT"
EDGES, SITES, MEASURES = 8192, 1024, 3
SLOTS = EDGES + SITES * MEASURES
BELOW, EQUAL, ABOVE = range(MEASURES)
NEAREST = 64
TIMED_OUT = -1000
CHECKER_FILES = ("input", "answer", "output")

_DRIVERS = Path(__file__).with_name("drivers")
_HEAD = struct.Struct("=7i")
_TRACE_FLAGS = ("-DPCTOOL_TRACE", "-fsanitize-coverage=trace-pc,trace-cmp")
_PRELOADED = {*sys.stdlib_module_names, "numpy"}
_JAVA_STREAM = (
    rb"new\s+(?:java\.io\.)?File%bStream\s*\(\s*(?:java\.io\.)?FileDescriptor\s*\.\s*%b\s*\)"
)
_JAVA_REWRITES = (
    (
        rb"\bSystem\s*\.\s*exit\s*\(",
        b'((java.util.function.IntConsumer) System.getProperties().get("pctool.exit")).accept(',
    ),
    (_JAVA_STREAM % (b"Input", b"in"), b"System.in"),
    (_JAVA_STREAM % (b"Output", b"out"), b"System.out"),
)

PythonEdits = Mapping[int, tuple[int, int, bytes]]  # by version: a span, and what replaces it


@dataclass(frozen=True, slots=True)
class ResidentRun:
    input: int  # its place in the batch
    version: int
    status: int  # the exit status, minus a signal, or TIMED_OUT
    cpu: float
    output: bytes  # empty unless the status is 0
    slots: bytes = b""  # pairs of unsigned 32-bit numbers
    operands: bytes = b""  # pairs of signed 64-bit numbers: nearest misses, where never equal


def resident(
    program: Program, traces: bool = False, edits: PythonEdits | None = None
) -> Program | None:
    """None for a language that has no resident form. Java is never traced."""
    match program.language.family:
        case "python":
            return _resident_python(program, traces, edits or {})
        case "c":
            return _resident_c(program, traces)
        case "java" if "{main}" in program.language.run:
            return _resident_java(program)
    return None


def can_trace(program: Program) -> bool:
    return program.language.family in ("python", "c")


def batch_request(
    parts: Sequence[bytes],
    each: float,
    total: float,
    versions: Sequence[int] = (0,),
    files: int = 0,
) -> bytes:
    """The limits are in CPU seconds. Each input is `files` of the parts and one more."""
    numbers = (int(total * 1000) + 1, int(each * 1000) + 1, files, len(versions), *versions)
    head = f"{' '.join(map(str, numbers))}\n{len(parts) // (files + 1)}\n"
    return head.encode() + b"".join(b"%d\n%b" % (len(data), data) for data in parts)


def batch_runs(report: bytes) -> Iterator[ResidentRun]:
    """The runs in a resident program's output, which a limit may have cut short."""
    at = 0
    while at + _HEAD.size <= len(report):
        index, version, status, micros, *sizes = _HEAD.unpack_from(report, at)
        output = at + _HEAD.size
        slots = output + sizes[0]
        operands = slots + sizes[1]
        at = operands + sizes[2]
        if at > len(report) or min(index, *sizes) < 0 or sizes[1] % 8 or sizes[2] % 16:
            return
        parts = report[output:slots], report[slots:operands], report[operands:at]
        yield ResidentRun(index, version, status, micros / 1e6, *parts)


def _beside_entry(program: Program, name: str) -> str:
    return str(PurePosixPath(program.entry).with_name(name))


def _resident_c(program: Program, traces: bool) -> Program:
    server = _beside_entry(program, f"pctool_fork_server{PurePosixPath(program.entry).suffix}")
    files = {**program.files, server: (_DRIVERS / "fork_server.c").read_bytes()}
    flags = (*program.language.flags, "-O1", *_TRACE_FLAGS * traces)  # -O1 compiles sooner
    return replace(program, files=files, language=replace(program.language, flags=flags))


def _resident_python(program: Program, traces: bool, edits: PythonEdits) -> Program:
    source = program.files[program.entry].decode("latin-1")
    grader = program.files[program.start].decode("latin-1") if program.grader else ""
    lines = re.findall(r"^(?:import +([\w, ]+)|from +(\w+))", source + grader, re.MULTILINE)
    modules = [name for line in lines for name in re.findall(r"\w+", " ".join(line))]
    plan = {
        "source": source,
        "grader": grader,
        "edits": {n: (start, end, new.decode("latin-1")) for n, (start, end, new) in edits.items()},
        "imports": [module for module in modules if module in _PRELOADED],
        "traces": traces,
    }
    files = {
        **program.files,
        program.entry: b"exec(pctool_solution)\n",  # for a grader to import
        program.start: (_DRIVERS / "fork_server.py").read_bytes(),
        _beside_entry(program, "pctool_tracer.py"): (_DRIVERS / "tracer.py").read_bytes(),
        _beside_entry(program, "pctool_resident.json"): json.dumps(plan).encode(),
    }
    return replace(program, files=files)


def _resident_java(program: Program) -> Program:
    files = dict(program.files)
    for name in (name for name in program.files if name.endswith(".java")):
        for pattern, replacement in _JAVA_REWRITES:
            files[name] = re.sub(pattern, replacement, files[name])
    files["PctoolResident.java"] = (_DRIVERS / "PctoolResident.java").read_bytes()
    run = program.language.run
    at = run.index("{main}")
    language = replace(program.language, run=(*run[:at], "PctoolResident", *run[at:]))
    return replace(program, files=files, language=language)
