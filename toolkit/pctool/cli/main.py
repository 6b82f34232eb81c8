"""The entry point. Whatever stops a command ends here, as a short message and an exit status."""

import errno
import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from pctool.base.errors import Location, MachineError, PctoolError, UserError, as_pctool_error
from pctool.base.findings import finding_from
from pctool.cli import output

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_REPLAYED = frozenset(("compare", "check"))
_NEVER_REPLAYED = frozenset(("--no-cache", "--help", "-h"))
_PATH_FAULTS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)


def main() -> NoReturn:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    # Start-up makes much that lives to the end; by default the collector goes over it many times.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Or pydantic would read the metadata of every installed package, to look for plugins.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
    status = run(sys.argv[1:], may_replay=True)
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str], may_replay: bool = False) -> int:
    arguments = arguments or ["--help"]
    as_json = "--json" in arguments
    try:
        return _replayed_command(arguments) if may_replay else _command(arguments)
    except KeyboardInterrupt:
        output.stop(output.INTERRUPTED, as_json)
        return output.INTERRUPTED_STATUS
    except Exception as error:
        if os.environ.get("PCTOOL_DEBUG"):
            raise
        finding = finding_from(_explained(error))
        output.stop(finding, as_json)
        return int(finding.severity)


def _replayed_command(arguments: list[str]) -> int:
    start, words = (arguments[1:2], arguments[2:]) if arguments[0] == "-C" else (["."], arguments)
    if _REPLAYED.isdisjoint(words[:1]) or not _NEVER_REPLAYED.isdisjoint(words):
        return _command(arguments)
    from pctool.cli.replay import replay_or_run

    return replay_or_run(words, start[0], lambda: _command(arguments))


def _command(arguments: list[str]) -> int:
    from pctool.cli.app import app_for

    try:
        status = app_for(arguments)(arguments, prog_name="pctool", standalone_mode=False) or 0
    except output.Finished as finished:
        return finished.status
    if status == output.INTERRUPTED_STATUS:  # as typer reports Ctrl-C
        raise KeyboardInterrupt
    return int(status)


def _explained(error: Exception) -> PctoolError:
    from typer import TyperException

    if isinstance(error, TyperException):
        command = getattr(getattr(error, "ctx", None), "command_path", "pctool")
        return UserError(None, error.format_message(), f"see `{command} --help`", code="usage")
    if isinstance(error, OSError):
        return _explained_os_error(error)
    return as_pctool_error(error)


def _explained_os_error(error: OSError) -> PctoolError:
    name = error.filename2 or error.filename
    location = Location(Path(name)) if isinstance(name, str) else None
    cause = error.strerror or str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        remedy = "free some space (.pctool/ can always be deleted), then run the command again"
        return MachineError(location, cause, remedy, code="disk-full")
    if isinstance(error, _PATH_FAULTS):
        return UserError(location, cause, "check the path")
    return MachineError(location, cause, "check the permissions and the disk, then try again")
