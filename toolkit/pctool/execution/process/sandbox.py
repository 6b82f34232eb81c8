"""The bubblewrap command that isolates a launcher, and so every program that it starts."""

import functools
import os
import random
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import MachineError
from pctool.execution.jobs import MIB

SCRATCH = "/scratch"
SCRATCH_MIB = 128
MAX_PROCESSES = 128  # threads count too
TRUST_REMEDY = (
    "or, if you trust an imported problem, remove `sandbox: true` from its problem.yaml "
    "or use `pctool import --trust`"
)

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_TOOL_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
_SPARE_USERS = range(1 << 30, 1 << 31)


@dataclass(frozen=True)
class View:
    """What a program sees besides the system: its own folder, and its language's tools."""

    folder: Path
    tools: tuple[str, ...]
    isolated: bool  # if not, it sees everything
    writable: bool = False


def sandboxed(
    launcher: Sequence[str], view: View, shared: Path | None, session: Path
) -> Sequence[str]:
    bubblewrap = _bubblewrap()
    # Installed setuid, it refuses --size, and cannot do --disable-userns.
    setuid = bool(Path(bubblewrap).stat().st_mode & stat.S_ISUID)
    size = () if setuid else ("--size", str(SCRATCH_MIB * MIB))
    identity, user = _identity(setuid)
    if user and view.writable:
        _hand_over(view.folder, user)
    tools = (*view.tools, *([sys.executable] if launcher[0] == sys.executable else []))
    system, hidden = _system_mounts(tools, session.parents[2])
    mounts = [
        *system,
        *(word for folder in hidden for word in ("--tmpfs", folder)),
        *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
        *("--perms", "0777", *size, "--tmpfs", SCRATCH),
        *_bind(Path(launcher[-1])),
        *_bind(view.folder, view.writable),
        *(_bind(shared, writable=True) if shared else ()),
        *(word for folder in (*hidden, "/") for word in ("--remount-ro", folder)),
        *("--chdir", "/"),
    ]
    # Outside a user namespace, the cap would count all of the user's processes.
    cap = 0 if setuid and not user and _has_no_user_namespaces() else MAX_PROCESSES
    # As process 1 the launcher takes no signal from inside, and its end is everyone's end.
    apart = ("--as-pid-1", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts")
    return (bubblewrap, *identity, *apart, *mounts, *launcher, str(cap), str(user))


def _bubblewrap() -> str:
    if path := shutil.which("bwrap"):
        return path
    raise MachineError(
        None,
        "programs cannot be isolated, as bubblewrap is not installed",
        f"install it (on Debian or Ubuntu: apt install bubblewrap); {TRUST_REMEDY}",
        "sandbox-unavailable",
    )


def _identity(setuid: bool) -> tuple[tuple[str, ...], int]:
    """Options for bubblewrap, and the user that programs become, if any."""
    if os.geteuid():
        return ("--unshare-user-try",) if setuid else ("--unshare-user", "--disable-userns"), 0
    # The kernel caps no processes of root's, so programs run as a user who owns nothing.
    needed = ("CAP_SETUID", "CAP_SETGID", "CAP_KILL")
    options = ("--cap-drop", "ALL", *(word for name in needed for word in ("--cap-add", name)))
    return options, random.SystemRandom().choice(_SPARE_USERS)


def _hand_over(folder: Path, user: int) -> None:
    """A build script may change its own files, as by `chmod +x run`."""
    with suppress(OSError):  # Not every file system has owners.
        for parent, folders, files in os.walk(folder):
            for name in (*folders, *files):
                os.lchown(Path(parent, name), user, user)


def _has_no_user_namespaces() -> bool:
    most = Path("/proc/sys/user/max_user_namespaces")
    return not most.exists() or most.read_text() == "0\n"


def _bind(path: Path, writable: bool = False) -> tuple[str, ...]:
    # Left to itself, bubblewrap makes the folders above a mount point for their owner alone.
    return ("--dir", str(path.parent), "--bind" if writable else "--ro-bind", str(path), str(path))


@functools.cache
def _system_mounts(tools: tuple[str, ...], contest: Path) -> tuple[list[str], list[str]]:
    """Options that show the system, and the folders in it that must be covered up."""
    hidden: list[str] = []
    options: list[str] = []
    shown: list[Path] = []
    wanted = (*map(Path, _SYSTEM), *Path("/etc").glob("java*"), *_tool_folders(tools))
    for path in wanted:
        if not path.exists() or any(path.is_relative_to(other) for other in shown):
            continue
        shown.append(path)
        if path.is_symlink() and path.resolve().is_relative_to("/usr"):
            options += ["--dir", str(path.parent), "--symlink", str(path.resolve()), str(path)]
        else:
            options += _bind(path)
    # A contest may itself lie under /usr, as is usual in containers.
    for private in sorted({contest, Path.cwd(), Path.home(), Path("/usr/src")}):
        exposed = any(other in private.parents for other in shown)
        covered = any(private.is_relative_to(other) for other in hidden)
        if exposed and not covered and private.is_dir() and not _holds_tools(private, tools):
            hidden.append(str(private))
    return options, hidden


def _holds_tools(folder: Path, tools: tuple[str, ...]) -> bool:
    needed = (*map(Path, ("/usr/bin", "/usr/lib")), *(Path(tool).resolve() for tool in tools))
    return any(path.is_relative_to(folder) for path in needed)


def _tool_folders(tools: tuple[str, ...]) -> Iterator[Path]:
    """The parts of each tool's installation, along the whole chain of links that leads to it."""
    for path in map(Path, tools):
        chain = [path]
        while chain[-1].is_symlink():
            chain.append(Path(os.path.normpath(chain[-1].parent / chain[-1].readlink())))
        for link in (*chain, path.resolve()):
            if link.parent.name == "bin":
                yield from (link.parents[1] / part for part in _TOOL_PARTS)
            else:
                yield link
