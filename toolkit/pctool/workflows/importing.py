"""`import`: a problem or a contest from another tool's layout. No program of it is run."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, finding_from
from pctool.base.json_lines import as_line
from pctool.base.progress import Progress, Task
from pctool.base.text import clean_bytes, escape, plural, read_bytes
from pctool.contest.config.keys import LABEL, ContestConfig, ProblemConfig
from pctool.contest.config.references import check_references
from pctool.contest.config.schema import load_model
from pctool.contest.config.yaml_file import parse_yaml
from pctool.contest.problem import SPEC_NAME
from pctool.contest.root import CONTEST_NAME, PROBLEM_NAME
from pctool.formats.imports import destination
from pctool.formats.imports.model import Imported, ImportedProblem
from pctool.formats.imports.order import order_of
from pctool.formats.imports.recognition import recognise
from pctool.formats.imports.registry import LAYOUTS
from pctool.formats.imports.source import Scratch, open_source
from pctool.formats.imports.unit_tests import is_unit_test
from pctool.rendering.scaffold import contest_files
from pctool.spec.infer.draft import draft_spec

DRAFT_NAME = f"{SPEC_NAME}.draft"
CANDIDATES_NAME = "candidates.jsonl"
NOTES_NAME = "import-notes.txt"
MAX_DRAFT_BYTES = 64 << 20
_LFS_POINTER = b"version https://git-lfs"
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class ProblemSummary:
    folder: str  # from the output folder
    tests: int
    solutions: int
    drafted: bool
    samples: tuple[str, ...]  # listed, as contestants will see them


@dataclass(frozen=True)
class ImportResult:
    layout: str
    path: Path | None  # None when nothing could be imported
    problems: tuple[ProblemSummary, ...]
    findings: tuple[Finding, ...]


def import_source(path: Path, out: Path, progress: Progress, trust: bool = False) -> ImportResult:
    path, out = Path(os.path.normpath(path.absolute())), Path(os.path.realpath(out))
    destination.refuse_occupied(out, path)
    with destination.workshop(out) as workshop, progress.task("Importing") as task:
        scratch, built = Scratch(workshop / "unpacked"), workshop / "built"
        try:
            layout, source = recognise(open_source(path, scratch), LAYOUTS)
            results = list(_write(layout.read(source), built, task, trust))
        except UserError as error:
            location = _as_known(error.location, scratch)
            raise UserError(location, error.message, error.remedy, error.code) from None
        problems = tuple(result for result in results if isinstance(result, ProblemSummary))
        findings = tuple(
            replace(result, location=_as_known(result.location, scratch))
            for result in results
            if isinstance(result, Finding)
        )
        if problems:
            notes = {NOTES_NAME: _notes(findings, path.parent)} if findings else {}
            destination.write_files(notes, built)
            destination.publish(built, out)
        elif not any(finding.severity for finding in findings):
            message, remedy = "it holds no problem", "name a folder or a zip that has one"
            raise UserError(Location(path), message, remedy, "unknown-layout")
    return ImportResult(layout.name, out if problems else None, problems, findings)


def _as_known(location: Location | None, scratch: Scratch) -> Location | None:
    return location and replace(location, path=scratch.shown(location.path))


def _write(
    imported: Imported, folder: Path, task: Task, trust: bool
) -> Iterator[ProblemSummary | Finding]:
    slugs: set[str] = set()
    labels: set[str] = set()
    number = 0
    for problem in imported.problems:
        if isinstance(problem, Finding):
            yield problem
            continue
        task.advance(note=problem.slug)
        name = "."
        if imported.contest is not None:
            number = number + 1 if problem.number is None else problem.number
            if problem.slug in slugs:
                problem.slug += f"-{number}"
            slugs.add(problem.slug)
            name = f"problems/{number:02}-{problem.slug}"
        _settle_label(problem, number or 1, labels)
        problem.settings["sandbox"] = None if trust else True
        try:
            _complete(problem)
        except UserError as error:
            yield finding_from(error, problem.slug)
            continue
        destination.write_files(problem.files, folder / name)
        _append_candidates(problem, folder / CANDIDATES_NAME)
        drafted = DRAFT_NAME in problem.files
        samples = tuple(test for test in problem.tests if test.startswith("sample/"))
        yield ProblemSummary(name, len(problem.tests), len(problem.solutions), drafted, samples)
        yield from (replace(finding, problem=problem.slug) for finding in problem.findings)
    destination.write_files(_top_files(imported, folder), folder)


def _settle_label(problem: ImportedProblem, number: int, taken: set[str]) -> None:
    label = problem.label or str(number)
    if not re.fullmatch(LABEL, label) or label.upper() in taken:
        message = f"the label {label!r:.40} is another problem's too, or cannot be one here"
        problem.warn("setting-left-out", message, "set `label` in problem.yaml")
    elif label != str(number):
        problem.settings["label"] = label
    taken.add(str(problem.settings.get("label", number)).upper())


def _append_candidates(problem: ImportedProblem, path: Path) -> None:
    if problem.candidates:
        with path.open("ab") as stream:
            stream.writelines(as_line({"problem": problem.slug, **c}) for c in problem.candidates)


def _notes(findings: Sequence[Finding], around: Path) -> bytes:
    """A terminal shows only the first few of each kind, and an import is not run twice."""
    lines = []
    for finding in findings:
        place = finding.location and os.path.relpath(finding.location.path, around)
        lines.append(f"{place}: {finding.message}" if place else finding.message)
        lines += [*(f"    {line}" for line in finding.detail.splitlines()), f"  {finding.remedy}"]
    return "".join(f"{escape(line)}\n" for line in lines).encode()


def _top_files(imported: Imported, folder: Path) -> dict[str, bytes]:
    """Git's files too: without them it would change the line ends of tests."""
    shipped = contest_files("")
    files = {name: shipped[name].encode() for name in (".gitattributes", ".gitignore")}
    if imported.contest is not None:
        files[CONTEST_NAME] = destination.as_yaml(imported.contest)
        values = parse_yaml(files[CONTEST_NAME].decode(), folder / CONTEST_NAME)
        load_model(ContestConfig, values.values, values.locate)
    return files


def _complete(problem: ImportedProblem) -> None:
    settings = problem.settings
    settings["name"] = settings.get("name") or problem.slug
    if not settings.get("time_limit"):
        message = "the source gives no time limit, so it is 1 second"
        problem.warn("no-time-limit", message, "set `time_limit`; `pctool check` suggests one")
    if not problem.tests and not settings.get("generate"):
        problem.warn("no-tests", "the source holds no test", "make its tests, and import it again")
    unanswered = [name for name in problem.tests if f"tests/{name}.ans" not in problem.files]
    if unanswered and not settings.get("interactor"):
        problem.warn("no-answer", _with_fault(unanswered, "no answer"), "run `pctool compare`")
    writers = {Path(name).stem for name in problem.solutions if "/" not in name}
    if len(writers) == 1 and (unanswered or settings.get("generate") or settings.get("interactor")):
        settings["quorum"] = 1
        message = "there is one writer, so `quorum` is 1 and nothing checks that writer's answers"
        problem.warn("one-writer", message, "add a second solution, and delete `quorum`")
    settings.setdefault("order", order_of(problem.tests))
    inputs = _clean_inputs(problem)
    known = {key: settings[key] for key in ProblemConfig.model_fields if key in settings}
    problem.files[PROBLEM_NAME] = text = destination.as_yaml(known | settings)
    values = parse_yaml(text.decode(), problem.origin).values
    config = load_model(ProblemConfig, values, lambda *_: Location(problem.origin))
    check_references(config, lambda *_: Location(problem.origin))
    if inputs and (draft := draft_spec(inputs)):
        problem.files[DRAFT_NAME] = draft.encode()


def _clean_inputs(problem: ImportedProblem) -> list[bytes]:
    """None at all if a draft can't be made from them. Lists the tests that are not plain text."""
    inputs: list[bytes] = []
    size = 0
    changed, unreadable, pointers = [], [], []
    for name, content in problem.files.items():
        if not name.startswith("tests/") or is_unit_test(name):
            continue
        data = content if isinstance(content, bytes) else read_bytes(content)
        shown = name.removeprefix("tests/")
        try:
            clean = clean_bytes(data, problem.origin)
        except UserError:
            unreadable.append(shown)
            continue
        if data.startswith(_LFS_POINTER):
            pointers.append(shown)
        if name.endswith(".in"):
            changed += [shown] * (clean != data)
            size += len(clean)
            inputs += [clean] * (size <= MAX_DRAFT_BYTES)
    if changed:
        message = _with_fault(changed, "CRLF, a byte-order mark or no last newline")
        remedy = "the files are copied as they are, and programs get clean text"
        problem.warn("test-cleaned", message, remedy)
    if unreadable:
        message = _with_fault(unreadable, "bytes that are not UTF-8")
        problem.fail("test-not-text", message, "save them as UTF-8")
    if pointers:
        message = _with_fault(pointers, "only a Git LFS pointer")
        problem.fail(
            "test-not-fetched", message, "run `git lfs pull` in the source, and copy them in"
        )
    return [] if unreadable or pointers or size > MAX_DRAFT_BYTES else inputs


def _with_fault(tests: Sequence[str], fault: str) -> str:
    names = ", ".join(tests[:_NAMES_SHOWN]) + ", ..." * (len(tests) > _NAMES_SHOWN)
    return f"{plural(len(tests), 'test')} with {fault}: {names}"
