"""Files that pctool does not read, and which of them were meant as a test, an answer or a solution.

To pass over one of those would lose a test, or let the writers overrule a person, in silence.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError, shown_path
from pctool.contest.folders import files_below, visible_entries

_ANSWER_WORDS = {"ans", "answer", "answers", "out", "output", "exp", "expected", "interaction"}
_INPUT_WORDS = {"in", "inp", "input", "test"}
# About a test, or for making one: these may bear a test's name.
_ANNOTATIONS = {".md", ".rst", ".tex", ".pdf", ".html", ".desc", ".hint", ".yaml", ".yml", ".log"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".svg"}
_SCRIPTS = {".py", ".sh", ".cpp", ".cc", ".c", ".h", ".java", ".ipynb"}
_NOTE = re.compile(
    r"(read_?me|notes?|todo|licen[cs]e|copying|authors|changelog|(gnu)?makefile|cmakelists)"
    r"(\.(txt|[a-z]{2}))?",
    re.IGNORECASE,
)
_SENTENCE = re.compile(rb"(?:\b[A-Za-z']+[,:]? ){4}[A-Za-z]+")
_READS_INPUT = re.compile(rb"\b(?:input\(|stdin\b|System\.in\b|scanf\b|cin\b|open\(0\))")
_CODE = re.compile(rb"\A#!|^\s*(?:#include\b|print\(|def \w+\(|import [\w.]+;?\s*$)", re.MULTILINE)
_FOLDER_FOR = {
    **dict.fromkeys(("test", "tests", "testcases", "testdata"), "tests"),
    **dict.fromkeys(("sample", "samples"), "tests/sample"),
    **dict.fromkeys(("corner", "secret"), "tests/corner"),
    **dict.fromkeys(("solution", "solutions"), "solutions"),
    "wrong": "solutions/wrong",
    "slow": "solutions/slow",
}
_HEAD_BYTES = 1 << 16
_MOST_LISTED = 10


@dataclass(frozen=True)
class Stray:
    path: Path
    fault: str = ""  # empty if it is harmless
    remedy: str = ""


def refuse_strays(strays: Sequence[Stray]) -> None:
    faulty = [stray for stray in strays if stray.fault]
    if not faulty:
        return
    first, *others = faulty
    lines = [first.fault, *(f"nor is {shown_path(each.path)}" for each in others[:_MOST_LISTED])]
    if len(others) > _MOST_LISTED:
        lines.append(f"nor are {len(others) - _MOST_LISTED} more")
    raise UserError(Location(first.path), "\n".join(lines), first.remedy, "misnamed-file")


def strays_at(entry: Path, remedy: str, stems: Collection[str] = ()) -> Iterator[Stray]:
    """For an unread entry of the tests' folders. `stems` are those of the tests beside it."""
    if entry.name.startswith("_") and entry.is_dir():  # set aside on purpose
        return
    for path in files_below(entry):
        suffix = path.suffix.lower()
        if suffix in _ANNOTATIONS | _PICTURES or path.name.lower().startswith("readme"):
            continue
        if _NOTE.fullmatch(path.name) and path.stem not in stems:
            yield Stray(path)
        elif suffix not in _SCRIPTS and (what := _meant_as(path, stems)):
            fault = f"this looks like {what}, but is not read as one"
            yield Stray(path, fault, f"{remedy}; or move it out of tests/")
        else:
            yield Stray(path)


def strays_around(problem_folder: Path) -> Iterator[Stray]:
    """Tests and solutions outside their folders. A loose input or program may be for a trial."""
    for entry in visible_entries(problem_folder):
        proper = _FOLDER_FOR.get(entry.name.lower(), entry.name)
        if proper == entry.name or not entry.is_dir():
            continue
        for path in files_below(entry):
            is_test = path.suffix.lower() in (".in", ".ans")
            if is_test if proper.startswith("tests") else reads_input(path):
                yield Stray(path, f"nothing in {entry.name}/ is read", f"move it to {proper}/")
    for folder in (problem_folder, problem_folder / "solutions"):
        for path in visible_entries(folder):
            if path.suffix.lower() == ".ans":
                remedy = "move it, with its .in, to tests/corner/ or tests/sample/"
                yield Stray(path, "this looks like an answer, but is not read as one", remedy)
            elif path.suffix.lower() == ".in":
                yield Stray(path)


def is_note(path: Path) -> bool:
    return _NOTE.fullmatch(path.name) is not None


def is_binary(path: Path) -> bool:
    return _head(path).startswith((b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"))


def is_code(path: Path) -> bool:
    return _CODE.search(_head(path)) is not None


def is_prose_or_data(path: Path) -> bool:
    head = _head(path)
    looks_so = _SENTENCE.search(head) or not re.search(rb"[A-Za-z]", head)
    return path.is_file() and bool(looks_so) and not (is_code(path) or reads_input(path))


def reads_input(path: Path) -> bool:
    """Whether this is the source of a program that reads its standard input."""
    is_prose = path.suffix.lower() in _ANNOTATIONS or is_note(path)
    return not is_prose and not is_binary(path) and _READS_INPUT.search(_head(path)) is not None


def _meant_as(path: Path, stems: Collection[str]) -> str | None:
    name = path.name.lower()
    words = set(re.findall("[a-z]+", name))
    suffixes = set(re.findall("[a-z]+", name.partition(".")[2]))
    if suffixes & _ANSWER_WORDS:
        return "an answer"
    if suffixes & _INPUT_WORDS:
        return "a test"
    if any(name.startswith(f"{stem.lower()}.") or name == stem.lower() for stem in stems):
        return "an answer"
    if _SENTENCE.search(_head(path)) and not re.search("[0-9]", name):
        return None
    return "an answer" if words & _ANSWER_WORDS else "a test"


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES)
