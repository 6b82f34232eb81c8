"""An ICPC package's output and input validators, with each test's arguments."""

from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_bytes
from pctool.execution.languages.sources import clean_source
from pctool.formats.imports.arguments import (
    Args,
    Judging,
    judging_settings,
    tolerant_checker,
    validator_settings,
)
from pctool.formats.imports.layouts.icpc.data import Case, Data
from pctool.formats.imports.layouts.icpc.package import Package, programs_in
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, parsing, read_at_most
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.programs import import_program, leave_out, mentions
from pctool.formats.imports.source import files_under
from pctool.formats.imports.values import mapping, number, words

_DEFAULT_VALIDATOR = Path(__file__).with_name("default_validator.py")
_TOLERANCES = {
    "float_tolerance": ("abs", "rel"),
    "float_absolute_tolerance": ("abs",),
    "float_relative_tolerance": ("rel",),
}


def output_validators(package: Package) -> list[Path]:
    """DOMjudge uses any that it finds. Kattis does only if problem.yaml says `custom`."""
    if package.config.get("validation") == "default" and not package.is_domjudges:
        return []
    single = package.path / "output_validator"
    return [single] if any(files_under(single)) else programs_in(package.path / "output_validators")


def add_judging(package: Package, data: Data) -> None:
    problem, config, programs = package.problem, package.config, output_validators(package)
    is_interactive = "interactive" in package.kinds or config.get("special_run")
    kind = "interactor" if is_interactive else "checker"
    needed = (
        is_interactive or package.kinds & {"custom", "multi-pass"} or config.get("special_compare")
    )
    shared = tuple(words(config.get("validator_flags")))
    flags = [(case, shared + output_flags(case)) for case in data.cases_and_new()]
    if programs and (program := import_program(problem, package.source, programs[0], kind)):
        is_scaled = mentions(problem, program, rb"score\.txt")
        is_scored = is_scaled or mentions(problem, program, rb"score_multiplier")
        # Headers that many validators share have code for scores, which few of them call.
        if is_scored and package.is_legacy and "score" not in package.kinds:
            for case, _ in flags:
                case.max_score = 0
        runs = [
            (case.name, Judging(args, case.max_score if is_scaled else int(case.max_score > 0)))
            if is_scored
            else (case.name, Judging(args))
            for case, args in flags
        ]
        settings = judging_settings(problem, runs or [("", Judging(shared))])
        problem.settings[kind] = {"program": program, "protocol": "icpc", **settings}
    for other in programs[1:]:
        leave_out(problem, other, kind, "a problem has only one", "merge it into the first")
    if needed and not programs:
        cause = "the package needs one of its own, and has none"
        leave_out(problem, package.path, kind, cause, f"write one, and name it under `{kind}`")
    elif not programs:
        runs = [(case.name, Judging(args)) for case, args in flags]
        _add_default_validator(problem, runs or [("", Judging(shared))])
    elif not needed and package.is_legacy and not package.is_domjudges:
        message = "it is used, as DOMjudge would; Kattis would not, without `validation: custom`"
        problem.warn("checker-assumed", message, "delete `checker` if it is unwanted", programs[0])


def output_flags(case: Case) -> Args:
    value = case.arguments("output_validator")
    return tuple(words(mapping(value).get("flags") if isinstance(value, dict) else value))


def _add_default_validator(problem: ImportedProblem, runs: list[tuple[str, Judging]]) -> None:
    """A built-in checker where one judges alike, and else a program."""
    [first, *others] = [_built_in(problem, args) for args in {run.args for _, run in runs}]
    if first is not None and all(other == first for other in others):
        problem.settings["checker"] = first
    else:
        program = problem.add_program("", "checker", {"main.py": read_bytes(_DEFAULT_VALIDATOR)})
        settings = judging_settings(problem, runs)
        problem.settings["checker"] = {"program": program, "protocol": "icpc", **settings}
    if any("space_change_sensitive" in run.args for _, run in runs):
        _report_cleaned_answers(problem)


def _built_in(problem: ImportedProblem, flags: Args) -> object:
    tolerances: dict[str, float] = {}
    rest = iter(flags)
    for flag in rest:
        if flag in _TOLERANCES:
            value = number(next(rest, ""), flag, problem.origin)
            tolerances |= dict.fromkeys(_TOLERANCES[flag], value)
        elif flag not in ("case_sensitive", "space_change_sensitive"):
            message = f"the default output validator has no flag '{flag[:60]}'"
            raise UserError(
                Location(problem.origin), message, "correct it in a copy, and import that"
            )
    minds_case = "case_sensitive" in flags
    if "space_change_sensitive" in flags:
        return "exact" if minds_case and not tolerances else None
    if not tolerances:
        return "tokens" if minds_case else "nocase"
    if tolerances.get("abs") == tolerances.get("rel"):
        tolerances = {"float": tolerances["abs"]}
    return tolerances if minds_case else tolerant_checker(problem, tolerances)


def _report_cleaned_answers(problem: ImportedProblem) -> None:
    for name, path in problem.files.items():
        if name.endswith(".ans") and isinstance(path, Path):
            answer = read_bytes(path)
            if b"\r" in answer or answer[-1:] not in (b"", b"\n"):
                message = "the package minds spaces, and pctool gives this answer plain line ends"
                problem.fail("checker-differs", message, "use a checker that ignores them", path)
                return


def add_validators(package: Package, data: Data) -> None:
    problem, validators = package.problem, []
    for folder in ("input_validators", "input_format_validators"):
        for path in programs_in(package.path / folder):
            runs = []
            if path.suffix == ".ctd" and path.is_file():
                program = _import_checktestdata(package, path)
            else:
                program = import_program(problem, package.source, path, "validator", "validators/")
                runs = [(case.name, input_flags(case, path)) for case in data.cases_and_new()]
            if program:
                settings = validator_settings(problem, runs[-1][1] if runs else (), runs)
                validators.append({"program": program, "protocol": "icpc", **settings})
    problem.settings["validator"] = validators


def input_flags(case: Case, path: Path) -> Args:
    """They are for all validators, or a mapping by their names."""
    value = case.arguments("input_validator")
    named = mapping(value)
    if "flags" in named:  # the legacy form for one validator
        named = {str(named.get("name")): named["flags"]}
    return tuple(words(named.get(path.name, named.get(path.stem)) if named else value))


def _import_checktestdata(package: Package, path: Path) -> str | None:
    """As a Python program that needs nothing installed, so that every export can carry it."""
    from checktestdata.parser import parse
    from checktestdata.tokenizer import tokenize

    problem = package.problem
    try:
        text = clean_source(read_at_most(path, MAX_PROGRAM_BYTES)).decode("latin-1")
        with parsing(path):
            code = parse(tokenize(package.filled(text).encode("latin-1"))).python_code(
                standalone=True
            )
    except Exception as error:  # The library's errors have no common base.
        cause = f"checktestdata cannot read it ({str(error)[:200]})"
        leave_out(problem, path, "validator", cause, "write input.spec in its place")
        return None
    program = problem.add_program("validators/", path.stem, {"main.py": code.encode()})
    problem.files[f"{program.removesuffix('.py')}.ctd"] = path
    problem.origins[program] = path
    return program
