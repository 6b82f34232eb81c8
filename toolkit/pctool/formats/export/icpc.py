"""What the ICPC formats share: test data, statements, and the facts in problem.yaml."""

import math
import posixpath
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB
from pctool.formats.export import icpc_programs
from pctool.formats.export.package import Checked, CheckedTest, Link, Package, file_name
from pctool.rendering.statement.documents import contest_name
from pctool.rendering.statement.latex import as_latex, latex_images, latex_text
from pctool.rendering.statement.samples import interaction_path, load_sample

LICENSES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")
DEFAULT_CODE_KIB = 128


def refusals(problem: Problem) -> Iterator[str]:
    yield from icpc_programs.refusals(problem)
    if not problem.writers:
        yield "a problem with no accepted solution"
    if _license(problem) not in LICENSES:
        yield f"the license '{problem.config.license}' (it knows {', '.join(LICENSES)})"


def _license(problem: Problem) -> str:
    # "Used with permission" grants nothing, and unlike "unknown" draws no warning.
    return (problem.config.license or "permission").lower()


def identity(checked: Checked) -> dict[str, object]:
    config, contest = checked.problem.config, contest_name(checked.contest)
    source = config.source or contest
    has_owner = config.author or source or _license(checked.problem) == "public domain"
    return {
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"pctool:{contest}/{checked.problem.slug}")),
        "source": source,
        "license": _license(checked.problem),
        "rights_owner": None if has_owner else "The problem's authors",
    }


def size_limits(checked: Checked) -> dict[str, object]:
    config = checked.problem.config
    answer = max(test.answer.stat().st_size for test in checked.tests)
    code = max(sum(map(len, s.solution.program.files.values())) for s in checked.solutions)
    # verifyproblem wants room for twice the answer. A bundled program grows by its quoting.
    output = max(config.output_limit, math.ceil(2 * answer / MIB))
    limits: dict[str, object] = {"memory": config.memory_limit, "output": output}
    if 2 * code > DEFAULT_CODE_KIB * 1024:
        limits["code"] = math.ceil(2 * code / 1024)
    return limits


def add_tests(
    package: Package, checked: Checked, secret: Mapping[str, Sequence[CheckedTest]]
) -> None:
    """The samples, and these tests in each folder under data/. Names sort in our order."""
    folders = {"sample": [test for test in checked.tests if test.is_sample], **secret}
    width = len(str(len(checked.tests)))
    numbers = {test.test.name: f"{n:0{width}}" for n, test in enumerate(checked.tests, 1)}
    written: dict[tuple[str, str], str] = {}
    for folder, tests in folders.items():
        for test in tests:
            label = "" if folder == "sample" else f"-{file_name(test.test.name.replace('/', '-'))}"
            base = f"data/{folder}/{numbers[test.test.name]}{label}"
            # A repeat is a link, which tells the judges' tools that it is meant.
            first = written.setdefault(test.digests, base)
            target = posixpath.relpath(first, f"data/{folder}")
            package.files[f"{base}.in"] = test.input if first == base else Link(f"{target}.in")
            package.files[f"{base}.ans"] = test.answer if first == base else Link(f"{target}.ans")
            if folder == "sample" and checked.problem.interactor:
                _add_interaction(package, checked.problem, test, base)


def _add_interaction(package: Package, problem: Problem, test: CheckedTest, base: str) -> None:
    if sample := load_sample(problem, test.test):
        package.files[base + interaction_path(test.test).suffix] = sample.interaction("").encode()


def secret_tests(checked: Checked) -> list[CheckedTest]:
    """A package must have some, so a problem with only samples repeats them."""
    return [test for test in checked.tests if not test.is_sample] or list(checked.tests)


def add_latex_statements(package: Package, checked: Checked, folder: str) -> None:
    for statement in checked.statements:
        title = latex_text(statement.title)
        plain = f"%% plainproblemname: {statement.title}\n" if re.search(r"[\\{]", title) else ""
        text = f"{plain}\\problemname{{{title}}}\n\n{as_latex(statement.sections)}"
        package.add(folder, {f"problem.{statement.language}.tex": text.encode()})
        package.add(folder, latex_images(statement))
        package.findings += statement.findings
