"""The jury's solutions, named and laid out the way judges find a program's start."""

from collections.abc import Container, Iterator
from pathlib import PurePosixPath

from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.formats.export.bundling import language_name, one_file, suffix_of
from pctool.formats.export.package import Checked, Files, Judged, Package, file_name


def named_solutions(checked: Checked) -> Iterator[tuple[str, Judged]]:
    """Each with a stem that no other has, even where capitals don't count."""
    taken: set[str] = set()
    for judged in checked.solutions:
        stem = file_name(judged.solution.writer)
        if stem.lower() in taken:
            stem += f"_{file_name(judged.solution.program.language.name)}"
        while stem.lower() in taken:
            stem += "_"
        taken.add(stem.lower())
        yield stem, judged


def icpc_submission(stem: str, program: Program) -> Files | None:
    """One file, or a folder whose start is in the file named `main`, or in its only file."""
    if program.language.family == "java":
        return {f"{stem}/{name}": data for name, data in _java_files(program).items()}
    if (source := one_file(program)) is not None:
        return {stem + suffix_of(program): source}
    if program.language.family != "c":
        return None
    return {f"{stem}/{name}": data for name, data in program.files.items()}


def _java_files(program: Program) -> dict[str, bytes]:
    sources = {name: data for name, data in program.files.items() if name.endswith(".java")}
    main = java_main_class(program.files[program.entry]) or "Main"
    files = {}
    for index, (name, data) in enumerate(sources.items()):
        fallback = main.split(".")[-1].split("$")[0] if name == program.entry else f"Part{index}"
        files[java_file_name(f"{fallback}.java", data)] = data
    if list(files) != [f"{main}.java"] and main != "Main":
        call = f"{main.replace('$', '.')}.main(args);"
        method = f"    public static void main(String[] args) throws Throwable {{ {call} }}"
        files.setdefault("Main.java", f"public class Main {{\n{method}\n}}\n".encode())
    return files


def lone_file(stem: str, program: Program) -> tuple[str, bytes] | None:
    """For judges that take one file; Java's has its class's name, so it gets a folder."""
    source = one_file(program)
    if source is None:
        return None
    if program.language.family == "java":
        return f"{stem}/{PurePosixPath(java_file_name('Main.java', source)).name}", source
    return stem + suffix_of(program), source


def lone_solutions(
    package: Package, checked: Checked, languages: Container[str]
) -> Iterator[tuple[Judged, str, bytes]]:
    """Each with its file's name and source. Those that the judge can't take are warned of."""
    for stem, judged in named_solutions(checked):
        program = judged.solution.program
        file = lone_file(stem, program)
        if file is None or language_name(program) not in languages:
            leave_out(package, judged, "it is not one file in C, C++, Java or Python")
        else:
            yield judged, *file


def leave_out(package: Package, judged: Judged, reason: str) -> None:
    package.warn(
        "solution-left-out",
        f"{judged.solution.name} is not in the package: {reason}",
        "the tests and the verdicts of other programs are unaffected",
    )


def warn_of_time_factors(package: Package, checked: Checked) -> None:
    for name, language in checked.problem.languages.items():
        if language.time_factor != 1:
            package.warn(
                "time-factor-left-out",
                f"the package has one time limit, without {name}'s factor {language.time_factor:g}",
                "set the factor in the judge's own settings, or its verdicts will differ",
            )
