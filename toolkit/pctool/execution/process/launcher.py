"""Our end of a launcher: a small resident process that starts programs and measures them.

A request is one message of NUL-ended fields, with three streams attached; a report is one line of
words. The launcher ends its program as soon as our socket closes, as it does even on kill -9.
"""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import MachineError, UserError
from pctool.base.files import digest_file, digest_values
from pctool.base.machine import kill_tree
from pctool.execution.cache.results import Cache
from pctool.execution.cache.store import Store
from pctool.execution.jobs import Blob
from pctool.execution.process.launcher_binary import DRIVERS, SOURCE, c_compiler, compiled
from pctool.execution.process.sandbox import TRUST_REMEDY

_MESSAGE_BYTES = 1 << 17
_LONGEST_MS = 10**12
_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    env: Mapping[str, str]
    folder: str
    cpu: float  # seconds, at which it is killed
    wall: float
    memory: int  # MiB
    stack: int
    file_size: int
    drained: bool = True  # we read its stdout, so a wait for us there is not its own time
    patience: int = 5  # times the wall limit, after which it is given up as kept from a core

    def encode(self) -> bytes:
        limits = (self.cpu, self.wall, self.wall * self.patience)
        times = (int(min(seconds * 1000, _LONGEST_MS)) for seconds in limits)
        sizes = (int(mib * 1024) for mib in (self.memory, self.stack, self.file_size))
        fields = [*map(str, (*times, *sizes, int(self.drained))), self.folder]
        fields += [str(len(self.argv)), *self.argv]
        fields += ["", *(f"{name}={value}" for name, value in self.env.items()), ""]
        message = os.fsencode("\0".join(fields))
        if len(message) > _MESSAGE_BYTES or message.count(0) != len(fields) - 1:
            raise UserError(
                None,
                "a program's arguments hold a NUL character, or exceed 128 KiB",
                "pass shorter, plain values",
            )
        return message


@dataclass(frozen=True)
class Report:
    ending: str  # exited; stopped by us; or a limit: cpu, memory, wall, starved
    exit_code: int
    cpu: float
    wall: float
    busy: float  # seconds in which it ran, or was ready to
    memory: float
    exec_error: int
    dirty: bool  # something was left in its folder

    @property
    def was_delayed(self) -> bool:
        """Whether it spent a fair part of its time waiting for a core."""
        return self.busy - self.cpu > 0.1 * self.wall


class Launcher:
    def __init__(self, argv: Sequence[str]) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            # In a session of its own, Ctrl-C reaches only pctool, which then ends things in order.
            self._process = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={},
                start_new_session=True,
            )

    def fileno(self) -> int:
        return self._socket.fileno()

    def start(self, command: Command, streams: Sequence[int]) -> None:
        try:
            socket.send_fds(self._socket, [command.encode()], streams)
        except ConnectionError:
            raise self._failure() from None

    def report(self) -> Report:
        try:
            ending, *numbers = self._socket.recv(200).split()
            status, cpu, wall, busy, memory, exec_error, dirty = map(int, numbers)
        except (ConnectionError, ValueError):
            raise self._failure() from None
        code = os.waitstatus_to_exitcode(status)
        times = (cpu / 1e6, wall / 1e6, busy / 1e6)
        return Report(ending.decode(), code, *times, memory / 1024, exec_error, bool(dirty))

    def stop(self, once_idle: bool = False) -> None:
        """End the running program; its report still comes."""
        with suppress(ConnectionError):
            self._socket.send(b"i" if once_idle else b"k")

    def stop_if_stuck(self) -> None:
        """End the program, as at its wall limit, if it has done nothing for the last second."""
        with suppress(ConnectionError):
            self._socket.send(b"w")

    def hang_up(self) -> None:
        """End the launcher and its program. Any thread may call this."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """Wait for the launcher to end, and return its last words."""
        self.hang_up()
        self._socket.close()
        if self._process.returncode is not None:
            return ""
        try:
            return (
                self._process.communicate(timeout=_PATIENCE_SECONDS)[1]
                .decode(errors="replace")
                .strip()
            )
        except subprocess.TimeoutExpired:
            kill_tree(self._process.pid)
            return ""

    def _failure(self) -> MachineError:
        words = self.close()
        if words.startswith("bwrap:"):
            return MachineError(
                None,
                f"the sandbox does not start: {words}",
                f"install bubblewrap 0.8 or newer, and allow user namespaces; {TRUST_REMEDY}",
                "sandbox-unavailable",
            )
        return MachineError(
            None,
            f"the process that watches programs was ended from outside\n{words}".strip(),
            "run the command again",
        )


def install_launcher(store: Store, cache: Cache) -> tuple[str, ...]:
    """Put a launcher in the session's folder, and return the command that starts it."""
    target = store.folder / "launcher"
    if binary := _launcher_binary(store, cache):
        store.copy_to(binary, target, executable=True)
        if os.access(target, os.X_OK):
            return (str(target),)
    shutil.copyfile(DRIVERS / "plain_launcher.py", target)
    return (sys.executable, "-I", "-S", str(target))


def _launcher_binary(store: Store, cache: Cache) -> Blob | None:
    compiler = c_compiler()
    if compiler is None:
        return None
    key = digest_values(digest_file(SOURCE), digest_file(Path(compiler)))
    binary: Blob | None = cache.get([key]).get(key)
    if binary is None and (data := compiled(compiler)):
        binary = store.put(data)
        cache.put(key, binary)
    return binary
