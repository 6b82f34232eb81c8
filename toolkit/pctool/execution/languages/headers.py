"""The headers that C and C++ sources take from elsewhere, as their compiler lists them."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pctool.execution.languages.commands import option_values
from pctool.execution.languages.literals import is_file
from pctool.execution.languages.sources import included_names

SOURCE_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C")
SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")

_FOLDER_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter", "--include-directory=")
_FILE_OPTIONS = ("-include", "-imacros", "--include=")
_MACRO_OPTIONS = ("-D", "-U", "-std=")
_COMPILER = re.compile(r"(?:[\w.]+-)*(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)?")
_COMPUTED_INCLUDE = re.compile(rb"#[ \t]*include(?:_next)?[ \t]*(?:[A-Za-z_\\]|/\*)")
_SYSTEM_FOLDERS = (Path("/usr/local/include"), Path("/usr/include"))
_RULE_WORD = re.compile(r"(?:\\[ #]|[^\s\\]|\\(?!\n))+")
_SECONDS, _KIB = 20, 1 << 20


def outside_headers(
    own: Mapping[str, bytes],
    sources: Sequence[str],
    words: Sequence[str],
    environment: Mapping[str, str],
) -> dict[Path, str]:
    """Each header, and its name for an include. `sources` are among `own`, or absolute."""
    folders = [
        *(value for _, value in option_values(words, _FOLDER_OPTIONS)),
        *(part for name in SEARCH_VARIABLES for part in environment.get(name, "").split(":")),
    ]
    searched = [Path(os.path.normpath(folder)) for folder in folders if folder.startswith("/")]
    names = {name for source in own.values() for name in included_names(source)}
    # Most programs can be seen to need nothing, which saves starting the compiler.
    if not (
        any(name.startswith("/") for name in (*names, *sources))
        or any(is_file(folder / name) for folder in searched for name in names)
        or any(option_values(words, _FILE_OPTIONS))
        or any(map(_COMPUTED_INCLUDE.search, own.values()))
    ):
        return {}
    return {
        path: next((str(path.relative_to(f)) for f in searched if f in path.parents), path.name)
        for path in _listed_by_compiler(own, sources, words, environment)
    }


def system_headers(sources: Sequence[bytes]) -> list[Path]:
    """Installed libraries' headers. The standard ones change only with the compiler."""
    found: list[Path] = []
    unread = [(source, _SYSTEM_FOLDERS) for source in sources]
    while unread:
        source, folders = unread.pop()
        for name in (name for name in included_names(source) if "." in name):
            for path in (Path(os.path.normpath(folder / name)) for folder in folders):
                if path not in found and is_file(path):
                    found.append(path)
                    # People edit what they have put there themselves.
                    if _SYSTEM_FOLDERS[0] in path.parents and len(found) < 100:
                        unread.append((path.read_bytes(), (_SYSTEM_FOLDERS[0], path.parent)))
    return found


def prerequisites(rules: str) -> Iterator[str]:
    """The files in the make rules that a compiler writes."""
    for word in _RULE_WORD.findall(rules):
        if not word.endswith(":"):
            yield re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")


def _listed_by_compiler(
    own: Mapping[str, bytes],
    sources: Sequence[str],
    words: Sequence[str],
    environment: Mapping[str, str],
) -> list[Path]:
    import subprocess
    import tempfile

    from pctool.base.machine import run_tool

    usual = "gcc" if all(name.endswith(".c") for name in sources) else "g++"
    named = (word for word in (*words, usual) if _COMPILER.fullmatch(word.rpartition("/")[2]))
    compiler = next(filter(None, map(shutil.which, named)), None)
    if compiler is None:
        return []
    options = option_values(words, (*_FOLDER_OPTIONS, *_FILE_OPTIONS, *_MACRO_OPTIONS))
    with tempfile.TemporaryDirectory(prefix="pctool-") as folder:
        for name, data in own.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        # Without the system's headers it takes milliseconds, and lists the same on any machine.
        command = [
            *("/bin/sh", "-c", f'ulimit -t {_SECONDS}; ulimit -v {_KIB}; exec "$@"', "sh"),
            *(
                compiler,
                "-E",
                "-M",
                "-MG",
                "-w",
                "-nostdinc",
                "-idirafter",
                f"{folder}/pctool-empty",
            ),
            *(option + value for option, value in options),
            *(name if name[0] == "/" else f"./{name}" for name in sources),
        ]
        Path(folder, "pctool-empty").mkdir(exist_ok=True)
        try:
            rules = run_tool(command, 6 * _SECONDS, folder, environment).stdout
        except subprocess.TimeoutExpired:  # The build will meet the same, and say so.
            return []
        paths = (Path(os.path.normpath(name)) for name in prerequisites(os.fsdecode(rules)))
        return [p for p in paths if p.is_absolute() and not p.is_relative_to(folder) and is_file(p)]
