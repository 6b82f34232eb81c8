"""This machine's cores, memory and load, and ending process trees.

psutil is imported late, as most short commands need none of this.
"""

import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

_SHORTEST_WATCH_SECONDS = 0.1  # The kernel counts in hundredths of a second.
_IDLE_TIMES = ("idle", "iowait", "guest", "guest_nice")  # A guest's time is in `user` too.


def usable_cores() -> int:
    import psutil

    return len(psutil.Process().cpu_affinity())


def physical_cores() -> int:
    """Among the usable ones. Two threads of one core slow each other, in CPU time too."""
    import psutil

    logical = psutil.cpu_count() or 1
    return max(1, usable_cores() * (psutil.cpu_count(logical=False) or logical) // logical)


def free_memory_mib() -> int:
    import psutil

    return psutil.virtual_memory().available >> 20


class LoadWatch(NamedTuple):
    """A moment, from which to tell how much other work there has been on the usable cores."""

    clock: float
    foreign_seconds: float

    @classmethod
    def start(cls) -> "LoadWatch":
        import psutil

        this = psutil.Process()
        own = 0.0
        for process in (this, *this.children(recursive=True)):
            with suppress(psutil.Error):
                times = process.cpu_times()
                own += times.user + times.system + times.children_user + times.children_system
        usable = set(this.cpu_affinity())
        busy = sum(
            seconds
            for core, spent in enumerate(psutil.cpu_times(percpu=True))
            for kind, seconds in spent._asdict().items()
            if core in usable and kind not in _IDLE_TIMES
        )
        return cls(time.monotonic(), busy - own)

    def was_loaded(self) -> bool:
        return self.was_loaded_until(LoadWatch.start(), physical_cores())

    def was_loaded_until(self, end: "LoadWatch", cores: int) -> bool:
        """Whether other work left less than half of one core free."""
        seconds = end.clock - self.clock
        taken = end.foreign_seconds - self.foreign_seconds
        return seconds >= _SHORTEST_WATCH_SECONDS and taken > (cores - 0.5) * seconds


def kill_tree(pid: int) -> None:
    """End a child of ours that has not been waited for, and all that it has started."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        root.suspend()  # so that it starts no more
        for process in (*root.children(recursive=True), root):
            with suppress(psutil.Error):
                process.kill()


def run_tool(
    command: Sequence[str],
    seconds: float,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """As `subprocess.run`, which on a timeout would leave a wrapper's children running."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=nothing, stdout=pipe, stderr=pipe, cwd=cwd, env=env
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=seconds)
        except BaseException:
            if process.returncode is None:
                kill_tree(process.pid)
            raise
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
