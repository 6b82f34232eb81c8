"""A program as a value: its clean sources, wherever they came from."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from pctool.base.errors import Location, UserError
from pctool.base.files import digest, digest_values
from pctool.base.observations import observed
from pctool.execution.languages.definitions import LANGUAGES, Language, Languages, language_of
from pctool.execution.languages.outside import OutsideFile, Surroundings, surroundings_of
from pctool.execution.languages.sources import (
    MOST_SOURCE_BYTES,
    clean_source,
    defines_main,
    read_source,
    too_large,
    with_dependencies,
)

_SCRIPTS = ("build", "run")


@dataclass(frozen=True)
class Program:
    name: str  # for messages only
    language: Language
    files: Mapping[str, bytes] = field(repr=False, hash=False)  # by relative POSIX path
    entry: str  # the main one of the files
    included: frozenset[str] = frozenset()  # files that are not compiled by themselves
    workdir: Path | None = None  # run there, in the user's environment, and cache no run
    surroundings: Surroundings = field(default=Surroundings(), repr=False)
    grader: "Program | None" = field(default=None, repr=False)  # its files lie beside the entry
    refusal: str = ""  # why it does not compile, where that is known without a compiler

    @property
    def start(self) -> str:
        """The file that a run starts in."""
        if self.grader is None:
            return self.entry
        return str(PurePosixPath(self.entry).with_name(self.grader.entry))

    @property
    def outside(self) -> tuple[OutsideFile, ...]:
        """What it reads from elsewhere than its own files."""
        return self.surroundings.files

    @cached_property
    def digest(self) -> str:
        """Of its files and its outside files, but not of where they lie, nor of the machine."""
        own = {name: digest(data) for name, data in self.files.items()}
        outside = (file.digest for file in self.outside)
        return digest_values(self.entry, own, *outside, *filter(None, [self.refusal]))

    @property
    def source(self) -> str:
        return self.files[self.entry].decode(errors="replace")


def program_from_source(source: str | bytes, language: Language, name: str = "main") -> Program:
    """A program of one file. Equal sources get equal digests, whatever their names."""
    entry = f"main{language.suffixes[0]}"
    data = source.encode(errors="replace") if isinstance(source, str) else source
    return Program(name, language, {entry: clean_source(data)}, entry)


def program_from_command(command: str, workdir: Path) -> Program:
    """An executable that is installed or lies under `workdir`, run as it is."""
    found = shutil.which(str(workdir / command) if "/" in command else command)
    if found is None:
        raise UserError(
            None, f"'{command}' is not an executable", "check its path and its execute permission"
        )
    language = Language("command", suffixes=(), run=(str(Path(found).absolute()),))
    return Program(command, language, {"command": b""}, "command", workdir=workdir)


def is_program(path: Path, languages: Languages = LANGUAGES) -> bool:
    """Whether this is a source file, or a folder with one or with a build or run script."""
    if not path.is_dir():
        return language_of(path, languages) is not None
    return _has_scripts(path) or any(language_of(file, languages) for file in _files_under(path))


@observed
def load_program(
    path: Path,
    languages: Languages = LANGUAGES,
    name: str | None = None,
    args: Sequence[str] = (),
    with_data: bool = False,
) -> Program:
    """A file or a folder, with the local files that it includes or imports.

    Files that `args` name count as its outside files. `with_data` is for the jury's programs, which
    also get the files beside them that they read.
    """
    path = Path(os.path.normpath(path.absolute()))
    may_take = _confinement(path, next(iter(languages.values())).untrusted_root)
    listed = _files_under(path) if path.is_dir() else [path]
    if stray := next((file for file in listed if not may_take(file)), None):
        raise UserError(
            Location(stray),
            "this link leads out of a problem that is not trusted",
            "put the file itself here, or trust the problem by removing `sandbox: true`",
        )
    if path.is_dir() and sum(file.stat().st_size for file in listed) > MOST_SOURCE_BYTES:
        raise too_large(path)
    own = {file: read_source(file) for file in listed}
    if path.is_dir():
        entry, language = _folder_entry(path, own, languages)
    else:
        entry, language = path, _file_language(path, languages)
    files, named = with_dependencies(own, entry, language.family, may_take, with_data)
    root = Path(os.path.commonpath([file.parent for file in files]))
    names = {file: file.relative_to(root).as_posix() for file in sorted(files)}
    contents = {relative: files[file] for file, relative in names.items()}
    included = frozenset(names[file] for file in named - {entry})
    surroundings = surroundings_of(language, root, contents, included, args)
    return Program(
        name or path.name, language, contents, names[entry], included, None, surroundings
    )


def _confinement(path: Path, root: Path | None) -> Callable[[Path], bool]:
    """Which files the program at `path` may have. An untrusted one gets none of the user's."""
    if root is None:
        return lambda _: True
    named_by_user = not path.is_relative_to(os.path.normpath(root.absolute()))
    allowed = [root.resolve(), *([path.resolve()] if named_by_user else [])]
    return lambda file: any(map(file.resolve().is_relative_to, allowed))


def _files_under(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not any(part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts)
        and file.suffix not in (".class", ".o")
        and file.is_file()
    ]


def _has_scripts(folder: Path) -> bool:
    return any((folder / script).is_file() for script in _SCRIPTS)


def _file_language(path: Path, languages: Languages) -> Language:
    if language := language_of(path, languages):
        return language
    raise UserError(
        Location(path),
        f"no language has the suffix '{path.suffix}'",
        f"use one of {_known_suffixes(languages)}, or add the language under 'languages'",
    )


def _known_suffixes(languages: Languages) -> str:
    return " ".join(suffix for language in languages.values() for suffix in language.suffixes)


def _folder_entry(
    folder: Path, files: Mapping[Path, bytes], languages: Languages
) -> tuple[Path, Language]:
    if _has_scripts(folder):
        builds = folder / "build" in files
        any_language = next(iter(languages.values()))
        scripted = Language(
            "script",
            suffixes=(),
            run=("{folder}/run",),
            compile=("./build",) if builds else (),
            untrusted_root=any_language.untrusted_root,
            self_contained=any_language.self_contained,
        )
        return folder / ("build" if builds else "run"), scripted
    sources = {file: found for file in files if (found := language_of(file, languages))}
    if not sources:
        raise UserError(
            Location(folder),
            "this folder holds no source file",
            f"add one that ends in one of {_known_suffixes(languages)}",
        )
    imported = {
        other
        for file, language in sources.items()
        for other in with_dependencies({file: files[file]}, file, language.family)[1] - {file}
    }
    candidates = [file for file in sources if file not in imported] or list(sources)
    mains = [file for file in candidates if defines_main(files[file], sources[file].family)]
    named = [file for file in mains or sources if file.stem.lower().strip("_") == "main"]
    for choice in (named, mains, candidates):
        if len(choice) == 1:
            return choice[0], sources[choice[0]]
    raise UserError(
        Location(folder),
        f"any of {', '.join(file.name for file in mains or candidates)} could be the main file",
        "keep one program in the folder, or name its main file 'main'",
    )
