"""Noticing that a build or a run read a file which is not in its program's key.

No key could tell when such a result goes stale, so it is not remembered.
"""

import os
import re
from pathlib import Path

from pctool.execution.languages.headers import prerequisites
from pctool.execution.languages.outside import SYSTEM, stamp_of
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import third_party_modules
from pctool.execution.process.launcher_binary import DRIVERS

# GCC appends to this file what -MMD would list, also from inside a build script.
HEADER_LOG_VARIABLE = "DEPENDENCIES_OUTPUT"

_SITE, _LOG = "pctool-site", "reads"
_SYSTEM_FOLDERS = ("/usr/lib/", "/usr/share/", "/lib/", "/etc/", "/proc/", "/sys/", "/dev/")
# Watching slows a program a little, so one that has no way to a file is left alone.
_MAY_READ = re.compile(
    rb"\bopen\s*\((?!0)|\bexec\b|sys\.path|__import__|\b(?:importlib|runpy|site|pathlib|io|os)\b"
)


def watch_python(program: Program, folder: Path) -> dict[str, str]:
    """Prepare the build's folder, and return the variables that its runs need."""
    sources = [data for name, data in program.files.items() if name.endswith(".py")]
    if not (any(map(_MAY_READ.search, sources)) or third_party_modules(program.files)):
        return {}
    known = {str(path) for path in (*_foreseen(program), *program.surroundings.written)}
    site = folder / _SITE
    site.mkdir(exist_ok=True)
    call = f"\nwatch({str(site / _LOG)!a}, set({sorted(known)!a}), {_SYSTEM_FOLDERS!a})\n"
    (site / "sitecustomize.py").write_text((DRIVERS / "note_reads.py").read_text() + call)
    # Bytecode would hide an edit made within the same second.
    unwritten = {"PYTHONDONTWRITEBYTECODE": "1"} if program.outside else {}
    return {"PYTHONPATH": str(site), **unwritten}


def unforeseen_read(folder: Path) -> str | None:
    """A file that some run of this build has read."""
    try:
        return os.fsdecode((folder / _SITE / _LOG).read_bytes()).partition("\n")[0]
    except OSError:
        return None


def unforeseen_header(program: Program, log: Path, folder: Path) -> str | None:
    """`folder` is the build's; those of other builds lie beside it."""
    if not log.is_file():
        return None
    rules = os.fsdecode(log.read_bytes())
    log.unlink()
    known = _foreseen(program)
    for path in (Path(os.path.normpath(folder / name)) for name in prerequisites(rules)):
        usual = path.is_relative_to(folder.parent) or SYSTEM.match(str(path))
        if not usual and path not in known and path.exists():
            return str(path)
    return None


def has_changed(program: Program) -> bool:
    """Whether an outside file was edited since the program's key was made."""
    return any(stamp_of(file.path) != file.stamp for file in program.outside)


def not_its_own(path: object) -> str:
    return f"needs {path}, which is not among its own files"


def _foreseen(program: Program) -> set[Path]:
    return set() if program.language.self_contained else {file.path for file in program.outside}
