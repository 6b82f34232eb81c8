"""An ICPC package's programs: output and input validators, and submissions."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_bytes
from pctool.contest.solutions import Role
from pctool.execution.languages.sources import clean_source
from pctool.formats.imports.icpc_data import Arguments
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.programs import import_program, import_solution, leave_out
from pctool.formats.imports.source import Source, entries, files_under
from pctool.formats.imports.values import number, words

# The format's folders, and DOMjudge's names for them.
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("accepted", "correct"), "writer"),
    **dict.fromkeys(("time_limit_exceeded", "brute_force", "timelimit"), "slow"),
    **dict.fromkeys(("wrong_answer", "run_time_error", "rejected", "partially_accepted"), "wrong"),
    **dict.fromkeys(("run_error", "no_output", "output_limit"), "wrong"),
}
_EXPECTED = re.compile(rb"@EXPECTED_RESULTS@: *([\w, -]+)")
_TOLERANCES = {
    "float_tolerance": ("abs", "rel"),
    "float_absolute_tolerance": ("abs",),
    "float_relative_tolerance": ("rel",),
}


def add_judging(
    problem: ImportedProblem,
    source: Source,
    config: Mapping[str, object],
    kinds: set[str],
    arguments: Arguments,
) -> None:
    flags = [*words(config.get("validator_flags")), *arguments.checker]
    kind = "interactor" if "interactive" in kinds or config.get("special_run") else "checker"
    needed = kind == "interactor" or "custom" in kinds or bool(config.get("special_compare"))
    programs = _output_validators(source, needed or "problem_format_version" in config, config)
    if not programs:
        problem.settings["checker"] = _comparison(problem, flags, source.path, strict=not needed)
        if needed:
            cause = "the package needs one of its own, and has none"
            leave_out(problem, source.path, kind, cause, f"write one, and name it under `{kind}`")
        return
    if program := import_program(problem, source, programs[0], kind):
        problem.settings[kind] = {"program": program, "protocol": "icpc", "args": flags}
    for other in programs[1:]:
        leave_out(problem, other, kind, "a problem has only one", "merge it into the first")
    if "score" in kinds:
        message = "the checker's scores are not read: a test is passed or failed"
        problem.warn("setting-left-out", message, "give points by `groups`")


def _output_validators(source: Source, wanted: bool, config: Mapping[str, object]) -> list[Path]:
    """A legacy package's are not used unless problem.yaml asks for them."""
    single = source.path / "output_validator"
    if any(files_under(single)) and config.get("validation") != "default":
        return [single]
    is_legacy = str(config.get("problem_format_version")).startswith("legacy")
    if not wanted or (is_legacy and "custom" not in words(config.get("validation"))):
        return []
    return _programs_in(source.path / "output_validators")


def _programs_in(folder: Path) -> list[Path]:
    """Less what only lies beside them: headers, notes, and BAPCtools' unused templates."""
    return [
        path
        for path in entries(folder)
        if path.suffix not in (".h", ".hpp", ".md", ".txt", ".yaml", ".template", ".exe")
        and (not path.is_dir() or any(files_under(path)))
    ]


def _comparison(problem: ImportedProblem, flags: Sequence[str], path: Path, strict: bool) -> object:
    """The built-in checker that is nearest to the default output validator with these flags."""
    tolerances: dict[str, float] = {}
    switches: set[str] = set()
    rest = iter(flags)
    for flag in rest:
        if flag in _TOLERANCES:
            tolerances |= dict.fromkeys(_TOLERANCES[flag], number(next(rest, ""), flag, path))
        elif flag in ("case_sensitive", "space_change_sensitive"):
            switches.add(flag)
        elif strict:
            message = f"the default output validator has no flag '{flag[:60]}'"
            raise UserError(Location(path), message, "correct it in a copy, and import that")
    minds_case, minds_spaces = "case_sensitive" in switches, "space_change_sensitive" in switches
    remedy = "write a checker if that matters"
    if (tolerances or minds_spaces) and not minds_case and _answers_have_letters(problem):
        message = "the package ignores the case of letters; here an output must match the answer's"
        problem.warn("checker-differs", message, remedy)
    if not tolerances:
        return "exact" if minds_spaces else "tokens" if minds_case else "nocase"
    if minds_spaces:
        message = "the package minds spaces; here a checker with a tolerance does not"
        problem.warn("checker-differs", message, remedy)
    if tolerances.get("abs") == tolerances.get("rel"):
        return {"float": tolerances["abs"]}
    return tolerances


def _answers_have_letters(problem: ImportedProblem) -> bool:
    answers = (file for name, file in problem.files.items() if name.endswith(".ans"))
    return any(
        re.search(rb"[A-DF-Za-df-z]", read_bytes(file))
        for file in answers
        if isinstance(file, Path)
    )


def add_validators(problem: ImportedProblem, source: Source, arguments: Arguments) -> None:
    validators = []
    for folder in ("input_validators", "input_format_validators"):
        for path in _programs_in(source.path / folder):
            if path.suffix == ".ctd" and path.is_file():
                program, args = _import_checktestdata(problem, path), []
            else:
                program = import_program(problem, source, path, "validator", "validators/")
                args = arguments.of_validator(path)
            if program:
                validators.append({"program": program, "protocol": "icpc", "args": args})
    problem.settings["validator"] = validators


def _import_checktestdata(problem: ImportedProblem, path: Path) -> str | None:
    """As a Python program that needs nothing installed, so that every export can carry it."""
    from checktestdata.parser import parse
    from checktestdata.tokenizer import tokenize

    try:
        code = parse(tokenize(clean_source(read_bytes(path)))).python_code(standalone=True)
    except Exception as error:  # The library's errors have no common base.
        cause = f"checktestdata cannot read it ({str(error)[:200]})"
        leave_out(problem, path, "validator", cause, "write input.spec in its place")
        return None
    program = problem.add_program("validators/", path.stem, {"main.py": code.encode()})
    problem.files[f"{program.removesuffix('.py')}.ctd"] = path
    return program


def add_submissions(problem: ImportedProblem, source: Source) -> None:
    for folder in filter(Path.is_dir, entries(source.path / "submissions")):
        for path in _programs_in(folder):
            expected = _expected_results(path) or [folder.name]
            roles = {_ROLES.get(name.lower().replace("-", "_")) for name in expected}
            if None in roles or ("writer" in roles and len(roles) > 1):
                cause = f"'{', '.join(expected)}' does not say whether it must pass or fail"
                remedy = "copy it to solutions/, solutions/wrong/ or solutions/slow/"
                leave_out(problem, path, "solution", cause, remedy)
            else:
                import_solution(problem, source, path, max(role for role in roles if role))


def _expected_results(path: Path) -> list[str]:
    """DOMjudge lets a comment overrule the folder."""
    comment = _EXPECTED.search(read_bytes(path)) if path.is_file() else None
    return comment[1].decode().replace(",", " ").split() if comment else []
