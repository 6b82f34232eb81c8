"""What a workflow has to tell the setter. A finding is a value, never an exception."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from pctool.base.errors import Location, PctoolError


class Severity(IntEnum):
    """Each value is the exit status that it causes."""

    WARNING = 0
    FAILURE = 1
    BAD_INPUT = 2
    MACHINE = 3


@dataclass(frozen=True)
class Finding:
    code: str  # kebab-case and public: scripts match on it
    message: str
    remedy: str = ""
    severity: Severity = Severity.FAILURE
    problem: str | None = None  # the slug
    test: str | None = None  # like sample/1
    solution: str | None = None
    location: Location | None = None
    detail: str = ""  # further lines to show as they are: an input, a diff, a compiler's words


def finding_from(error: PctoolError, problem: str | None = None) -> Finding:
    severity = Severity(error.exit_status)
    message, _, detail = error.message.partition("\n")
    return Finding(
        error.code, message, error.remedy, severity, problem, location=error.location, detail=detail
    )


def exit_status(findings: Iterable[Finding]) -> int:
    return int(max((finding.severity for finding in findings), default=0))
