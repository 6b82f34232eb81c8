"""A program as one file that needs nothing else, since most judges take no more."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from pctool.execution.languages.graders import without_grader
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_main_class
from pctool.execution.languages.toolchains import PCGEN_HEADERS, pcgen_files
from pctool.formats.export.programs.languages import is_scripted, suffix_of
from pctool.formats.export.texts import rendered

TESTLIB = "testlib.h"
_INCLUDE = re.compile(
    rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">](?:[ \t]*//.*)?', re.MULTILINE
)
_ONCE = re.compile(rb"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)
_MACRO = re.compile(r"-D(\w+)(?:=(.*))?")
_JAVA_HEAD = re.compile(rb"^[ \t]*(package|import)\s+([\w.* ]+);", re.MULTILINE)
_JAVA_TYPE = rb"(?=(?:(?:final|abstract|sealed)\s+)*(?:class|interface|enum|record)\s+%s)"
_RUST_MODULE = re.compile(rb"^([ \t]*(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+))\s*;", re.MULTILINE)


def one_file(program: Program, apart: Collection[str] = ()) -> bytes | None:
    """None if it can't be done. Headers named in `apart` stay files of their own.

    A solution's grader is left out, as the judge adds it.
    """
    if is_scripted(program):
        return None
    family, is_graded = program.language.family, program.grader is not None
    program = without_grader(program)
    if family == "python":
        return _with_modules(gathered(program), is_graded)
    if family == "c":
        return b"".join(translation_units(program, apart).values())
    if family == "java":
        return _with_classes(gathered(program))
    if suffix_of(program) == ".rs":
        return _with_rust_modules(program, program.entry, posixpath.dirname(program.entry))
    return None if len(sources(program)) > 1 else program.files[program.entry]


def sources(program: Program) -> list[str]:
    """The files that are compiled, the main one last."""
    suffixes = (*program.language.suffixes, posixpath.splitext(program.entry)[1])
    others = (name for name in program.files if name not in (program.entry, *program.included))
    return [*(name for name in others if name.endswith(suffixes)), program.entry]


def translation_units(program: Program, apart: Collection[str] = ()) -> dict[str, bytes]:
    """Each C or C++ source with its headers, and with the macros of the contest's command."""
    program = gathered(program)
    macros = b"".join(_macros(program))
    return {name: macros + _inlined(program, (name,), apart) for name in sources(program)}


def testlib_of(program: Program) -> dict[str, bytes]:
    """The setter's copy of testlib, if the program uses it."""
    files = gathered(program).files
    copies = [data for name, data in files.items() if posixpath.basename(name) == TESTLIB]
    return {TESTLIB: copies[0]} if copies else {}


def data_files(program: Program) -> dict[str, bytes]:
    """Those of its files that are no code, and that its code names; by paths from the main one."""
    included = {
        posixpath.basename(os.fsdecode(name))
        for data in program.files.values()
        for name in _INCLUDE.findall(data)
    }
    suffixes = (*program.language.suffixes, posixpath.splitext(program.entry)[1])
    code = {n for n in program.files if n.endswith(suffixes) or posixpath.basename(n) in included}
    home = posixpath.dirname(program.entry) or "."
    paths = {name: posixpath.relpath(name, home) for name in program.files if name not in code}
    return {
        path: program.files[name]
        for name, path in paths.items()
        if not path.startswith("../")
        and any(os.fsencode(posixpath.basename(name)) in program.files[each] for each in code)
    }


def gathered(program: Program) -> Program:
    """With pcgen, and the headers and modules that it finds elsewhere on this machine."""
    home, files = posixpath.dirname(program.entry), dict(program.files)
    added = dict(pcgen_files(program))
    wanted = [file for file in program.outside if file.kind in ("header", "module")]
    added |= {posixpath.join(home, file.name): file.read() for file in wanted}
    files = added | files
    for file in wanted:
        # The sources need no longer say where on this machine those were.
        path = os.fsencode(file.path)
        folder = path.removesuffix(os.fsencode(f"/{file.name}"))
        place = re.compile(rb"""(?<=["'<])%s(?=["'/])""" % re.escape(folder))
        files = {name: place.sub(b".", data) for name, data in files.items()}
    return replace(program, files=files, included=program.included.union(added))


def _macros(program: Program) -> Iterator[bytes]:
    words = ("", *program.language.compile, *program.language.flags)
    for before, word in pairwise(words):
        macro = _MACRO.fullmatch(before + word if before == "-D" else word)
        if macro and any(macro[1].encode() in data for data in program.files.values()):
            name, value = macro[1], "1" if macro[2] is None else macro[2]
            yield f"#ifndef {name}\n#define {name} {value}\n#endif\n".encode()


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
        return b"#ifndef %s\n#define %s\n%s\n#endif\n" % (guard, guard, _ONCE.sub(b"", text))

    return _INCLUDE.sub(header, program.files[chain[-1]])


def _with_modules(program: Program, is_imported: bool) -> bytes:
    home = posixpath.dirname(program.entry) or "."
    modules = {
        posixpath.relpath(name, home): data
        for name, data in program.files.items()
        if name.endswith(".py") and name != program.entry
    }
    main = program.files[program.entry]
    values = {"modules": modules, "main": main, "is_imported": is_imported}
    return rendered("bundle.py.j2", **values) if modules else main


def without_public_classes(source: bytes) -> bytes:
    """Java that compiles in a file of any name."""
    return re.sub(rb"(?m)^public\s+" + _JAVA_TYPE % b"", b"", source)


def _with_classes(program: Program) -> bytes:
    """In no package, and with the main class public and no other, as one-file judges want."""
    main = program.files[program.entry]
    others = [d for n, d in program.files.items() if n.endswith(".java") and n != program.entry]
    heads = [head for text in (main, *others) for head in _JAVA_HEAD.finditer(text)]
    packages = tuple(head[2] + b"." for head in heads if head[1] == b"package")
    if others or packages:
        imports = (h[0] for h in heads if h[1] == b"import" and not h[2].startswith(packages))
        texts = (_JAVA_HEAD.sub(b"", t) for t in (main, *map(without_public_classes, others)))
        main = b"\n".join((*dict.fromkeys(imports), *texts))
    if re.search(rb"^public\s+" + _JAVA_TYPE % b"", main, re.MULTILINE):
        return main
    name = re.escape((java_main_class(main) or "Main").encode())
    return re.sub(rb"^" + _JAVA_TYPE % (name + rb"\b"), b"public ", main, count=1, flags=re.M)


def _with_rust_modules(program: Program, name: str, folder: str) -> bytes:
    def module(declaration: re.Match[bytes]) -> bytes:
        inner = posixpath.join(folder, declaration[2].decode())
        file = next((f for f in (f"{inner}.rs", f"{inner}/mod.rs") if f in program.files), None)
        if file is None:
            return declaration[0]
        return b"%s {\n%s}" % (declaration[1], _with_rust_modules(program, file, inner))

    return _RUST_MODULE.sub(module, program.files[name])
