"""Stands in for a Python program, and forks once for each run.

It runs under the solution's interpreter, with `pctool_resident.json` beside it, and
`pctool_tracer.py` if it traces. resident.py has the protocol.
"""

import atexit
import builtins
import contextlib
import gc
import json
import mmap
import os
import signal
import struct
import sys
import types
from typing import Any

WALL_FACTOR, SLOWDOWN, GRACE_MS, TIMED_OUT, PATIENCE = 20, 10, 40, -1000, 2
SIZES = struct.Struct("=2i")

with open(os.path.join(os.path.dirname(__file__), "pctool_resident.json"), "rb") as plan:
    PLAN = json.load(plan)
tracer: Any = __import__("pctool_tracer") if PLAN["traces"] else None
GRADER = compile(PLAN["grader"].encode("latin-1"), __file__, "exec") if PLAN["grader"] else None
shared = mmap.mmap(-1, 1 << 18)


def compiled(version: int) -> types.CodeType:
    source = PLAN["source"].encode("latin-1")
    start, end, replacement = PLAN["edits"].get(str(version), (0, 0, ""))
    source = source[:start] + replacement.encode("latin-1") + source[end:]
    return compile(tracer.instrumented(source) if tracer else source, __file__, "exec")


def run(code: types.CodeType) -> None:
    program = types.ModuleType("__main__")
    program.__file__ = __file__
    sys.modules["pctool_server"], sys.modules["__main__"] = sys.modules["__main__"], program
    vars(builtins)["pctool_solution"] = code
    exec(GRADER or code, vars(program))


def leave(status: int, exit_now: Any = os._exit) -> None:
    if tracer:
        slots, operands = tracer.collected()
        record = SIZES.pack(len(slots), len(operands)) + slots + operands
        shared[: len(record)] = record
    exit_now(status)


def in_child(code: types.CodeType, streams: "list[int]", seconds: float) -> None:
    """Ends as the interpreter would, without its slow clean-up."""
    status = 1
    try:
        for target, source in enumerate(streams):
            os.dup2(source, target)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * WALL_FACTOR + 1)
        exit_status: object = 0
        try:
            run(code)
        except SystemExit as stop:
            exit_status = stop.code or 0
        if threading := sys.modules.get("threading"):
            for thread in threading.enumerate():
                if thread is not threading.current_thread() and not thread.daemon:
                    thread.join()
        atexit._run_exitfuncs()
        vars(sys.modules["__main__"]).clear()  # closes, and so flushes, the program's own streams
        with contextlib.suppress(ValueError):
            sys.stdout.flush()
        status = exit_status if isinstance(exit_status, int) else 1
    finally:
        leave(status)


def forked(code: types.CodeType, streams: "list[int]", seconds: float) -> "tuple[int, int]":
    """Its status and microseconds."""
    os.ftruncate(streams[1], 0)
    for stream in streams[:2]:
        os.lseek(stream, 0, os.SEEK_SET)
    shared[: SIZES.size] = bytes(SIZES.size)
    child = os.fork()
    if child == 0:
        in_child(code, streams, seconds)
    _, ending, used = os.wait4(child, 0)
    status = -os.WTERMSIG(ending) if os.WIFSIGNALED(ending) else os.WEXITSTATUS(ending)
    is_late = -status in (signal.SIGPROF, signal.SIGALRM)
    return TIMED_OUT if is_late else status, int((used.ru_utime + used.ru_stime) * 1e6)


def serve(request: Any, report: Any, streams: "list[int]") -> None:
    milliseconds, each, files, _, *versions = map(int, request.readline().split())
    micros_left, codes = milliseconds * 1000, {version: compiled(version) for version in versions}
    timeouts = dict.fromkeys(versions, 0)
    if hasattr(gc, "freeze"):  # or a collection in a child would copy every page
        gc.freeze()
    for index in range(int(request.readline())):
        for name in ("input", "answer", "output")[:files]:
            with open(name, "wb") as file:
                file.write(request.read(int(request.readline())))
        limit, data = each, request.read(int(request.readline()))
        os.ftruncate(streams[0], os.pwrite(streams[0], data, 0))
        for version in versions:
            if timeouts[version] >= PATIENCE or micros_left <= 0:
                continue
            status, micros = forked(codes[version], streams, limit / 1000)
            output = b"" if status else os.pread(streams[1], os.fstat(streams[1]).st_size, 0)
            sizes = SIZES.unpack_from(shared)
            head = struct.pack("=7i", index, version, status, micros, len(output), *sizes)
            report.write(head + output + shared[SIZES.size : SIZES.size + sum(sizes)])
            report.flush()
            micros_left -= micros
            timeouts[version] += (status == TIMED_OUT) * (PATIENCE if version else 1)
            if version == 0 and status:
                break
            if version == 0:
                limit = micros * SLOWDOWN // 1000 + GRACE_MS


def scratch_file(name: str) -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create(name)
    return os.open(f"pctool_{name}", os.O_RDWR | os.O_CREAT)


def main() -> None:
    if "PCTOOL_MUTANT" in os.environ:
        run(compiled(int(os.environ["PCTOOL_MUTANT"])))
        return
    for module in PLAN["imports"]:  # once here, and not in every child
        with contextlib.suppress(ImportError):
            __import__(module)
    vars(os)["_exit"] = leave
    streams = [scratch_file("input"), scratch_file("output"), os.open(os.devnull, os.O_WRONLY)]
    # Streams of its own, so that the program finds sys.stdin and sys.stdout unused.
    with os.fdopen(os.dup(0), "rb") as request, os.fdopen(os.dup(1), "wb") as report:
        serve(request, report, streams)


if __name__ == "__main__":
    main()
