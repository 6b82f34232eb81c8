"""A plain folder of inputs and answers, under any of the usual names."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pctool.execution.languages.definitions import language_of
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import leave_out
from pctool.formats.imports.source import Source, files_under

_INPUT = re.compile(r"inputs?|(?<![a-z])(in|i)(?![a-z])", re.IGNORECASE)
_ANSWER = re.compile(
    r"outputs?|answers?|(?<![a-z])(ans|out|ok|o|a|sol|res|expected)(?![a-z])", re.IGNORECASE
)
_SAMPLE = {"sample", "samples", "example", "examples"}
_SECRET = {"secret", "hidden", "private", "counter", "anti", "non", "not", "no"}
_JUDGE = re.compile(r"check(er)?|chk|interact(or)?|grader|scorer", re.IGNORECASE)
_PROSE = (".md", ".tex", ".html", ".pdf")  # input-format.md and output-format.md are no test
_MARK = "\0"


def find_pairs(folder: Path) -> Iterator[tuple[str, Path, Path | None]]:
    """Each test's name, input and answer. Two files pair up if only such a word differs."""
    files = {
        PurePosixPath(path.relative_to(folder)): path
        for path in files_under(folder)
        if path.is_file() and path.suffix.lower() not in _PROSE
    }
    answers: dict[str, Path] = {}
    # Where there are both, an .ans is the jury's and an .out is some program's.
    for name in sorted(files, key=lambda name: name.suffix != ".ans"):
        for key in _keys(name, _ANSWER):
            answers.setdefault(key, files[name])
    taken: set[Path] = set()
    for name, path in files.items():
        keys = list(_keys(name, _INPUT))
        if name.suffix in ("", ".txt", ".dat"):
            keys.append(f"{name.with_suffix('')}.{_MARK}")
        found = (key for key in keys if answers.get(key, path) != path)
        if match := next((key for key in found if answers[key] not in taken), None):
            taken.add(answers[match])
            yield _test_name(match), path, answers[match]
        elif name.suffix == ".in":
            yield str(name.with_suffix("")), path, None


def _keys(name: PurePosixPath, word: re.Pattern[str]) -> Iterator[str]:
    """The path with a mark in place of the word, once for each way to read it."""
    parts = [
        _MARK if len(part) > 1 and word.fullmatch(part) else part for part in name.parent.parts
    ]
    for match in reversed(list(word.finditer(name.name))):
        yield "/".join([*parts, name.name[: match.start()] + _MARK + name.name[match.end() :]])
    if _MARK in parts:
        yield "/".join([*parts, name.name])


def _test_name(key: str) -> str:
    return re.sub(f"[._/-]*{_MARK}[._/-]*", "-", key.removesuffix(".txt")).strip("-") or "1"


def add_pairs(problem: ImportedProblem, folder: Path) -> None:
    for name, data, answer in find_pairs(folder):
        inner = re.sub(r"^((data|tests?|testcases|secret|samples?|examples?)/)+", "", name)
        problem.add_test("sample" if _is_sample(name) else "corner", inner, data, answer)


def _is_sample(name: str) -> bool:
    """By a whole word. In doubt it is secret, as a published test cannot be taken back."""
    words = re.findall(r"[^\W\d_]+", name.lower())
    return bool(_SAMPLE.intersection(words)) and not _SECRET.intersection(words)


def _recognises(path: Path) -> bool:
    return path.is_dir() and any(answer for _, _, answer in find_pairs(path))


def _read(source: Source) -> Imported:
    problem = ImportedProblem(source.name, source.path, {"name": source.name})
    add_pairs(problem, source.path)
    for path in files_under(source.path):
        if _JUDGE.fullmatch(path.stem) and language_of(path):
            cause = "a folder of tests does not say how to call it"
            leave_out(problem, path, "checker", cause, "copy it in, and name it in problem.yaml")
    return Imported([list_leftovers(problem)])


PAIRS = Layout("pairs", "inputs and answers, like 1.in and 1.ans", _recognises, _read)
