"""An ICPC package's data folder: its tests, and the tree of settings that they lie in."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import UserError
from pctool.formats.imports.groups import SharedTests
from pctool.formats.imports.layouts.icpc.package import Package
from pctool.formats.imports.layouts.icpc.plan import groups_in, last_groups, secret_of
from pctool.formats.imports.layouts.pairs import add_pairs
from pctool.formats.imports.source import entries, files_under
from pctool.formats.imports.values import mapping

Settings = Mapping[str, object]

SETTINGS_FILES = ("testdata.yaml", "test_group.yaml")
PLAN = "generators/generators.yaml"


@dataclass
class Case:
    input: Path
    answer: Path | None
    settings: Settings  # with those of the folders above
    name: str = ""  # in pctool, like corner/big
    max_score: float = 1  # what its score.txt says at most

    def arguments(self, stem: str) -> object:
        return self.settings.get(f"{stem}_args") or self.settings.get(f"{stem}_flags") or None


@dataclass(frozen=True)
class Folder:
    path: Path
    own: Settings
    settings: Settings  # with those of the folders above
    items: tuple["Case | Folder", ...]  # in judging order

    def cases(self) -> Iterator[Case]:
        for item in self.items:
            yield from item.cases() if isinstance(item, Folder) else [item]

    def folders(self) -> list["Folder"]:
        return [item for item in self.items if isinstance(item, Folder)]

    def tests(self) -> list[str]:
        return [case.name for case in self.cases()]


@dataclass(frozen=True)
class Data:
    root: Folder
    sample: Folder
    secret: Folder
    planned: Settings | None = None  # what generators.yaml gives to a new secret test

    def cases_and_new(self) -> list[Case]:
        """The last has the settings of new tests. It has no name if it only stands for those."""
        cases = list(self.root.cases())
        if self.planned is None:
            return cases
        last = cases[-1] if cases else Case(self.secret.path, None, {})
        return [*cases, replace(last, name="", settings=self.planned)]


def add_tests(package: Package, has_checker: bool) -> Data:
    problem, path = package.problem, package.path / "data"
    plan, is_generated = _plan(package), any(files_under(path / "secret"))
    # `bt generate` writes the files of settings, which Git ignores, though the samples need them.
    unwritten = {} if is_generated else plan
    own = _own_settings(package, path) or _planned_settings(unwritten)
    for_samples = _planned_settings(mapping(unwritten.get("data")).get("sample"))
    sample = read_folder(package, path / "sample", {**own, **for_samples})
    secret = read_folder(package, path / "secret", own)
    root = Folder(path, own, own, (sample, secret))
    data = Data(root, sample, secret, _new_settings(plan, secret))
    if not sample.path.is_dir() and not secret.path.is_dir():
        add_pairs(problem, path if path.is_dir() else package.path)  # DOMjudge's old layout
    for case in sample.cases():
        _add_sample(package, case, _name(case, sample), has_checker)
    shared = SharedTests(problem)
    for case in secret.cases():
        name, group = _name(case, secret), case.input.relative_to(secret.path).parts[:-1][:1]
        if "scoring" in package.kinds:
            arguments = str(case.arguments("output_validator"))
            case.name = shared.add(group, name, case.input, case.answer, arguments)
        else:
            case.name = problem.add_test("corner", name, case.input, case.answer)
    _report_losses(package, data)
    return data


def _name(case: Case, folder: Folder) -> str:
    return "-".join(case.input.relative_to(folder.path).with_suffix("").parts)


def _own_settings(package: Package, folder: Path) -> dict[str, object]:
    files = (package.yaml(folder / name) for name in SETTINGS_FILES)
    return {key: value for values in files for key, value in values.items()}


def _plan(package: Package) -> Settings:
    """Beside generated tests, it still counts as a file that is not carried over."""
    path = package.path / PLAN
    with suppress(UserError):
        if package.source.holds(path):
            plan = package.yaml(path)
            if any(files_under(package.path / "data/secret")):
                package.problem.handled.discard(path)
            return plan
    return {}


def _planned_settings(group: object) -> Settings:
    return {k: v for name in SETTINGS_FILES for k, v in mapping(mapping(group).get(name)).items()}


def _new_settings(plan: Settings, secret: Folder) -> Settings | None:
    """None where the last test in data/ tells them."""
    group = secret_of(plan)
    if not plan or (secret.items and not any(map(_planned_settings, groups_in(group)))):
        return None
    planned = (_planned_settings(each) for each in last_groups(group))
    return {**secret.settings, **{key: value for own in planned for key, value in own.items()}}


def read_folder(package: Package, folder: Path, above: Settings) -> Folder:
    own = _own_settings(package, folder)
    settings, items = {**above, **own}, list[Case | Folder]()
    # problemtools sorts a legacy package's tests by their answers' names, so 1-b comes before 1.
    suffix = ".ans" * package.is_legacy
    for path in sorted(entries(folder), key=lambda p: p.stem + suffix if p.is_file() else p.name):
        if path.is_dir():
            if path.suffix != ".files" and (inner := read_folder(package, path, settings)).items:
                items.append(inner)
        elif path.suffix == ".in" and path.is_file():
            answer, more = path.with_suffix(".ans"), package.yaml(path.with_suffix(".yaml"))
            items.append(Case(path, answer if answer.is_file() else None, {**settings, **more}))
        elif path.suffix == ".in":
            message = "this test is a link that leads nowhere"
            package.problem.fail("test-left-out", message, "find it, and copy it in", path)
        elif path.suffix == ".ans" and not path.with_suffix(".in").is_file():
            message = f"it was not carried over, as there is no {path.stem}.in"
            package.problem.warn("test-left-out", message, "add the input, and copy both in", path)
    return Folder(folder, own, settings, tuple(items))


def _add_sample(package: Package, case: Case, name: str, has_checker: bool) -> None:
    def beside(suffix: str) -> Path | None:
        return path if package.source.holds(path := case.input.with_suffix(suffix)) else None

    given, shown = beside(".in.statement"), beside(".out")
    # Without a checker, a text that differs from the answer is no right output.
    shown = shown or (beside(".ans.statement") if has_checker or given else None)
    if package.config.get("ans_is_output") is False and not given:
        shown = None  # the checker needs the .ans
    if package.kinds & {"interactive", "multi-pass"}:
        given = shown = None
    problem = package.problem
    case.name = problem.add_sample(name, case.input, case.answer, given, shown)
    if interaction := beside(".interaction"):
        problem.files[f"tests/{case.name}.interaction"] = interaction


def _report_losses(package: Package, data: Data) -> None:
    problem = package.problem
    for case in data.root.cases():
        if case.settings.get("args") or case.input.with_suffix(".files").is_dir():
            message = "tests give the solution arguments or files; pctool gives only the input"
            problem.fail("setting-left-out", message, "move them into the input", case.input)
            break
    plan = package.path / PLAN
    if package.source.holds(plan) and not data.secret.items:
        message = "the secret tests have not been generated from this file"
        problem.fail("test-left-out", message, "run `bt generate` there, and import it again", plan)
