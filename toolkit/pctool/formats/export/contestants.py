"""What contestants may have: statements, samples, starters and attachments."""

from collections.abc import Iterator, Sequence

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.execution.languages.graders import GRADER_NAMES
from pctool.formats.export.attachments import attachments, public_inputs
from pctool.formats.export.content import Files
from pctool.formats.export.package import Checked, Format, Package, has_label
from pctool.formats.export.starters import starters
from pctool.rendering.statement.documents import booklets, documents
from pctool.rendering.statement.samples import load_sample


def refusals(problem: Problem) -> Iterator[str]:
    if problem.config.status != "accepted":
        yield f"a problem whose status is {problem.config.status}"


def build(checked: Checked) -> Package:
    problem = checked.problem
    files, findings = documents(checked.contest, checked.statements, "statement")
    package = Package(problem, findings=findings)
    package.publish("statement", "", files)
    for number, test in enumerate(checked.samples, 1):
        shown: Files = {}
        if not problem.has_interaction:
            shown = {f"{number}.in": test.input, f"{number}.ans": test.answer}
        elif sample := load_sample(problem, test.test):
            shown = {f"{number}.interaction": sample.interaction(" ").encode()}
        package.publish("sample", "samples", shown, test.test)
    package.publish("starter", "starters", {name: source for _, name, source in starters(problem)})
    package.publish("attachment", "attachments", attachments(problem))
    package.publish("attachment", "attachments", public_inputs(checked))
    return package


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole = Package()
    for checked, files in problems:
        problem = checked.problem
        start = problem.label if has_label(problem) else f"{problem.number:02}"
        whole.add(f"{start}-{problem.slug}", files)
    whole.publish("statement", "", booklets(contest, [each.statements for each, _ in problems]))
    return whole


CONTESTANTS = Format(
    "contestants",
    build,
    refusals,
    read=None,
    shown=list,
    gather=gather,
    takes_pretests=True,
    graders=tuple(GRADER_NAMES),
    takes_passes=True,
    takes_output_only=True,
)
