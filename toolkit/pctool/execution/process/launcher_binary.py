"""Compiling the launcher. This imports little, so that it can begin while pctool starts."""

import functools
import shutil
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from pctool.base.machine import run_tool

DRIVERS = Path(__file__).with_name("drivers")
SOURCE = DRIVERS / "launcher.c"
_COMPILE_SECONDS = 120

_compiling = threading.Lock()


def c_compiler() -> str | None:
    return next(filter(None, map(shutil.which, ("gcc", "cc", "clang", "g++"))), None)


def compiled(compiler: str) -> bytes | None:
    with _compiling:
        return _compile(compiler)


def compile_ahead() -> None:
    """Every other compiler waits for the launcher, and a core is idle during the imports."""

    def attempt() -> None:
        with suppress(OSError):  # It comes up again when the launcher is needed.
            if compiler := c_compiler():
                compiled(compiler)

    threading.Thread(target=attempt).start()


@functools.cache
def _compile(compiler: str) -> bytes | None:
    with tempfile.TemporaryDirectory(prefix="pctool-") as folder:
        binary = Path(folder, "launcher")
        command = [compiler, "-x", "c", "-pipe", "-o", str(binary), str(SOURCE)]
        try:
            run_tool(command, _COMPILE_SECONDS).check_returncode()
        except subprocess.SubprocessError:
            return None
        return binary.read_bytes()
