"""`waive:` in problem.yaml: findings that are a matter of judgement, which the setter accepts."""

from collections.abc import Iterable
from dataclasses import dataclass

from pctool.base.errors import UserError, suggest
from pctool.base.findings import Finding
from pctool.jury.workspace import Workspace

WAIVABLE = (
    "answer-not-output",
    "bound-not-reached",
    "constant-answer",
    "copied-solution",
    "duplicate-test",
    "fails-only-samples",
    "few-answers",
    "few-tests",
    "imprecise-answer",
    "interactor-crashed",
    "invalid-checker-input",
    "lenient-checker",
    "missed-goal",
    "no-sample",
    "no-sample-grader",
    "no-secret-test",
    "no-time-limit",
    "no-validator",
    "not-sanitized",
    "own-main",
    "plan-dropped",
    "rejected-for-form",
    "sample-grader-differs",
    "stray-file",
    "thin-margin",
    "undefined-behaviour",
    "validator-crashed",
    "wrong-interaction",
)
# Known only so that the error can say that these are facts, and not misspellings.
_FACTS = (
    *("disagreement", "invalid-input", "wrong-answer", "solution-failed", "checker-failed"),
    *("compile-error", "no-answer", "stale-answer", "unknown-output", "edited-output", "no-quorum"),
    *("no-tests", "missing-test", "stale-test", "edited-test", "untuned-test", "misnamed-file"),
    *("survivor", "slow-solution-wrong", "unexpected-verdict", "group-failed", "empty-group"),
    *("ungrouped-test", "unsound-answer", "unexpected-score"),
    *("invalid-accepted", "output-accepted", "output-rejected", "unknown-test"),
)


@dataclass(frozen=True)
class FindingAbout(Finding):
    """Of a group, a bound or a unit test, which a waiver can name as it can a test."""

    subject: str = ""


@dataclass(frozen=True)
class Waiver:
    code: str
    subject: str  # empty for all findings of the code

    def covers(self, finding: Finding) -> bool:
        own = finding.subject if isinstance(finding, FindingAbout) else None
        names = (name or "" for name in (own, finding.test, finding.solution))
        # Spaces do not count, so that `n=1` names the bound `n = 1`.
        wanted = self.subject.replace(" ", "")
        return finding.code == self.code and (
            not wanted or any(name.replace(" ", "") == wanted for name in names)
        )


@dataclass(frozen=True)
class Sifted:
    standing: tuple[Finding, ...]
    waived: tuple[Finding, ...]
    unused: tuple[Waiver, ...]


def waivers(workspace: Workspace) -> list[Waiver]:
    """Each entry is a code, perhaps followed by the one thing that it is waived for."""
    found = []
    for index, entry in enumerate(workspace.problem.config.waive):
        code, _, subject = entry.strip().partition(" ")
        if code not in WAIVABLE:
            message, remedy = f"no finding that can be waived is '{code}'", suggest(code, WAIVABLE)
            if code in _FACTS:
                message = f"'{code}' cannot be waived, as it is no matter of judgement"
                remedy = "take it out of `waive`, and correct what `pctool check` then reports"
            raise UserError(workspace.problem.locate("waive", index), message, remedy, "bad-waiver")
        found.append(Waiver(code, subject.strip()))
    return found


def sift(workspace: Workspace, findings: Iterable[Finding]) -> Sifted:
    known = waivers(workspace)
    standing: list[Finding] = []
    waived: list[Finding] = []
    for finding in findings:
        (waived if any(w.covers(finding) for w in known) else standing).append(finding)
    unused = (waiver for waiver in known if not any(map(waiver.covers, waived)))
    return Sifted(tuple(standing), tuple(waived), tuple(unused))
