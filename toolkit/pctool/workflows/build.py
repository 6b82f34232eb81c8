"""`build`: templates, generation, answers, check and statements."""

from dataclasses import dataclass, replace

from pctool.base.findings import Finding, Severity
from pctool.contest.suite.samples import answer_refusal
from pctool.jury.check.readiness import check
from pctool.jury.check.results import CheckReport
from pctool.jury.workspace import Workspace
from pctool.workflows.gen.workflow import Generation, Request, gen
from pctool.workflows.statement import Written, write_statements
from pctool.workflows.templates import write_templates


@dataclass(frozen=True)
class Built:
    generation: Generation
    report: CheckReport
    statements: Written
    findings: tuple[Finding, ...]


def build(workspace: Workspace, request: Request) -> Built:
    kept = [f for f in write_templates(workspace, None).findings if f.code == "file-exists"]
    with workspace.editing() as workspace:
        generation = gen(workspace, replace(request, tune="untuned"))
        report = check(workspace)
    problem = workspace.problem
    samples = (test for test in problem.tests() if test.kind == "sample")
    # `check` has told why a sample's answer may not be printed.
    is_refused = any(answer_refusal(problem, test) for test in samples) and not report.passed
    statements = Written(()) if is_refused else write_statements(workspace.contest, problem)
    # `check` warns of a missed goal, and would only repeat, or tell the effect of, the others.
    made = [finding for finding in generation.findings if finding.code != "missed-goal"]
    told = {finding.test for finding in made if finding.severity != Severity.WARNING} - {None}
    checked = [f for f in report.findings if f.test not in told and f not in made]
    return Built(generation, report, statements, (*kept, *made, *checked, *statements.findings))
