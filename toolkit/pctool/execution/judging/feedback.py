"""What a checker or an interactor leaves in its folder for the next pass."""

import os
from pathlib import Path

from pctool.execution.cache.store import make_open_folder
from pctool.execution.jobs import MIB, Feedback, NextPass
from pctool.execution.process.runs import Process, left_file

NEXT_INPUT = "nextpass.in"

_MOST_FILES, _MOST_MIB = 1000, 1024


class BadFeedback(Exception):
    """Its text follows the program's name in a judge error."""


def given_names(passes: int) -> tuple[str, str, str]:
    """Of the input, the output and the answer. They lie among the files that the program keeps."""
    mark = "pctool-" * (passes > 1)
    return f"{mark}input", f"{mark}output", f"{mark}answer"


def next_pass(process: Process, is_accepted: bool) -> NextPass | None:
    """None unless the program, which has ended, asked for one."""
    given = left_file(process, NEXT_INPUT)
    if given is None:
        return None
    if not is_accepted:
        raise BadFeedback(f"did not accept the output, but wrote {NEXT_INPUT}")
    folder, store = process.slot.folder, process.worker.store
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    names = sorted(path.relative_to(folder).as_posix() for path in paths)
    ours = (NEXT_INPUT, *given_names(passes=2))
    kept = {n: path for n in names if n not in ours and (path := left_file(process, n))}
    if len(kept) > _MOST_FILES or sum(p.stat().st_size for p in kept.values()) > _MOST_MIB * MIB:
        raise BadFeedback(f"left over {_MOST_FILES} files or {_MOST_MIB} MiB for the next pass")
    feedback = tuple((name, store.put_file(path)) for name, path in kept.items())
    return NextPass(store.put_file(given), feedback)


def restore(process: Process, feedback: Feedback) -> None:
    """Writable by all, as in a sandbox the program may run as another user."""
    folder = process.slot.folder
    for name, blob in feedback:
        for parent in reversed(Path(name).parents):
            if not (folder / parent).is_dir():
                make_open_folder(folder / parent)
        process.worker.store.copy_to(blob, folder / name)
        (folder / name).chmod(0o666)
