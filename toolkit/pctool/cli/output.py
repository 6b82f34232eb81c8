"""Findings, tables and JSON on the terminal. Colour never carries a meaning alone."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NoReturn

from pctool.base.errors import shown_path
from pctool.base.findings import Finding, Severity, exit_status
from pctool.base.text import escape, plural

INTERRUPTED_STATUS = 130
INTERRUPTED = Finding(
    "interrupted", "interrupted; finished work is kept", "run the command again to go on"
)
GOOD, BAD, DOUBTFUL, FAINT, STRONG = "green", "red", "yellow", "dim", "bold"

_MOST_OF_A_KIND = 5

_recordings: list[list[tuple[str, bool]]] = []


class Finished(Exception):
    """A command has said all that it has to say."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass(frozen=True)
class Styled:
    text: str
    style: str


Cell = str | Styled


def say(*parts: Cell, error: bool = False) -> None:
    """One line. Programs' output and setters' names are shown, never obeyed by the terminal."""
    stream = sys.stderr if error else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
    line = "".join(_painted(part, coloured) for part in parts).rstrip()
    encoding = stream.encoding or "utf-8"
    write_line(line.encode(encoding, "backslashreplace").decode(encoding), error)


def write_line(line: str, error: bool = False) -> None:
    print(line, file=sys.stderr if error else sys.stdout, flush=True)
    for lines in _recordings:
        lines.append((line, error))


@contextmanager
def recording() -> Iterator[list[tuple[str, bool]]]:
    """The arguments of each `write_line` in the block."""
    _recordings.append([])
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def _text_of(cell: Cell) -> str:
    return escape((cell if isinstance(cell, str) else cell.text).expandtabs(4))


def _painted(cell: Cell, coloured: bool) -> str:
    if isinstance(cell, str) or not coloured:
        return _text_of(cell)
    from rich.style import Style

    return Style.parse(cell.style).render(_text_of(cell))


def heading(text: str) -> None:
    say(Styled(text, STRONG))


def verdict_cell(verdict: str) -> Styled:
    return Styled(verdict, GOOD if verdict == "AC" else BAD)


def table(header: Sequence[str], rows: Iterable[Sequence[Cell]], right: Sequence[int] = ()) -> None:
    """Aligned columns, never wrapped or cut. Those in `right` hold numbers."""
    from rich.cells import cell_len

    lines: list[Sequence[Cell]] = [[Styled(title, FAINT) for title in header], *rows]
    lengths = [[cell_len(_text_of(cell)) for cell in line] for line in lines]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    for line, line_lengths in zip(lines, lengths, strict=True):
        parts: list[Cell] = []
        for index, cell in enumerate(line):
            padding = " " * (widths[index] - line_lengths[index])
            parts += ["  ", padding, cell] if index in right else ["  ", cell, padding]
        say(*parts)


def finish(
    findings: Sequence[Finding], as_json: bool, *, interrupted: bool = False, **data: object
) -> NoReturn:
    """End a command. `data` holds what its JSON document has beside the findings."""
    if interrupted:
        findings = [*findings, INTERRUPTED]
    if as_json:
        _print_document(findings, data)
    else:
        show_findings(findings)
    raise Finished(INTERRUPTED_STATUS if interrupted else exit_status(findings))


def stop(finding: Finding, as_json: bool) -> None:
    """Tell of what ended a command early."""
    if as_json:
        _print_document([finding], {})
    else:
        _show_finding(finding, error=True)


def _print_document(findings: Sequence[Finding], data: dict[str, object]) -> None:
    document = {"format": 1, "findings": [_as_json(finding) for finding in findings], **data}
    write_line(json.dumps(document))


def _as_json(finding: Finding) -> dict[str, object]:
    place = finding.location
    values = {
        "code": finding.code,
        "severity": _label(finding).text,
        "message": f"{place}: {finding.message}" if place else finding.message,
        "remedy": finding.remedy,
        "problem": finding.problem,
        "test": finding.test,
        "solution": finding.solution,
        "file": place and shown_path(place.path),
        "line": place and place.line,
        "column": place and place.column,
        "detail": finding.detail,
    }
    return {key: value for key, value in values.items() if value}


def _label(finding: Finding) -> Styled:
    if finding.severity == Severity.WARNING:
        return Styled("warning", DOUBTFUL)
    return Styled("error", BAD)


def show_findings(findings: Sequence[Finding]) -> None:
    if not findings:
        return
    # One fault in a plan's entry fails each of its tests, and the place shown is the same.
    findings = list(dict.fromkeys(replace(f, test=None) if f.location else f for f in findings))
    warnings = sum(finding.severity == Severity.WARNING for finding in findings)
    counts = ((len(findings) - warnings, "error"), (warnings, "warning"))
    say()
    say(" and ".join(plural(count, noun) for count, noun in counts if count), ":")
    # The gravest come last, where the eye lands.
    ordered = sorted(findings, key=lambda f: (f.severity, f.problem or "", f.code))
    for _, run in groupby(ordered, key=lambda f: (f.problem, f.code)):
        alike = list(run)
        for finding in alike[:_MOST_OF_A_KIND]:
            _show_finding(finding)
        if len(alike) > _MOST_OF_A_KIND:
            say(f"  and {len(alike) - _MOST_OF_A_KIND} more like that; --json lists them all")


def _show_finding(finding: Finding, error: bool = False) -> None:
    place = finding.location or " ".join(filter(None, (finding.problem, finding.test)))
    say(_label(finding), ": ", f"{place}: " if place else "", finding.message, error=error)
    for line in finding.detail.splitlines():
        say("    ", line, error=error)
    if finding.remedy:
        say("  ", finding.remedy, error=error)
