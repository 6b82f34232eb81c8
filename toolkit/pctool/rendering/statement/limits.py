"""Running pandoc and Typst within limits: a few lines of input can make either grow without end."""

import signal
import subprocess

from pctool.base.errors import Location, UserError

CPU_SECONDS = {"pandoc": 10, "Typst": 60}  # Typst sets a whole booklet at once
MEMORY_MIB = 1024
# Only for a tool that hangs. It is long, so that a busy machine refuses no statement.
WALL_SECONDS = 600

# The statuses with which GHC's and Rust's runtimes and the kernel end a process at a limit.
_AT_LIMIT = (251, -signal.SIGABRT, -signal.SIGSEGV, -signal.SIGXCPU, -signal.SIGKILL)


def run_limited(
    tool: str, command: list[str], stdin: bytes, location: Location | None = None
) -> subprocess.CompletedProcess[bytes]:
    seconds = CPU_SECONDS[tool]
    script = f'ulimit -c 0; ulimit -t {seconds}; ulimit -d {MEMORY_MIB << 10}; exec "$@"'
    try:
        result = subprocess.run(
            ["/bin/sh", "-c", script, tool, *command],
            input=stdin,
            capture_output=True,
            timeout=WALL_SECONDS,
        )
        if result.returncode not in _AT_LIMIT:
            return result
    except subprocess.TimeoutExpired:
        pass
    raise UserError(
        location,
        f"{tool} needs more than {seconds} s or {MEMORY_MIB} MiB for this statement",
        "look for a macro that calls itself, very deep nesting or a huge image",
        "statement-too-complex",
    )
