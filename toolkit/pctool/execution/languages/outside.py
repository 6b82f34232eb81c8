"""Files that a program reads where they lie, since they are not copied into its build.

They are found before anything runs, so that the lock can tell when one has changed. What only a
build or a run reveals is caught by `process.reads`.
"""

import functools
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pctool.base.errors import Location, UserError
from pctool.base.files import digest, digest_file, digest_values
from pctool.base.text import read_bytes
from pctool.execution.languages import commands, headers
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.literals import (
    is_file,
    is_folder,
    is_read,
    is_written,
    literals_in,
    reached,
)
from pctool.execution.languages.sources import (
    EDITS_PATH,
    clean_source,
    module_files,
    rust_files,
    third_party_modules,
)

Kind = Literal["header", "module", "command", "argument", "data"]

# Through these, a compiler finds more than the system's libraries.
LIBRARY_VARIABLES = (
    *headers.SEARCH_VARIABLES,
    "LIBRARY_PATH",
    "CLASSPATH",
    "JDK_JAVAC_OPTIONS",
    "JAVA_TOOL_OPTIONS",
)
SYSTEM = re.compile(
    r"/(?:usr/(?:local/)?(?:include|lib\w*|s?bin|share)|lib\w*|s?bin|etc|proc|sys|dev|nix/store)"
    r"(?:/|$)|.*/(?:site|dist)-packages(?:/|$)"
)
_NAMES_A_PATH = re.compile(rb"""["'`]~?/[^\s"'`/*)]""")
_NAMES_HOME = re.compile(rb"""\bhome\(\)|["'](?:~|HOME|user\.home)["']""")
_BUILD_VARIABLE = re.compile(rb'env!\s*\(\s*"(\w+)"')
_SCRIPTS = ("build", "run", "Makefile", "makefile")
_LIBRARIES = (".class", ".java", ".jar", ".rlib", ".a", ".so", ".o")
_MOST_FILES, _MOST_BYTES, _TEXT_BYTES = 5000, 1 << 30, 1 << 22


@dataclass(frozen=True)
class OutsideFile:
    path: Path
    name: str  # as an include or an import finds it, such as pkg/util.py
    kind: Kind
    digest: str
    stamp: tuple[int, int] | None = field(compare=False)  # from when it was hashed

    def read(self) -> bytes:
        return read_bytes(self.path)


@dataclass(frozen=True)
class Surroundings:
    """All that a program's results depend on, besides its own files and its toolchain."""

    files: tuple[OutsideFile, ...] = ()
    written: frozenset[Path] = frozenset()  # such as a log, which is no part of the program
    machine: str = ""  # a hash of the installed files and the variables that it uses


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns


def compiler_environment(language: Language) -> dict[str, str]:
    dropped = LIBRARY_VARIABLES if language.self_contained else ()
    return {name: value for name, value in os.environ.items() if name not in dropped}


def surroundings_of(
    language: Language,
    root: Path,
    files: Mapping[str, bytes],
    included: frozenset[str],
    args: Sequence[str],
) -> Surroundings:
    """Of the program whose `files` lie under `root`."""
    search = _Search(language, root, files)
    if language.untrusted_root is None:  # or it sees nothing of the user's
        search.follow_commands()
        search.follow_arguments(args)
        search.follow_includes([name for name in files if name not in included])
        search.follow_sources()
    return search.result()


class _Search:
    def __init__(self, language: Language, root: Path, files: Mapping[str, bytes]) -> None:
        self._language, self._root, self._own = language, root, files
        self._texts = {root / name: data for name, data in files.items()}
        self._found: dict[Path, OutsideFile] = {}
        self._bytes = 0
        self._written: set[Path] = set()
        self._installed: list[Path] = []
        self._variables: list[str] = []
        self._words: list[str] = []
        self._library_folders: list[Path] = []
        self._data_folders: list[Path] = []

    def result(self) -> Surroundings:
        installed = list(self._installed)
        if self._language.family != "python":
            installed += headers.system_headers(list(self._texts.values()))
        for name in third_party_modules(self._own):
            installed += (
                p / end for p in _package_folders() for end in (f"{name}.py", f"{name}/__init__.py")
            )
        machine = digest_values(
            [stamp_of(path) for path in installed],
            {name: os.environ.get(name) for name in self._variables},
        )
        return Surroundings(tuple(self._found.values()), frozenset(self._written), machine)

    def follow_commands(self) -> None:
        language = self._language
        self._take_words([*language.compile, *language.flags, *language.run], shell=False)
        for path, text in list(self._texts.items()):
            if path.name in _SCRIPTS or path.suffix == ".sh":
                self._take_script(text)
        class_path = None if language.self_contained else os.environ.get("CLASSPATH")
        if class_path and any(re.search("java|kotlin|scala", word) for word in self._words):
            self._take_words([class_path], shell=False)
        for _, name in commands.option_values(self._words, ("-l",)):
            ends = (f"lib{name}.a", f"lib{name}.so", name.removeprefix(":"))
            self._add_all((f / end for f in self._library_folders for end in ends), "command")
            searched = os.environ.get("LIBRARY_PATH", "").split(":")
            self._installed += (Path(folder, end) for folder in searched if folder for end in ends)

    def follow_arguments(self, args: Sequence[str]) -> None:
        for path in commands.paths_in(args):
            if is_file(path):
                self._add(path, "argument")
            elif self._root.is_relative_to(path):  # It holds the tests too, and the lock.
                self._data_folders.append(path)
            elif not SYSTEM.match(str(path)):
                for file in _files_under(path):
                    self._add(file, "argument", str(file.relative_to(path.parent)))

    def follow_includes(self, compiled: Sequence[str]) -> None:
        names = (*compiled, *(str(p) for p, file in self._found.items() if file.kind == "command"))
        if sources := [name for name in names if name.endswith(headers.SOURCE_SUFFIXES)]:
            environment = compiler_environment(self._language)
            listed = headers.outside_headers(self._own, sources, self._words, environment)
            for path, name in listed.items():
                self._add(path, "header", name)

    def follow_sources(self) -> None:
        """Over and over, as a module may add a folder in which another's import is found."""
        known = None
        while known != (size := (len(self._found), len(self._library_folders))):
            known = size
            for path, text in list(self._texts.items()):
                self._follow_literals(path, text)
                if path.suffix == ".py":
                    self._follow_imports(path, text)
                elif path.suffix == ".rs":
                    self._variables += map(os.fsdecode, _BUILD_VARIABLE.findall(text))
                    self._add_all(rust_files(path, text) if path in self._found else (), "module")
            if self._language.family not in ("c", "python"):
                self._follow_library_names()

    def _take_script(self, text: bytes) -> None:
        if b"\0" not in text:
            self._take_words(commands.words_of_script(os.fsdecode(text)), shell=True)

    def _take_words(self, given: Sequence[str], shell: bool) -> None:
        self._variables += commands.variables_in(given)
        words = commands.split_further(given)
        self._words += words
        if shell or given[0].rpartition("/")[2] in ("sh", "bash", "env", "make"):
            tools = (shutil.which(word) for word in dict.fromkeys(words) if "/" not in word)
            self._installed += (Path(tool) for tool in tools if tool)
        for path in commands.paths_in(words):
            if is_folder(path):
                if not SYSTEM.match(str(path)) and path.parent != path:
                    self._library_folders.append(path)
            elif _is_tool(path):
                self._installed.append(path)
            elif self._add(path, "command"):
                text = self._texts.get(path, b"")
                if f"@{path}" in words or path.suffix == ".sh" or re.match(rb"#!.*sh\b", text):
                    self._take_script(text)

    def _follow_literals(self, file: Path, text: bytes) -> None:
        roots = list(self._data_folders)
        roots += [Path.home()] if _NAMES_HOME.search(text) else []
        # A file that runs where it lies can also reach what is beside it.
        if file in self._found and (b"__file__" in text or self._language.family == "other"):
            roots.append(file.parent)
        if not (roots or _NAMES_A_PATH.search(text)) or b"\0" in text:
            return
        literals = literals_in(file, text)
        absolute = {
            Path(
                os.path.normpath(Path.home() / literal[2:] if literal[0] == "~" else literal)
            ): literal
            for literal in literals
            if literal.startswith(("/", "~/")) and literal.strip("/.")
        }
        roots += [path for path in absolute if is_folder(path) and not SYSTEM.match(str(path))]
        folders, files = reached(roots, list(literals))
        for path, literal in (files | absolute).items():
            if is_written(literals[literal], text):
                self._written.add(path)
            elif is_read(literals[literal], text) and not _is_tool(path):
                self._add(path, "module" if path.suffix in (".py", ".rs") else "data")
        if EDITS_PATH.search(text):
            self._library_folders += [f for f in folders if f not in self._library_folders]

    def _follow_imports(self, file: Path, text: bytes) -> None:
        folders = list(self._library_folders)
        if file in self._found and self._found[file].kind == "command":
            folders.append(file.parent)
        for path, folder in module_files(file, text, folders, relative=file in self._found):
            name = os.path.relpath(path, folder)
            if folder == file.parent and file in self._found:
                name = os.path.normpath(Path(self._found[file].name).parent / name)
            self._add(path, "module", name)

    def _follow_library_names(self) -> None:
        """On a class path or the like: the files whose names the program mentions."""
        if not self._library_folders:
            return
        words = {word for text in self._texts.values() for word in re.findall(rb"\w+", text)}
        words |= {os.fsencode(word) for each in self._words for word in each.split(".")}
        for folder in self._library_folders:
            for path in _files_under(folder):
                stem = os.fsencode(re.split(r"[$.-]", path.name)[0])
                mentioned = stem in words or stem.removeprefix(b"lib") in words
                wanted = path.suffix in (*self._language.suffixes, *_LIBRARIES)
                if mentioned and wanted and path not in self._texts:
                    self._add(path, "module", str(path.relative_to(folder)))

    def _add_all(self, paths: Iterable[Path], kind: Kind) -> None:
        for path in paths:
            self._add(Path(os.path.normpath(path)), kind)

    def _add(self, path: Path, kind: Kind, name: str | None = None) -> bool:
        """Whether it is a file of the user's that was not yet known."""
        if path in self._found or path in self._written or not is_file(path):
            return False
        if SYSTEM.match(str(path)):
            self._installed += [] if path.parts[1] in ("proc", "sys", "dev") else [path]
            return False
        stamp = stamp_of(path)
        size = stamp[0] if stamp else 0
        self._bytes += size
        if len(self._found) >= _MOST_FILES or self._bytes > _MOST_BYTES:
            raise _too_much(path)
        text = clean_source(read_bytes(path)) if size <= _TEXT_BYTES else None
        if text is not None and kind not in ("argument", "data"):
            self._texts[path] = text
        content = digest_file(path) if text is None else digest(text)
        self._found[path] = OutsideFile(path, name or path.name, kind, content, stamp)
        return True


@functools.cache
def _package_folders() -> list[Path]:
    """Where this Python, and any other that a contest is likely to name, has its packages."""
    prefixes = (Path.home() / ".local", Path("/usr/local"), Path("/usr"))
    others = (folder for prefix in prefixes for folder in prefix.glob("lib/py*/*-packages"))
    return [*(Path(entry) for entry in sys.path if entry.endswith("-packages")), *sorted(others)]


def _is_tool(path: Path) -> bool:
    """An installed program, which differs from one machine to the next."""
    if not (is_file(path) and os.access(path, os.X_OK)):
        return False
    with path.open("rb") as stream:
        is_binary = stream.read(4) == b"\x7fELF" and path.suffix not in _LIBRARIES
    return is_binary or path.parent.name in ("bin", "shims")


def _files_under(folder: Path) -> Iterator[Path]:
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        seen += len(names) + 1
        if seen > 20 * _MOST_FILES:
            raise _too_much(folder)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _too_much(path: Path) -> UserError:
    return UserError(
        Location(path),
        f"a program may use at most {_MOST_FILES:,} outside files, of {_MOST_BYTES >> 30} GiB",
        "name a smaller folder, or only the files that it needs",
        "too-large",
    )
