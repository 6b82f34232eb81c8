"""This machine's compilers and interpreters: where they are, and when they have changed."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from pctool.base.errors import MachineError, UserError
from pctool.base.files import digest_values
from pctool.base.observations import observed
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import uses_pcgen

# Variables that change what a compiler makes, or what a run loads.
_SETTING = re.compile(
    r"(?:C|C_INCLUDE_|CPLUS_INCLUDE_|LIBRARY_|CLASS|COMPILER_|PKG_CONFIG_)PATH|LD_\w+|GCC_\w+"
    r"|CC|CXX|\w*FLAGS|CCC_\w+|SOURCE_DATE_EPOCH|_?JAVA_\w+|JDK_\w+|KOTLIN\w*|RUST\w+|GO[A-Z0-9]+"
    r"|CGO_\w+|GHC\w*"
)
_ANSWER_SECONDS = 60
PCGEN_HEADERS = "pcgen-include"


@dataclass(frozen=True)
class Toolchain:
    compile: tuple[str, ...]  # the language's commands, with each tool's full path
    run: tuple[str, ...]
    tools: tuple[str, ...]
    identity: str


def toolchain_of(language: Language) -> Toolchain:
    return _toolchain(language, os.environ.get("PATH", os.defpath))


def toolchain_settings() -> dict[str, str]:
    return {name: os.environ[name] for name in os.environ if _SETTING.fullmatch(name)}


@functools.cache
@observed
def _toolchain(language: Language, search_path: str) -> Toolchain:
    compile, run = (
        (_locate(command[0], language, search_path), *command[1:]) if command else ()
        for command in (language.compile and (*language.compile, *language.flags), language.run)
    )
    tools = tuple(word for word in (*compile[:1], run[0]) if word.startswith("/"))
    stamps = [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, tools)]
    return Toolchain(compile, run, tools, digest_values(compile, run, stamps))


def _locate(tool: str, language: Language, search_path: str) -> str:
    if tool == "{python}":
        return sys.executable
    if tool.startswith(("{", "./")):
        return tool
    found = shutil.which(tool, path=search_path)
    if found is None:
        raise MachineError(
            None,
            f"'{tool}' is not installed, and {language.name} programs need it",
            f"{language.install or 'install it'}, or name another under languages.{language.name}",
            "missing-tool",
        )
    path = Path(found).absolute()
    # A tool's installation is shown in the sandbox, and a shim is asked outside it.
    if (
        (root := language.untrusted_root)
        and path.parent.resolve().is_relative_to(root.resolve())
        and "/" in tool
    ):
        raise UserError(
            None,
            f"languages.{language.name} names '{tool}', inside a problem that is not trusted",
            "name an installed tool, or trust the problem by removing `sandbox: true`",
        )
    if path.parent.name == "shims" and language.family == "python":
        return _behind_shim(str(path), "-c", "import sys; print(sys.executable)")
    rustup = path.with_name("rustup")
    if tool != "rustup" and rustup.exists() and path.samefile(rustup):
        return _behind_shim(str(rustup), "which", path.name)
    return str(path)


def _behind_shim(shim: str, *question: str) -> str:
    """A version manager's shim stays the same when the tool changes, and slows every run."""
    import subprocess

    from pctool.base.machine import run_tool

    try:
        answer = run_tool([shim, *question], _ANSWER_SECONDS)
        path, cause = os.fsdecode(answer.stdout).strip(), answer.stderr.decode(errors="replace")
        if path and not answer.returncode:
            return path
    except subprocess.TimeoutExpired:
        cause = f"no answer in {_ANSWER_SECONDS} s"
    raise MachineError(
        None,
        f"{shim} does not start\n{cause.strip()}",
        "select a version that has it, or give the tool's full path under 'languages'",
        "missing-tool",
    )


def pcgen_files(program: Program) -> Mapping[str, bytes]:
    """What to put beside a program so that it finds pcgen, with any interpreter or compiler."""
    family = program.language.family
    if not any(uses_pcgen(source, family) for source in program.files.values()):
        return {}
    if family == "c":
        return _pcgen_part("include", "*.h", PCGEN_HEADERS)
    return _pcgen_part(".", "*.py", str(Path(program.entry).with_name("pcgen")))


@functools.cache
def _pcgen_part(folder: str, pattern: str, target: str) -> Mapping[str, bytes]:
    package = find_spec("pcgen")
    assert package and package.origin, "pcgen is installed with pctool"
    root = Path(package.origin).parent / folder
    return {f"{target}/{p.relative_to(root)}": p.read_bytes() for p in sorted(root.rglob(pattern))}
