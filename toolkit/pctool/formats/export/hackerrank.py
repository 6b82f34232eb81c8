"""HackerRank: a zip of tests to upload, and beside it what is pasted into the site's forms."""

from collections.abc import Iterator
from functools import partial

from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker
from pctool.formats.export import editorials
from pctool.formats.export.attachments import attachments
from pctool.formats.export.content import Archive, Files
from pctool.formats.export.judging import Judging, PackagedTest
from pctool.formats.export.package import Checked, Format, Package, Public
from pctool.formats.export.programs.jury import beyond_plain_text
from pctool.formats.export.starters import starters
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import Statement

UPLOAD = "tests.zip"
SETTINGS = "settings.txt"
# The site's rule is not published. It is known to forgive blanks at the ends of lines.
_COMPARISON = Checker("tokens")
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
        folder = f"statement.{statement.language}" if position else "statement"
        package.publish("statement", folder, _fields(statement))
        package.findings += statement.findings
    package.public += (Public(package.slug, UPLOAD, "sample", t.test.name) for t in checked.samples)
    package.publish(
        "starter", "starters", {name: text for _, name, text in starters(checked.problem)}
    )
    package.publish("attachment", "attachments", attachments(checked.problem))
    editorials.add_editorials(package, checked.problem, editorials.markdown_files)
    samples = len(checked.samples)
    limits = "".join(f"{name}: {value}\n" for name, value in checked.statements[0].limits)
    settings = f"{limits}Samples: the first {samples} of the {len(checked.tests)} tests\n"
    package.files[SETTINGS] = settings.encode()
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


def read(files: Files, problem: Problem) -> Judging:
    upload = files[UPLOAD]
    assert isinstance(upload, Archive)
    tests = [
        PackagedTest(name, content, upload.files[name.replace("input", "output")], _COMPARISON)
        for name, content in upload.files.items()
        if name.startswith("input")
    ]
    return Judging(tests, names_failures=False)


def shown(files: Files) -> list[str]:
    return [n for n in files if n.partition("/")[0] not in (UPLOAD, SETTINGS, editorials.FOLDER)]


def _format(name: str, flat: bool) -> Format:
    return Format(name, partial(build, flat=flat), refusals, read, shown, upload=UPLOAD)


HACKERRANK = _format("hackerrank", flat=False)
HACKERRANK_FLAT = _format("hackerrank-flat", flat=True)
