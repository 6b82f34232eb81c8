"""Ways to make the built-in C++ command quicker that don't change what a program computes."""

import functools
import os
import re
import shutil
from dataclasses import replace

from pctool.execution.languages.definitions import CPP, Language
from pctool.execution.languages.programs import Program

# Precompiling costs about two builds, and then saves most of each.
BUILDS_BEFORE_PRECOMPILING = 4

WHOLE_LIBRARY = ("bits/stdc++.h",)

# A macro or a pragma above the line would change what the header means.
_INCLUDE = re.compile(
    rb"(?:\s|//[^\n\\]*\n|/\*.*?\*/)*+#\s*include\s*<(bits/stdc\+\+\.h|[a-z_]+)>", re.DOTALL
)
_FLAGS = CPP.compile[: CPP.compile.index("-o")]


@functools.lru_cache(maxsize=256)
def precompiled_header(language: Language, headers: tuple[str, ...] = WHOLE_LIBRARY) -> Program:
    """All of them, under the first one's name. It serves only the flags that it was made with."""
    first = headers[0]
    command = (*_FLAGS, "-x", "c++-header", "-o", f"{first}.gch", "{source}")
    includes = "".join(f"#include <{header}>\n" for header in headers)
    sources = {"all.h": includes.encode(), first: f"#include_next <{first}>\n".encode()}
    flags = tuple(flag for flag in language.flags if not flag.startswith("-Wl,"))
    return Program(first, replace(language, compile=command, flags=flags), sources, "all.h")


def opening_headers(program: Program) -> tuple[str, ...]:
    """The standard headers that it includes before all else, if they may be precompiled."""
    if not _is_built_in(program.language):
        return ()
    sources = [data for name, data in program.files.items() if name not in program.included]
    if users := [source for source in sources if WHOLE_LIBRARY[0].encode() in source]:
        fits = all(_opening(source)[:1] == WHOLE_LIBRARY for source in users)
        return WHOLE_LIBRARY if fits else ()
    # A header of the user's may bear such a name.
    return _opening(sources[0]) if len(sources) == 1 and not program.outside else ()


def _opening(source: bytes) -> tuple[str, ...]:
    headers, position = [], 0
    while include := _INCLUDE.match(source, position):
        headers.append(include[1].decode())
        position = include.end()
    return tuple(headers)


def _is_built_in(language: Language) -> bool:
    """With no more than flags that name no file."""
    harmless = ("-D", "-U", "-W", "-O", "-f", "-g", "-std=")
    plain = all(flag.startswith(harmless) or flag in ("-w", "-no-pie") for flag in language.flags)
    return language.compile == CPP.compile and plain


def static_link_flags(program: Program) -> tuple[str, ...]:
    """Loading libstdc++ is half the time of a small run. Empty where it must be loaded."""
    sanitized = any(flag.startswith("-fsanitize=") for flag in program.language.flags)
    if sanitized or not _is_built_in(program.language) or not _has_safe_static_threads():
        return ()
    # gold takes half as long; only on x86-64 is it well tried with a static C library.
    has_gold = os.uname().machine == "x86_64" and shutil.which("ld.gold")
    return ("-static", "-s", "-fuse-ld=gold") if has_gold else ("-static", "-s")


@functools.cache
def _has_safe_static_threads() -> bool:
    try:
        version = os.confstr("CS_GNU_LIBC_VERSION") or ""
    except (ValueError, OSError):
        return False
    return [int(part) for part in re.findall(r"\d+", version)] >= [2, 34]
