"""The files to import: a folder or a file as it lies, or a zip unpacked out of the way."""

import errno
import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pctool.base.errors import Location, UserError
from pctool.base.text import escape
from pctool.contest.folders import visible_entries

MAX_UNPACKED_BYTES = 4 << 30
MAX_UNPACKED_FILES = 200_000
MAX_DEPTH = 40
_MAX_LINK_BYTES = 4096
# zipfile raises RuntimeError for a password, and its subclass for an unknown compression.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
_UNTRUSTED = "ask its maker for a sound one; if you trust it, unpack it and import the folder"


@dataclass
class Scratch:
    """Where zips are unpacked. The limits hold for all of them together."""

    folder: Path
    size: int = 0
    count: int = 0
    archives: dict[Path, Path] = field(default_factory=dict)  # by the folder that each went to

    def shown(self, path: Path) -> Path:
        """An unpacked file as its user knows it, like contest.zip/a/problem.yaml."""
        for folder, archive in self.archives.items():
            if path.is_relative_to(folder):
                return self.shown(archive / path.relative_to(folder))
        return path

    def unpack(self, archive: Path) -> Path:
        folder = self.folder / str(len(self.archives))
        folder.mkdir(parents=True)
        self.archives[folder] = archive
        try:
            with zipfile.ZipFile(archive) as opened:
                sizes = [entry.file_size for entry in opened.infolist()]
                # zipfile never gives more than the declared size, so a lie gains nothing.
                self.charge(sum(sizes), len(sizes), archive)
                _extract(opened, folder, archive)
        except _DAMAGE as error:
            # A wrong offset and bad bzip2 data are OSErrors, and so is a full disk.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            message = f"the zip cannot be read: {escape(str(error))[:200]}"
            raise UserError(Location(archive), message, _UNTRUSTED, "bad-zip") from None
        return folder

    def charge(self, size: int, count: int, archive: Path) -> None:
        self.size += size
        self.count += count
        if self.size > MAX_UNPACKED_BYTES or self.count > MAX_UNPACKED_FILES:
            message = (
                f"it unpacks to {self.size / (1 << 30):,.1f} GiB in {self.count:,} files; "
                f"the limits are {MAX_UNPACKED_BYTES >> 30} GiB and {MAX_UNPACKED_FILES:,} files"
            )
            raise UserError(Location(archive), message, _UNTRUSTED, "unsafe-source")


@dataclass(frozen=True)
class Source:
    path: Path  # absolute: a folder, or a file that is not a zip
    name: str  # of the folder, or of the file without its suffix
    scratch: Scratch
    root: Path  # the real folder that all of its files lie in

    @property
    def is_unpacked(self) -> bool:
        return self.path.is_relative_to(self.scratch.folder)

    def inner(self, path: Path) -> "Source":
        """A folder or a zip inside this source."""
        if is_zip(path):
            return open_source(path, self.scratch)
        return Source(path, path.name, self.scratch, self.root)

    def holds(self, path: Path) -> bool:
        """Whether this is one of its files. Ask before reading one that another file names."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.root) and os.access(real, os.F_OK) and real.is_file()


def is_zip(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def open_source(path: Path, scratch: Scratch) -> Source:
    if not path.is_dir() and not path.is_file():
        message = "it is neither a folder nor a file" if path.exists() else "it does not exist"
        raise UserError(Location(path), message, "name a folder or a .zip")
    name = path.name if path.is_dir() else path.stem
    if is_zip(path):
        path = scratch.unpack(path)
    if path.is_dir():
        _refuse_strange_files(path, path.resolve(), scratch)
    return Source(path, name, scratch, (path if path.is_dir() else path.parent).resolve())


def entries(folder: Path) -> list[Path]:
    """In natural order, without hidden files and what editors and archivers leave behind."""
    return [path for path in visible_entries(folder) if path.name != "__MACOSX"]


def files_under(folder: Path) -> Iterator[Path]:
    """At any depth. A link that leads nowhere is among them."""
    for path in entries(folder):
        if path.is_dir():
            yield from files_under(path)
        else:
            yield path


def _refuse_strange_files(folder: Path, root: Path, scratch: Scratch) -> None:
    """After this, a walk of the visible files ends, never blocks, and stays in the source."""
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(folder, (root,))]
    linked = 0
    while waiting:
        parent, above = waiting.pop()
        if len(above) > MAX_DEPTH:
            raise _unsafe(parent, f"folders are nested over {MAX_DEPTH} deep", "flatten them")
        for path in entries(parent):
            real = above[-1] / path.name
            if path.is_symlink():
                real = Path(os.path.realpath(path))
                _refuse_escape(path, real, root, scratch)
            is_linked = real != root / path.relative_to(folder)
            if is_linked and folder in scratch.archives and path.is_file():
                scratch.charge(path.stat().st_size, 1, folder)  # it will be copied
            if path.is_dir():
                linked += is_linked
                if real in above or linked > MAX_UNPACKED_FILES // 10:
                    raise _unsafe(path, "links lead to this folder without end", "delete the link")
                waiting.append((path, (*above, real)))
            elif path.exists() and not path.is_file():
                raise _unsafe(path, "it is neither a file nor a folder", "move it away")


def _refuse_escape(link: Path, real: Path, root: Path, scratch: Scratch) -> None:
    # In a folder, a link to a file of its maker's machine is common, and is only a missing file.
    if not real.is_relative_to(root) and (real.exists() or link.is_relative_to(scratch.folder)):
        remedy = "if you trust it, make a copy with `cp -RL` and import that"
        raise _unsafe(link, f"this link leads out of the source, to {link.readlink()}", remedy)


def _unsafe(path: Path, message: str, remedy: str) -> UserError:
    return UserError(Location(path), escape(message), remedy, "unsafe-source")


def _extract(opened: zipfile.ZipFile, folder: Path, archive: Path) -> None:
    """Links are made last and never below a link, so nothing is written through one."""
    members = [(entry, _inner_path(entry, archive)) for entry in opened.infolist()]
    links = []
    for entry, name in members:
        if entry.filename.endswith(("/", "\\")):
            continue
        target = folder / name
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with opened.open(entry) as member, target.open("xb") as stream:
                while piece := member.read(1 << 20):
                    stream.write(piece)
        except (FileExistsError, NotADirectoryError):
            raise _unsafe(archive, f"it holds '{name}' twice", _UNTRUSTED) from None
        if stat.S_ISLNK(entry.external_attr >> 16) and 0 < entry.file_size < _MAX_LINK_BYTES:
            links.append(target)
    for link in links:
        destination = os.fsdecode(link.read_bytes())
        link.unlink()
        link.symlink_to(destination)
    for link in links:
        if not Path(os.path.realpath(link)).is_relative_to(folder.resolve()):
            message = f"its link '{link.relative_to(folder)}' leads out of it"
            raise _unsafe(archive, message, _UNTRUSTED)


def _inner_path(entry: zipfile.ZipInfo, archive: Path) -> PurePosixPath:
    name = PurePosixPath(entry.filename.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or entry.filename[1:3] in (":/", ":\\"):
        raise _unsafe(archive, f"its path '{entry.filename[:200]}' leads out of it", _UNTRUSTED)
    if len(name.parts) > MAX_DEPTH or any(len(part.encode()) > 255 for part in name.parts):
        raise _unsafe(archive, f"its path '{entry.filename[:200]}' is too long", _UNTRUSTED)
    return name
