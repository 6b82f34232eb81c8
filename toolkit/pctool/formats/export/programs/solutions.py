"""The jury's solutions, named and laid out the way judges find a program's start."""

import posixpath
from collections.abc import Container, Iterator

from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.formats.export.content import Files
from pctool.formats.export.package import Checked, Judged, Package, file_name
from pctool.formats.export.programs.bundling import (
    data_files,
    gathered,
    one_file,
    sources,
    translation_units,
)
from pctool.formats.export.programs.languages import suffix_of

SET_ASIDE = "or start its name with '_' to do without it"


def named_solutions(
    package: Package, checked: Checked, suffixes: Container[str]
) -> Iterator[tuple[str, Judged]]:
    """Those in the judge's languages, each with a stem that no other has in any case of letters."""
    taken: set[str] = set()
    for judged in checked.solutions:
        solution = judged.solution
        language = solution.program.language.name
        if suffix_of(solution.program) not in suffixes:
            package.solutions[solution.name] = None
            package.warn(
                "solution-left-out",
                f"{solution.name} is not in the package, as the judge has no language {language}",
                "its outputs were judged with the package all the same",
            )
            continue
        stem = file_name(solution.writer)
        if stem.lower() in taken:
            stem += f"_{file_name(language)}"
        while stem.lower() in taken:
            stem += "_"
        taken.add(stem.lower())
        yield stem, judged


def icpc_submission(stem: str, program: Program, keep_modules: bool = False) -> Files:
    """One file, or a folder whose start is in the file named `main`, or in its only source."""
    family, main = program.language.family, f"main{suffix_of(program)}"
    source = one_file(program)
    if program.grader and source is not None:
        return _for_grader(stem, program, source)
    files = data_files(program)
    if family == "java":
        files |= _java_files(gathered(program))
    elif family == "c" and len(sources(program)) > 1:
        units = enumerate(translation_units(program).values(), 1)
        files |= {f"part{number}{suffix_of(program)}": text for number, text in units}
    elif source is None or (keep_modules and family == "other" and len(program.files) > 1):
        home = posixpath.dirname(program.entry) or "."
        files = {
            main if name == program.entry else posixpath.relpath(name, home): data
            for name, data in program.files.items()
            if home == "." or name.startswith(f"{home}/")
        }
    elif files:
        files[main] = source
    else:
        return {stem + suffix_of(program): source}
    return {f"{stem}/{name}": data for name, data in files.items()}


def _for_grader(stem: str, program: Program, source: bytes) -> Files:
    """Python's grader imports it by its file's name, and javac minds that of a public class."""
    match program.language.family:
        case "python":
            return {f"{stem}/{posixpath.basename(program.entry)}": source}
        case "java":
            return {f"{stem}/{java_file_name('Solution.java', source)}": source}
    return {stem + "_" * (stem == "grader") + suffix_of(program): source}


def _java_files(program: Program) -> dict[str, bytes]:
    texts = {name: data for name, data in program.files.items() if name.endswith(".java")}
    main = java_main_class(program.files[program.entry]) or "Main"
    files = {}
    for index, (name, data) in enumerate(texts.items()):
        fallback = main.split(".")[-1].split("$")[0] if name == program.entry else f"Part{index}"
        files[java_file_name(f"{fallback}.java", data)] = data
    if list(files) != [f"{main}.java"] and main != "Main":
        call = f"{main.replace('$', '.')}.main(args);"
        method = f"    public static void main(String[] args) throws Throwable {{ {call} }}"
        files.setdefault("Main.java", f"public class Main {{\n{method}\n}}\n".encode())
    return files


def lone_solutions(
    package: Package, checked: Checked, suffixes: Container[str]
) -> Iterator[tuple[Judged, str, bytes]]:
    """For judges that take one file. Java's has its class's name, so it gets a folder."""
    for stem, judged in named_solutions(package, checked, suffixes):
        program = judged.solution.program
        source = one_file(program)
        if source is None:
            what = f"{judged.solution.name}, which is compiled from several files"
            package.refuse(what, f"make it one file, {SET_ASIDE}")
        elif program.language.family == "java":
            yield judged, f"{stem}/{java_file_name('Main.java', source)}", source
        else:
            yield judged, stem + suffix_of(program), source
