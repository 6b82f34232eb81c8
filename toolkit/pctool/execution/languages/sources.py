"""What can be read off source text: the files that it needs, and where it starts."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from pctool.base.errors import UserError
from pctool.base.text import decode, read_bytes
from pctool.execution.languages.definitions import Family

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]', re.MULTILINE)
_IMPORT = re.compile(
    rb"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\n|[^\n#;])+)",
    re.MULTILINE,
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
    return clean_source(read_bytes(path))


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
    own: Mapping[Path, bytes], entry: Path, family: Family
) -> tuple[dict[Path, bytes], set[Path]]:
    """These files and all the local ones that they need; and which of them some file names."""
    files, named = dict(own), set()
    unread = list(own)
    while unread:
        file = unread.pop()
        for mention in _mentions(file, files[file], entry, family):
            path = Path(os.path.normpath(mention))
            if path not in files and os.access(path, os.F_OK) and path.is_file():
                files[path] = read_source(path)
                unread.append(path)
            if path in files:
                named.add(path)
    return files, named


def _mentions(file: Path, source: bytes, entry: Path, family: Family) -> Iterator[Path]:
    if family == "c":
        for name in map(os.fsdecode, _INCLUDE.findall(source)):
            if not name.startswith("/"):
                yield from (file.parent / name, entry.parent / name)
    elif family == "python" and (file == entry or file.suffix == ".py"):
        for module in _imported_modules(source):
            dots = len(module) - len(module.lstrip("."))
            folder = file.parent.joinpath(*[".."] * (dots - 1)) if dots else entry.parent
            for part in filter(None, module.split(".")):
                yield folder / f"{part}.py"
                folder /= part
                yield folder / "__init__.py"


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
