"""Reading a CMS task: its settings and public files, and the order of the other steps."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from pctool.base.files import digest_file
from pctool.formats.imports.layouts.cms.programs import add_programs
from pctool.formats.imports.layouts.cms.scores import add_groups, scoring_of
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.source import Source, entries, files_under
from pctool.formats.imports.statements import statement_name
from pctool.formats.imports.values import number, text, yaml_values
from pctool.formats.polygon import LANGUAGE_NAMES

_TASK = "task.yaml"
_STREAMS = {"infile": "input", "outfile": "output"}
_CODES = {name: code for code, name in LANGUAGE_NAMES.items()}


def _read(source: Source) -> Imported:
    path = source.path / _TASK
    config = yaml_values(source, path)

    def setting(*names: str) -> object:
        return next((config[name] for name in names if name in config), None)

    problem = ImportedProblem(text(setting("name", "nome_breve")) or source.name, source.path)
    problem.handled.add(path)
    seconds, memory = setting("time_limit", "timeout"), setting("memory_limit", "memlimit")
    problem.settings |= {
        "name": text(setting("title", "nome")),
        "time_limit": seconds and number(seconds, "the time limit", path),
        "memory_limit": memory and math.ceil(number(memory, "the memory limit", path)),
        "output_only": bool(config.get("output_only")) or None,
    }
    scoring = scoring_of(problem, source, config)
    attached = [file for file in files_under(source.path / "att") if source.holds(file)]
    add_programs(problem, source, config)
    tests = _add_tests(problem, source, scoring.count, attached)
    add_groups(problem, scoring, tests)
    for file in attached:
        if file not in problem.handled:
            problem.files[f"attachments/{file.relative_to(source.path / 'att').as_posix()}"] = file
    _add_statements(problem, source, str(config.get("primary_language") or "it"))
    _report_differences(problem, config, path)
    return Imported([list_leftovers(problem)])


def _add_tests(
    problem: ImportedProblem, source: Source, count: int, attached: Sequence[Path]
) -> dict[str, str]:
    """By codename. CMS knows of no samples, so they are the tests whose inputs are attached."""
    public = {digest_file(file): file for file in attached}
    is_interactive, tests = "interactor" in problem.settings, {}
    for index in range(count):
        data, answer = (source.path / f"{side}/{side}{index}.txt" for side in ("input", "output"))
        if not (source.holds(data) and source.holds(answer)):
            message = f"it has {count} tests, but the files of test {index} are missing"
            problem.fail("test-left-out", message, "make its tests, and import it again")
            break
        codename, is_sample = f"{index:03}", digest_file(data) in public and not is_interactive
        if is_sample and not problem.settings["output_only"]:
            problem.handled.add(public.pop(digest_file(data)))
            problem.handled.update(
                f for digest, f in public.items() if digest == digest_file(answer)
            )
            tests[codename] = problem.add_test("sample", codename, data, answer)
        else:
            tests[codename] = problem.add_test("corner", codename, data, answer)
        problem.handled |= {data, answer}
    return tests


def _add_statements(problem: ImportedProblem, source: Source, primary: str) -> None:
    for folder in ("statement", "testo"):
        for path in entries(source.path / folder):
            language = primary if path.stem == folder else _CODES.get(path.stem)
            if path.suffix == ".pdf" and source.holds(path) and language and language.isalpha():
                problem.files[statement_name(language, ".pdf")] = path
                problem.handled.add(path)


def _report_differences(problem: ImportedProblem, config: Mapping[str, object], path: Path) -> None:
    files = [str(config.get(key, f"{side}.txt") or "") for key, side in _STREAMS.items()]
    is_batch = "interactor" not in problem.settings and not config.get("output_only")
    if is_batch and any(files):
        named = " and ".join(filter(None, files))
        message = f"solutions use {named}; pctool gives them stdin and stdout"
        problem.fail("setting-left-out", message, "change the solutions to use those", path)
    if config.get("output_only_testcases") or config.get("output_optional_testcases"):
        message = "contestants submit outputs for some tests, and a program for the rest"
        problem.fail("setting-left-out", message, "make two problems of it", path)


CMS = Layout("cms", _TASK, lambda path: (path / _TASK).is_file(), _read)
