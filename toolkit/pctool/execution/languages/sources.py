"""What can be read off source text: the files that it needs, and where it starts."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from pctool.base.errors import Location, UserError
from pctool.base.text import decode, read_bytes
from pctool.execution.languages.definitions import Family
from pctool.execution.languages.literals import is_file, is_read, literals_in, reached

EDITS_PATH = re.compile(rb"sys\.path|addsitedir|from sys import|import sys as")
MOST_SOURCE_BYTES = 256 << 20

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]', re.MULTILINE)
_IMPORT = re.compile(
    rb"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\n|[^\n#;])+)",
    re.MULTILINE,
)
_IMPORT_CALL = re.compile(rb"import_module|__import__|run_module")
_COMPUTED_IMPORT = re.compile(rb"""(?:import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])""")
_MODULE_NAME = re.compile(r"\.*\w[\w.]*")
_RUST_NEED = re.compile(
    rb'\bmod\s+(\w+)\s*;|(?:#\[\s*path\s*=|\binclude(?:_str|_bytes)?!\s*\()\s*"([^"\n\0]+)"'
)
_JAVA_NOISE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?',
    re.DOTALL,
)
_JAVA_OUTLINE = re.compile(
    r"(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*)?"
    r"(?<![.\w])(?:class|interface|enum|record)\s+(?!instanceof\b)(?P<type>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:final\s+)?(?:java\.lang\.)?(?:String|\)))|[{}]"
)
_MAIN = {
    "c": rb"\bmain\s*\(",
    "java": rb"\bvoid\s+main\s*\(",
    "python": rb"__name__\s*==\s*['\"]__main__",
    "other": rb"\bmain\b",
}


def read_source(path: Path) -> bytes:
    if is_file(path) and path.stat().st_size > MOST_SOURCE_BYTES:
        raise too_large(path)
    return clean_source(read_bytes(path))


def too_large(path: Path) -> UserError:
    message = f"a program's files may hold at most {MOST_SOURCE_BYTES >> 20} MiB"
    return UserError(Location(path), message, "move out what it does not need", "too-large")


def clean_source(data: bytes) -> bytes:
    """UTF-8 with LF line ends and a final one. A binary file stays as it is."""
    try:
        cleaned = decode(data, Path()).encode()
    except UserError:  # A comment in an old encoding is no reason to refuse a program.
        cleaned = data.replace(b"\r\n", b"\n")
    if b"\0" in cleaned:
        return data
    return cleaned if cleaned.endswith(b"\n") or not cleaned else cleaned + b"\n"


def defines_main(source: bytes, family: Family) -> bool:
    return re.search(_MAIN[family], source) is not None


def with_dependencies(
    own: Mapping[Path, bytes],
    entry: Path,
    family: Family,
    may_take: Callable[[Path], bool] = lambda _: True,
    with_data: bool = False,
) -> tuple[dict[Path, bytes], set[Path]]:
    """These files and all the local ones that they need; and which of them some file names.

    `with_data` adds the files that Python code names by way of `__file__`.
    """
    files, named = dict(own), set()
    folders = [entry.parent]
    unread = list(own)
    while unread:
        file = unread.pop()
        mentions = list(_mentions(file, files[file], entry, family, folders))
        if family == "python" and file.suffix == ".py" and b"__file__" in files[file]:
            near, data = _near(file, files[file])
            mentions += data if with_data else [path for path in data if path.suffix == ".py"]
            if new := [folder for folder in near if folder not in folders]:
                folders += new
                unread = list(files)
        for mention in mentions:
            path = Path(os.path.normpath(mention))
            if path not in files and is_file(path) and may_take(path):
                files[path] = read_source(path)
                unread.append(path)
            if path in files:
                named.add(path)
    return files, named


def _mentions(
    file: Path, source: bytes, entry: Path, family: Family, folders: Sequence[Path]
) -> Iterator[Path]:
    if family == "c":
        for name in included_names(source):
            if not name.startswith("/"):
                yield from (file.parent / name, entry.parent / name)
    elif family == "python" and (file == entry or file.suffix == ".py"):
        yield from (path for path, _ in module_files(file, source, folders, relative=True))
    elif file.suffix == ".rs":
        yield from rust_files(file, source)


def _near(file: Path, source: bytes) -> tuple[list[Path], list[Path]]:
    """The folders that it adds to sys.path, and the files that it reads, from its own place."""
    literals = literals_in(file, source)
    climbs = re.search(rb"dirname\([\w.]*dirname|parent\.parent|parents\[|pardir", source)
    folders, files = reached(file.parents[: 3 if climbs else 1], list(literals))
    read = [path for path, literal in files.items() if is_read(literals[literal], source)]
    return folders if EDITS_PATH.search(source) else [], read


def included_names(source: bytes) -> list[str]:
    return [os.fsdecode(name) for name in _INCLUDE.findall(source)]


def module_files(
    file: Path, source: bytes, folders: Sequence[Path], relative: bool
) -> Iterator[tuple[Path, Path]]:
    """Where each import may be found, and the folder that the search for it began in."""
    if not (folders or relative):
        return
    modules = list(_imported_modules(source))
    if _IMPORT_CALL.search(source):
        modules += filter(_MODULE_NAME.fullmatch, literals_in(file, source))
    if _COMPUTED_IMPORT.search(source):  # It may be any module in a folder added to sys.path.
        added = (folder for folder in folders if folder != file.parent)
        modules += sorted(path.stem for folder in added for path in folder.glob("*.py"))
    for module in modules:
        dots = len(module) - len(module.lstrip("."))
        for start in ([file.parent] if relative else []) if dots else folders:
            folder = Path(os.path.normpath(start.joinpath(*[".."] * (dots - 1))))
            for part in filter(None, module.split(".")):
                yield folder / f"{part}.py", start
                folder /= part
                yield folder / "__init__.py", start


def third_party_modules(files: Mapping[str, bytes]) -> list[str]:
    """What Python files import that is neither among them nor in the standard library."""
    sources = [data for name, data in files.items() if name.endswith(".py")]
    imported = {module.split(".")[0] for source in sources for module in _imported_modules(source)}
    own = {part.removesuffix(".py") for name in files for part in name.split("/")}
    return sorted(imported - own - sys.stdlib_module_names - {"", "pcgen"})


def rust_files(file: Path, source: bytes) -> Iterator[Path]:
    """Where its modules and includes may lie, unless it gives an absolute path."""
    for module, path in _RUST_NEED.findall(source):
        if module:
            for folder in (file.parent, file.with_suffix("")):
                yield from (folder / f"{module.decode()}.rs", folder / module.decode() / "mod.rs")
        elif not path.startswith(b"/"):
            yield file.parent / os.fsdecode(path)


def _imported_modules(source: bytes) -> Iterator[str]:
    for package, names in _IMPORT.findall(source):
        prefix = package if package.endswith(b".") or not package else package + b"."
        for item in re.sub(rb"#[^\n]*", b"", names).split(b","):
            name = re.search(rb"\w[\w.]*", item)
            yield (prefix + (name[0] if name else b"")).decode()


def uses_pcgen(source: bytes, family: Family) -> bool:
    if b"pcgen" not in source:
        return False
    if family == "c":
        return any(name.startswith(b"pcgen") for name in _INCLUDE.findall(source))
    return any(module.split(".")[0] == "pcgen" for module in _imported_modules(source))


def java_file_name(name: str, source: bytes) -> str:
    """The name that javac insists on: that of the file's public class."""
    public, _ = _java_outline(source)
    path = PurePosixPath(name)
    return str(path.with_name(f"{(public or path.stem)[:200]}.java"))


def java_main_class(source: bytes) -> str | None:
    return _java_outline(source)[1]


def _java_outline(source: bytes) -> tuple[str | None, str | None]:
    text = _JAVA_NOISE.sub(" ", source.decode(errors="replace"))
    public = opening = None
    scopes: list[str | None] = []
    mains: list[str] = []
    for match in _JAVA_OUTLINE.finditer(text):
        if match["type"]:
            opening = match["type"]
            if match["public"] and not scopes:
                public = public or opening
        elif match["main"]:
            mains.append("$".join(filter(None, scopes)))
        elif match[0] == "{":
            scopes.append(opening)
            opening = None
        elif scopes:
            scopes.pop()
    main = public if public in mains else next(filter(None, mains), public)
    package = re.search(r"^[ \t]*package\s+([\w.]+)\s*;", text, re.MULTILINE)
    return public, f"{package[1]}.{main}" if package and main else main
