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

_HEADER = "bits/stdc++.h"
# A macro or a pragma above the line would change what the header means.
_OPENS_WITH_HEADER = re.compile(
    rb"(?:\s|//[^\n]*|/\*.*?\*/)*+#\s*include\s*<bits/stdc\+\+\.h>", re.DOTALL
)
_FLAGS = CPP.compile[: CPP.compile.index("-o")]


@functools.cache
def precompiled_header(language: Language) -> Program:
    """The compiler uses it only under the flags that it was made with."""
    command = (*_FLAGS, "-x", "c++-header", "-o", f"{_HEADER}.gch", "{source}")
    files = {"all.h": f"#include <{_HEADER}>\n", _HEADER: f"#include_next <{_HEADER}>\n"}
    sources = {name: text.encode() for name, text in files.items()}
    flags = tuple(flag for flag in language.flags if not flag.startswith("-Wl,"))
    return Program(_HEADER, replace(language, compile=command, flags=flags), sources, "all.h")


def can_use_precompiled_header(program: Program) -> bool:
    sources = (data for name, data in program.files.items() if name not in program.included)
    users = [source for source in sources if _HEADER.encode() in source]
    fits = bool(users) and all(map(_OPENS_WITH_HEADER.match, users))
    return fits and _is_built_in(program.language)


def _is_built_in(language: Language) -> bool:
    """With no more than flags that name no file."""
    plain = all(flag.startswith(("-D", "-U", "-W", "-O", "-f", "-g")) for flag in language.flags)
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
