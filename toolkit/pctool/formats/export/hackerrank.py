"""HackerRank: a zip of tests to upload, and beside it what is pasted into the site's forms."""

from collections.abc import Iterator
from functools import partial

from pctool.contest.problem import Problem
from pctool.formats.export.checkers import beyond_plain_text
from pctool.formats.export.package import Archive, Checked, Files, Format, Package
from pctool.formats.export.starters import starters
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import Statement

UPLOAD = "tests.zip"
_FIELDS = {"input": "input-format", "constraints": "constraints", "output": "output-format"}


def refusals(problem: Problem) -> Iterator[str]:
    yield from beyond_plain_text(problem)
    if problem.config.groups:
        yield "subtasks"


def build(checked: Checked, flat: bool) -> Package:
    package = Package(checked.problem)
    width = max(3 if flat else 2, len(str(len(checked.tests) - 1)))
    tests: Files = {}
    for number, test in enumerate(checked.tests):
        for side, path in (("input", test.input), ("output", test.answer)):
            tests[f"{'' if flat else side + '/'}{side}{number:0{width}}.txt"] = path
    package.files[UPLOAD] = Archive(tests)
    for position, statement in enumerate(checked.statements):
        package.add(
            f"statement.{statement.language}" if position else "statement", _fields(statement)
        )
        package.findings += statement.findings
    package.add("starters", {name: source for _, name, source in starters(checked.problem)})
    samples = sum(test.is_sample for test in checked.tests)
    limits = "".join(f"{name}: {value}\n" for name, value in checked.statements[0].limits)
    settings = f"{limits}Samples: the first {samples} of the {len(checked.tests)} tests\n"
    package.files["settings.txt"] = settings.encode()
    return package


def _fields(statement: Statement) -> Files:
    """The site shows the samples by itself."""
    rest = [s for s in statement.sections if s.kind not in _FIELDS and not s.samples]
    texts = {
        "name.txt": f"{statement.title}\n",
        "problem-statement.md": as_markdown(statement, rest),
    }
    for kind, name in _FIELDS.items():
        sections = [section for section in statement.sections if section.kind == kind]
        texts[f"{name}.md"] = as_markdown(statement, sections, headings=False)
    return {**{name: text.encode() for name, text in texts.items()}, **statement.images}


HACKERRANK = Format("hackerrank", partial(build, flat=False), refusals, upload=UPLOAD)
HACKERRANK_FLAT = Format("hackerrank-flat", partial(build, flat=True), refusals, upload=UPLOAD)
