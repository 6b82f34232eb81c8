"""Repeating what `compare` or `check` last said, when nothing that it depends on has changed.

A record is kept of a command that passed, changed no file, and left each of its results in the
cache. It holds while the problems' files keep their dates, and while each program and toolchain,
loaded again, is the same. Nothing here may import typer or pydantic: they are most of a start.
"""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from importlib.util import find_spec
from pathlib import Path

from pctool.base.errors import UserError
from pctool.base.files import digest, digest_values
from pctool.base.observations import observing
from pctool.base.resources import TEMPLATES
from pctool.base.stamps import Stamp, stamp_trees
from pctool.cli import output
from pctool.contest.root import CACHE_FOLDER, contest_root, problem_trees
from pctool.execution.cache.epoch import epoch

_RECORDS = "replays"


def replay_or_run(arguments: Sequence[str], start: str, run: Callable[[], int]) -> int:
    """The exit status. `start` is the folder that the command works in."""
    try:
        with chdir(start):
            here = Path.cwd()
            root = contest_root(here)
            path = root / CACHE_FOLDER / _RECORDS / digest_values(arguments, str(here))
            before = _state(root)
            lines = _recorded_lines(path, before)
    except (OSError, UserError):  # The command itself explains what is wrong.
        return run()
    if lines is not None:
        for line in lines:
            output.write_line(*line)
        return 0
    if not (root / CACHE_FOLDER).exists():
        from pctool.execution.process.launcher_binary import compile_ahead

        compile_ahead()
    with observing() as observations, output.recording() as lines:
        status = run()
    if status == 0 and observations.is_repeatable and before.is_settled and _state(root) == before:
        record = pickle.dumps((observations.made, lines))
        with suppress(OSError):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(_seal(before, record) + b"\n" + record)
    return status


def _state(root: Path) -> Stamp:
    packages = (find_spec(name) for name in ("pctool", "pcgen"))
    own = [Path(package.origin).parent for package in packages if package and package.origin]
    files = stamp_trees([*problem_trees(root), *own, TEMPLATES], skipped=[CACHE_FOLDER])
    terminal = [(stream.isatty(), stream.encoding) for stream in (sys.stdout, sys.stderr)]
    process = (sys.executable, sys.version, os.getuid(), dict(os.environ), terminal)
    whole = digest_values(files.digest, epoch(root / CACHE_FOLDER), process)
    return Stamp(whole, files.is_settled)


def _seal(state: Stamp, record: bytes) -> bytes:
    """It covers inode numbers and change times, so a record that came with a clone is not read."""
    return digest(state.digest.encode() + record).encode()


def _recorded_lines(path: Path, state: Stamp) -> list[tuple[str, bool]] | None:
    # Whatever stops a program from loading now, the command will meet it too, and explain it.
    with suppress(Exception):
        seal, _, record = path.read_bytes().partition(b"\n")
        if state.is_settled and seal == _seal(state, record):
            observations, lines = pickle.loads(record)
            if all(each.still_holds() for each in observations):
                return list(lines)
    return None
