"""`build`: templates, generation, answers, check and statements."""

from dataclasses import dataclass, replace

from pctool.base.findings import Finding, Severity
from pctool.workflows.bench import Bench
from pctool.workflows.check.results import CheckReport
from pctool.workflows.check.workflow import check
from pctool.workflows.gen.workflow import Generation, Request, gen
from pctool.workflows.statement import Written, write_statements
from pctool.workflows.templates import write_templates


@dataclass(frozen=True)
class Built:
    generation: Generation
    report: CheckReport
    statements: Written
    findings: tuple[Finding, ...]


def build(bench: Bench, request: Request) -> Built:
    kept = [f for f in write_templates(bench, None).findings if f.code == "file-exists"]
    with bench.editing() as bench:
        generation = gen(bench, replace(request, tune="untuned"))
        report = check(bench)
    statements = write_statements(bench.contest, bench.problem)
    # `check` warns of a missed goal, and would only repeat, or tell the effect of, the others.
    made = [finding for finding in generation.findings if finding.code != "missed-goal"]
    told = {finding.test for finding in made if finding.severity != Severity.WARNING} - {None}
    checked = [f for f in report.findings if f.test not in told and f not in made]
    return Built(generation, report, statements, (*kept, *made, *checked, *statements.findings))
