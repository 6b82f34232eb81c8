"""What contestants may have: statements, samples and starters."""

from collections.abc import Iterator, Sequence

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.formats.export.package import Checked, Files, Format, Package
from pctool.formats.export.starters import starters
from pctool.rendering.statement.documents import booklets, documents
from pctool.rendering.statement.samples import load_sample


def refusals(problem: Problem) -> Iterator[str]:
    if problem.config.status != "accepted":
        yield f"a problem whose status is {problem.config.status}"


def build(checked: Checked) -> Package:
    problem = checked.problem
    files, findings = documents(checked.contest, checked.statements, "statement")
    package = Package(problem, dict(files), findings)
    for number, test in enumerate((test for test in checked.tests if test.is_sample), 1):
        if problem.interactor is None:
            package.add("samples", {f"{number}.in": test.input, f"{number}.ans": test.answer})
        elif sample := load_sample(problem, test.test):
            package.add("samples", {f"{number}.interaction": sample.interaction(" ").encode()})
    package.add("starters", {name: source for _, name, source in starters(problem)})
    return package


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole = Package()
    for checked, files in problems:
        whole.add(f"{checked.problem.number:02}-{checked.problem.slug}", files)
    whole.files |= booklets(contest, [checked.statements for checked, _ in problems])
    return whole


CONTESTANTS = Format("contestants", build, refusals, gather)
