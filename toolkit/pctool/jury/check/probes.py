"""Trying a checker program on outputs that a careless one accepts, or crashes on."""

from collections.abc import Callable, Iterator, Sequence

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.execution.jobs import Check, Verdict
from pctool.jury.check.results import CheckedTest
from pctool.jury.workspace import Workspace

_MOST_TESTS = 5
_JUNK = b"pctool-junk ?! \x01\xff 1e999 -0x\n"
_PROBES: dict[str, Callable[[bytes], bytes]] = {
    "empty": lambda _: b"",
    "truncated": lambda answer: answer.rstrip().removesuffix(answer.split()[-1]),
    "junk": lambda _: _JUNK,
}


def probe_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    problem = workspace.problem
    if problem.checker.program is None or problem.interactor:
        return
    location = Location(problem.path / problem.checker.program.name)
    smallest = sorted(tests, key=lambda each: each.input.size)[:_MOST_TESTS]
    answers = [
        (each, data) for each in smallest if (data := workspace.engine.read(each.answer)).strip()
    ]
    for kind, spoil in _PROBES.items():
        outputs = [workspace.engine.store(spoil(answer)) for _, answer in answers]
        jobs = [
            Check(problem.checker, each.input, output, each.answer)
            for (each, _), output in zip(answers, outputs, strict=True)
        ]
        results = workspace.engine.run(jobs)
        if crash := next((r for r in results if r.verdict is Verdict.JE), None):
            yield workspace.finding(
                "checker-failed",
                f"the checker fails on {kind} output: {crash.message}",
                "have it reject what it cannot read, as a wrong answer",
                location=location,
                severity=Severity.MACHINE,
            )
        elif accepted := sum(result.verdict is Verdict.AC for result in results):
            # A shorter output can be another right answer, but hardly on every test.
            sure = kind == "junk" or (kind == "empty" and accepted == len(results))
            yield (workspace.finding if sure else workspace.warning)(
                "lenient-checker",
                f"the checker accepts {kind} output on {accepted} of {len(results)} tests",
                "have it read the whole output, and reject what is missing or malformed",
                location=location,
            )
