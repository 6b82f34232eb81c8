"""Stands in for a mutated Python program, and forks once for each trial.

It runs under the solution's interpreter, with `pctool_mutants.json` beside it. hosts.py has the
protocol.
"""

import atexit
import contextlib
import json
import os
import signal
import sys
import tempfile
import threading
import types
from pathlib import Path

WALL_FACTOR, SLOWDOWN, GRACE_MS = 20, 10, 40
PLAN = json.loads(Path(__file__).with_name("pctool_mutants.json").read_bytes())


def compiled(mutant: int) -> types.CodeType:
    source = PLAN["source"].encode("latin-1")
    start, end, replacement = PLAN["edits"].get(str(mutant), (0, 0, ""))
    return compile(source[:start] + replacement.encode("latin-1") + source[end:], __file__, "exec")


def run(code: types.CodeType) -> None:
    program = types.ModuleType("__main__")
    program.__file__ = __file__
    sys.modules["pctool_server"], sys.modules["__main__"] = sys.modules["__main__"], program
    exec(code, vars(program))


def trial(code: types.CodeType, given: int, printed: int, seconds: float) -> None:
    """In the child: ends as the interpreter would, without its slow clean-up."""
    status = 1
    try:
        for source, target in ((given, 0), (printed, 1), (os.open(os.devnull, os.O_WRONLY), 2)):
            os.dup2(source, target)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * WALL_FACTOR + 1)
        try:
            run(code)
        except SystemExit as stop:
            if stop.code:
                raise
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        atexit._run_exitfuncs()
        vars(sys.modules["__main__"]).clear()  # closes, and so flushes, the program's own streams
        with contextlib.suppress(ValueError):
            sys.stdout.flush()
        status = 0
    finally:
        os._exit(status)


def refill(file: int, data: bytes) -> None:
    os.ftruncate(file, 0)
    os.pwrite(file, data, 0)
    os.lseek(file, 0, os.SEEK_SET)


def serve(given: int, printed: int) -> None:
    # Streams of its own, so that the program finds sys.stdin and sys.stdout unused.
    with os.fdopen(os.dup(0), "rb") as batch, os.fdopen(os.dup(1), "wb", 0) as report:
        codes = {int(word): compiled(int(word)) for word in batch.readline().split()[1:]}
        for index in range(int(batch.readline())):
            limit, size = map(int, batch.readline().split())
            refill(given, batch.read(size))
            for mutant, code in list(codes.items()):
                os.lseek(given, 0, os.SEEK_SET)
                refill(printed, b"")
                child = os.fork()
                if child == 0:
                    trial(code, given, printed, limit / 1000)
                _, status, used = os.wait4(child, 0)
                output = b"" if status else os.pread(printed, os.fstat(printed).st_size, 0)
                micros = int((used.ru_utime + used.ru_stime) * 1e6)
                head = b"%d %d %d %d %d\n" % (index, mutant, status == 0, micros, len(output))
                report.write(head + output)
                if mutant == 0 and status:
                    break
                if mutant == 0:
                    limit = micros * SLOWDOWN // 1000 + GRACE_MS
                if status:
                    del codes[mutant]


def main() -> None:
    if "PCTOOL_MUTANT" in os.environ:
        run(compiled(int(os.environ["PCTOOL_MUTANT"])))
        return
    for module in PLAN["imports"]:  # once here, and not in every child
        with contextlib.suppress(ImportError):
            __import__(module)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        serve(given.fileno(), printed.fileno())


if __name__ == "__main__":
    main()
