"""An ICPC package's data folder: tests, groups, and the arguments that they give to programs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.formats.imports.groups import ListedGroup, SharedTests, set_groups
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.pairs import add_pairs
from pctool.formats.imports.source import Source, entries
from pctool.formats.imports.values import mapping, number, words, yaml_values

Settings = Mapping[str, object]

_SETTINGS_FILES = ("testdata.yaml", "test_group.yaml")


@dataclass(frozen=True)
class Arguments:
    checker: Sequence[str] = ()
    validators: object = None  # for all of them, or a mapping by their names

    def of_validator(self, path: Path) -> list[str]:
        named = mapping(self.validators)
        if "flags" in named:  # the legacy form for one validator
            named = {str(named.get("name")): named["flags"]}
        return words(named.get(path.name, named.get(path.stem)) if named else self.validators)


@dataclass(frozen=True)
class _Case:
    input: Path
    answer: Path | None
    settings: Settings  # with those of the folders above

    def setting(self, stem: str) -> object:
        return self.settings.get(f"{stem}_args") or self.settings.get(f"{stem}_flags") or None


def add_tests(problem: ImportedProblem, source: Source, scored: bool) -> Arguments:
    data = source.path / "data"
    if not any((data / part).is_dir() for part in ("sample", "secret")):
        add_pairs(problem, data if data.is_dir() else source.path)  # DOMjudge's old layout
        return Arguments()
    shared = _own_settings(problem, source, data)
    samples = list(_cases(problem, source, data / "sample", shared))
    secret = list(_cases(problem, source, data / "secret", shared))
    for case in samples:
        name = problem.add_test("sample", _name(case, data / "sample"), case.input, case.answer)
        if (interaction := case.input.with_suffix(".interaction")).is_file():
            problem.files[f"tests/{name}.interaction"] = interaction
    if scored:
        _add_groups(problem, source, data / "secret", secret)
    else:
        for case in secret:
            problem.add_test("corner", _name(case, data / "secret"), case.input, case.answer)
    cases = samples + secret
    if any(
        case.settings.get("args") or case.input.with_suffix(".files").is_dir() for case in cases
    ):
        message = "some tests give the solution arguments or files; pctool gives only the input"
        problem.warn("setting-left-out", message, "expect other verdicts on those tests")
    checker = words(_one_value(problem, cases, "output_validator"))
    return Arguments(checker, _one_value(problem, cases, "input_validator"))


def _name(case: _Case, folder: Path) -> str:
    return "-".join(case.input.relative_to(folder).with_suffix("").parts)


def _own_settings(problem: ImportedProblem, source: Source, folder: Path) -> dict[str, object]:
    paths = [folder / name for name in _SETTINGS_FILES]
    problem.handled.update(paths)
    return {key: value for path in paths for key, value in yaml_values(source, path).items()}


def _cases(
    problem: ImportedProblem, source: Source, folder: Path, above: Settings
) -> Iterator[_Case]:
    settings = {**above, **_own_settings(problem, source, folder)}
    for path in entries(folder):
        if path.is_dir():
            if path.suffix != ".files":
                yield from _cases(problem, source, path, settings)
        elif path.suffix == ".in" and path.is_file():
            answer, own = path.with_suffix(".ans"), yaml_values(source, path.with_suffix(".yaml"))
            yield _Case(path, answer if answer.is_file() else None, {**settings, **own})
        elif path.suffix in (".ans", ".interaction") and not path.with_suffix(".in").is_file():
            message = f"it was not carried over, as there is no {path.stem}.in"
            problem.warn("test-left-out", message, "add the input, and copy both in", path)


def _one_value(problem: ImportedProblem, cases: Sequence[_Case], stem: str) -> object:
    """The last test's: the last group is usually the one with no extra constraints."""
    last = cases[-1].setting(stem) if cases else None
    if any(case.setting(stem) != last for case in cases):
        problem.warn(
            "setting-left-out",
            f"the tests give the {stem.replace('_', ' ')} different arguments; "
            f"all now give it those of the last test ({last or 'none'})",
            "see that these suit every test; a group's own limits go under its `constraints`",
        )
    return last


def _add_groups(
    problem: ImportedProblem, source: Source, secret: Path, cases: Sequence[_Case]
) -> None:
    shared = SharedTests(problem)
    groups: dict[Path, ListedGroup] = {}
    for case in cases:
        first, *rest = case.input.relative_to(secret).parts
        folder = secret / first if rest else secret
        if folder not in groups:
            groups[folder] = _group(problem, source, folder, case.settings, folder == secret)
        groups[folder].tests.append(shared.add(_name(case, secret), case.input, case.answer))
    set_groups(problem, list(groups.values()))


def _group(
    problem: ImportedProblem, source: Source, folder: Path, inherited: Settings, is_whole: bool
) -> ListedGroup:
    own = _own_settings(problem, source, folder)
    is_legacy = "accept_score" in inherited or "range" in inherited
    if is_legacy:
        settings = {**inherited, **own}
        is_whole_or_none = "min" in words(settings.get("grader_flags"))
        # A range is the most that a group can score; accept_score is what each test does.
        best = [word for word in words(own.get("range"))[1:] if "inf" not in word]
        points = settings.get("accept_score", 1) if is_whole_or_none or not best else best[0]
    else:
        is_whole_or_none = own.get("score_aggregation", "sum" if is_whole else "min") != "sum"
        points = own.get("max_score", 100 if is_whole else 0)
    if not is_whole_or_none or points == "unbounded":
        message = f"the group {folder.name} gave points test by test; here it gives all or none"
        problem.warn("setting-left-out", message, "check its `points`, or split it")
    needs = [name.removeprefix("secret/") for name in words(own.get("require_pass"))]
    score = 0 if points == "unbounded" else number(points, "the group's score", folder)
    return ListedGroup(folder.name, score, needs)
