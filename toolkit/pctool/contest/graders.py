"""A problem's graders: those that judge, and the sample ones that contestants get."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.observations import observed
from pctool.contest.folders import files_below, visible_entries
from pctool.execution.languages.definitions import Language, Languages
from pctool.execution.languages.graders import (
    DEFAULT_MODULE,
    GRADER_NAMES,
    Graders,
    solution_module,
)
from pctool.execution.languages.outside import surroundings_of
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import included_names, read_source

FOLDER, SAMPLE_FOLDER = "graders", "graders/sample"
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc")


@dataclass(frozen=True)
class Kit:
    """What a contestant gets in one language."""

    grader: Program  # the sample grader, with its headers
    stub_name: str  # the file that the contestant fills in
    stub: bytes | None


@observed
def grader_of(files: Mapping[str, bytes], entry: str, language: Language, home: Path) -> Program:
    """Every source is compiled, unless another includes it."""
    named = (name for data in files.values() for name in included_names(data))
    included = frozenset(files.keys() & named) - {entry}
    surroundings = surroundings_of(language, home, files, included, ())
    return Program(entry, language, files, entry, included, None, surroundings)


def load_graders(problem: Path, languages: Languages, location: Location) -> Graders:
    folder, graders = problem / FOLDER, {}
    paths = [path for path in files_below(folder) if problem / SAMPLE_FOLDER not in path.parents]
    for name, entry in _entries(folder):
        language = languages[name]
        suffixes = (*language.suffixes, *HEADER_SUFFIXES * (language.family == "c"))
        own = (path for path in paths if path.suffix in suffixes)
        files = {path.relative_to(folder).as_posix(): _read(path, language) for path in own}
        graders[name] = grader_of(files, entry.name, language, folder)
    if not graders:
        remedy = "write graders/grader.cpp, grader.py or Grader.java, or use `grader: derived`"
        raise UserError(location, f"there is no grader in {FOLDER}/", remedy, "no-grader")
    if (python := graders.get("python")) and not _names_solution(python):
        message = "it imports no module that a solution could be"
        remedy = f"write `import {DEFAULT_MODULE}`, and keep solutions out of {FOLDER}/"
        raise UserError(Location(folder / python.entry), message, remedy, "no-grader")
    return graders


def load_kits(problem: Path, graders: Graders) -> dict[str, Kit]:
    """From graders/sample/. Of the files beside the real graders, only headers can join them."""
    folder, kits = problem / SAMPLE_FOLDER, {}
    for name, entry in _entries(folder):
        if name not in graders:
            continue
        real, language = graders[name], graders[name].language
        own = _public_files(problem, language.suffixes, language)
        files = {entry.name: own.pop(entry.name)}
        if len(own) > 1:
            message = f"any of {', '.join(own)} could be the stub"
            raise UserError(Location(folder), message, f"keep {entry.name} and one other file")
        stub_name = next(iter(own), f"{DEFAULT_MODULE}{language.suffixes[0]}")
        if language.family == "c":
            files |= _public_files(problem, HEADER_SUFFIXES, language)
            files = headers_for([*files.values(), *own.values()], real, files) | files
        elif language.family == "python":
            stub_name = f"{solution_module(real)}.py"
        sample = grader_of(files, entry.name, language, folder)
        kits[name] = Kit(sample, stub_name, next(iter(own.values()), None))
    return kits


def headers_for(
    sources: Sequence[bytes], grader: Program, present: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Those of the grader's headers that these sources include, however indirectly."""
    headers: dict[str, bytes] = {}
    unread = list(sources)
    while unread:
        for name in included_names(unread.pop()):
            is_new = name not in headers and name not in present
            if is_new and name in grader.files and name.endswith(HEADER_SUFFIXES):
                headers[name] = grader.files[name]
                unread.append(headers[name])
    return headers


def _entries(folder: Path) -> Iterator[tuple[str, Path]]:
    """In any case of letters, as CMS spells Java's grader.java."""
    present = {path.name.lower(): path for path in visible_entries(folder) if path.is_file()}
    for name, file in GRADER_NAMES.items():
        if (path := present.get(file.lower())) and path.suffix == Path(file).suffix:
            yield name, path


def _public_files(problem: Path, suffixes: Sequence[str], language: Language) -> dict[str, bytes]:
    """A link would give a secret a public name, and nobody who reads the name sees that."""
    home, files = (problem / FOLDER).resolve(), {}
    for path in visible_entries(problem / SAMPLE_FOLDER):
        if path.suffix not in suffixes:
            continue
        files[path.name] = _read(path, language)
        is_outside = path.resolve().parent != home / Path(SAMPLE_FOLDER).name
        if is_outside or any(each.is_file() and each.samefile(path) for each in home.iterdir()):
            message = "contestants would get another file through this link"
            remedy = "if they may have it, put a copy here in its place"
            raise UserError(Location(path), message, remedy, "secret-file")
    return files


def _read(path: Path, language: Language) -> bytes:
    root = language.untrusted_root
    if root is not None and not path.resolve().is_relative_to(root.resolve()):
        raise UserError(
            Location(path),
            "this link leads out of a problem that is not trusted",
            "put the file itself here, or trust the problem by removing `sandbox: true`",
        )
    return read_source(path)


def _names_solution(grader: Program) -> bool:
    module = solution_module(grader)
    return f"{module}.py" not in grader.files and any(
        module.encode() in source for source in grader.files.values()
    )
