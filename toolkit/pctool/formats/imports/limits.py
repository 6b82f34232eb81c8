"""Bounds on the work that a stranger's files can cause."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_bytes

MAX_PROGRAM_BYTES = 16 << 20
MAX_STATEMENT_BYTES = 1 << 20  # with the files that it includes
MAX_PARSING_SECONDS = 10  # of CPU, for one statement, program or pattern


class _OutOfTime(BaseException):
    """No Exception, so that a library's own handlers let it through."""


def too_large(path: Path, limit: int) -> UserError:
    message = f"it is larger than the limit of {limit >> 20} MiB"
    return UserError(Location(path), message, "make it smaller in a copy", "too-large")


def read_at_most(path: Path, limit: int) -> bytes:
    if path.stat().st_size > limit:
        raise too_large(path, limit)
    return read_bytes(path)


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Stops work on text that was made to be slow. It may not be nested."""

    def stop(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, MAX_PARSING_SECONDS)
    try:
        yield
    except (_OutOfTime, RecursionError):
        message = f"it is nested too deeply, or takes over {MAX_PARSING_SECONDS} seconds to read"
        raise UserError(Location(path), message, "simplify it in a copy", "too-large") from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
