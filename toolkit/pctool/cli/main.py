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
_PATH_FAULTS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)


def main() -> NoReturn:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    # Start-up makes much that lives to the end; by default the collector goes over it many times.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    from pctool.cli.app import app_for

    arguments = arguments or ["--help"]
    as_json = "--json" in arguments
    try:
        status = app_for(arguments)(arguments, prog_name="pctool", standalone_mode=False) or 0
    except output.Finished as finished:
        return finished.status
    except KeyboardInterrupt:
        status = output.INTERRUPTED_STATUS
    except Exception as error:
        if os.environ.get("PCTOOL_DEBUG"):
            raise
        finding = finding_from(_explained(error))
        output.stop(finding, as_json)
        return int(finding.severity)
    if status == output.INTERRUPTED_STATUS:
        output.stop(output.INTERRUPTED, as_json)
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
