"""A program as one file, since most judges take no more."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from pctool.execution.languages.definitions import language_of
from pctool.execution.languages.programs import Program
from pctool.execution.languages.toolchains import PCGEN_HEADERS, pcgen_files
from pctool.formats.export.texts import rendered

TESTLIB = "testlib.h"
_INCLUDE = re.compile(
    rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">](?:[ \t]*//.*)?', re.MULTILINE
)
_ONCE = re.compile(rb"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)


def suffix_of(program: Program) -> str:
    """The one by which judges know the language."""
    return (program.language.suffixes or ("",))[0]


def language_name(program: Program) -> str:
    """As a judge sees it, to which a contest's own `pypy` is Python."""
    return (language_of(PurePosixPath(f"main{suffix_of(program)}")) or program.language).name


def is_scripted(program: Program) -> bool:
    """A folder that builds and runs itself, with scripts named `build` and `run`."""
    return not program.language.suffixes


def compiled_files(program: Program) -> list[str]:
    return [
        name
        for name in program.files
        if name not in program.included and language_of(PurePosixPath(name)) is not None
    ] or [program.entry]


def one_file(program: Program, apart: Collection[str] = ()) -> bytes | None:
    """None if it can't be done. Headers named in `apart` stay files of their own."""
    family = program.language.family
    if is_scripted(program):
        return None
    library = pcgen_files(program)
    program = replace(
        program, files={**library, **program.files}, included=program.included.union(library)
    )
    if family == "python":
        return _with_modules(program)
    if len(compiled_files(program)) > 1:
        return None
    return (
        _inlined(program, (program.entry,), apart)
        if family == "c"
        else program.files[program.entry]
    )


def testlib_of(program: Program) -> dict[str, bytes]:
    """The setter's copy of testlib, if the program uses it."""
    copies = [data for name, data in program.files.items() if posixpath.basename(name) == TESTLIB]
    return {TESTLIB: copies[0]} if copies else {}


def _inlined(program: Program, chain: tuple[str, ...], apart: Collection[str]) -> bytes:
    def header(include: re.Match[bytes]) -> bytes:
        folders = (posixpath.dirname(chain[-1]), posixpath.dirname(program.entry), PCGEN_HEADERS)
        wanted = include[1].decode(errors="replace")
        paths = (posixpath.normpath(posixpath.join(folder, wanted)) for folder in folders)
        name = next((path for path in paths if path in program.files), None)
        if name is None:
            return include[0]
        if posixpath.basename(name) in apart:
            return b'#include "%s"' % posixpath.basename(name).encode()
        if name in chain:
            return b""
        text = _inlined(program, (*chain, name), apart)
        if not _ONCE.search(program.files[name]):
            return text
        guard = b"INLINED_HEADER_%d" % list(program.files).index(name)
        return b"#ifndef %s\n#define %s\n%s#endif\n" % (guard, guard, _ONCE.sub(b"", text))

    return _INCLUDE.sub(header, program.files[chain[-1]])


def _with_modules(program: Program) -> bytes:
    home = posixpath.dirname(program.entry) or "."
    modules = {
        posixpath.relpath(name, home): data
        for name, data in program.files.items()
        if name.endswith(".py") and name != program.entry
    }
    main = program.files[program.entry]
    return rendered("bundle.py.j2", modules=modules, main=main) if modules else main
