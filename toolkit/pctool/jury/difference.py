"""Showing where an output departs from its answer."""

import re
from io import BytesIO
from itertools import islice

from pctool.base.text import escape, preview
from pctool.execution.jobs import Blob, Checker, Verdict
from pctool.execution.judging.comparisons import compare
from pctool.jury.workspace import Workspace

_HEAD_BYTES = 1 << 16
_LINES_BEFORE, _LINES_AFTER = 2, 1
_WIDTH, _LEAD = 80, 30  # of a line, and of its part before the difference
_TOKEN = re.compile(rb"\S+")


def labelled(label: str, data: bytes, lines: int = 10) -> list[str]:
    """The start of a text: beside its label if it is one line, and else below it."""
    rows = preview(data, lines).split("\n")
    return [f"{label}: {rows[0]}"] if len(rows) == 1 else [f"{label}:", *(f"  {r}" for r in rows)]


def head(workspace: Workspace, blob: Blob) -> bytes:
    with workspace.path(blob).open("rb") as stream:
        return stream.read(_HEAD_BYTES) or b"(nothing)"


def difference(
    workspace: Workspace, output: Blob, answer: Blob, labels: tuple[str, str] = ("answer", "output")
) -> list[str]:
    """Both around the first difference. A checker program names no place, so then their starts."""
    checker, paths = workspace.problem.checker, (workspace.path(answer), workspace.path(output))
    with paths[0].open("rb") as wanted, paths[1].open("rb") as got:
        result = None if checker.program else compare(checker, got, wanted)
    if not (result and result.line and result.answer_line):
        return [
            *labelled(labels[0], head(workspace, answer)),
            *labelled(labels[1], head(workspace, output)),
        ]
    places = (result.answer_line, result.line)
    windows = []
    for path, line in zip(paths, places, strict=True):
        with path.open("rb") as stream:
            rows = islice(
                enumerate(stream, 1), max(line - 1 - _LINES_BEFORE, 0), line + _LINES_AFTER
            )
            windows.append({number: row.removesuffix(b"\n") for number, row in rows})
    tokens = [window.get(line, b"").split() for window, line in zip(windows, places, strict=True)]
    index = _first_rejected(checker, tokens[1], tokens[0])
    lines = []
    for label, window, line in zip(labels, windows, places, strict=True):
        lines += [f"{label}:", *_numbered(window, line, index, len(str(max(places) + 1)))]
    return lines


def _first_rejected(checker: Checker, got: list[bytes], wanted: list[bytes]) -> int | None:
    """The checker is asked, as under a tolerance most tokens may differ and still be right."""

    def rejects(low: int, high: int) -> bool:
        sides = (BytesIO(b" ".join(tokens[low:high])) for tokens in (got, wanted))
        return compare(checker, *sides).verdict is not Verdict.AC

    low, high = 0, max(len(got), len(wanted))
    if high < 2 or not rejects(low, high):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if rejects(low, middle) else (middle, high)
    return low


def _numbered(rows: dict[int, bytes], line: int, index: int | None, digits: int) -> list[str]:
    lines = []
    for number, row in rows.items():
        margin = f"{'>' if number == line else ' '} {number:>{digits}} | "
        if number != line or index is None:
            lines.append(margin + preview(row, width=_WIDTH))
            continue
        token = next(islice(_TOKEN.finditer(row), index, None), None)
        column = token.start() if token else len(row)
        start = max(column - _LEAD, 0)
        before = "..." * (start > 0) + escape(row[start:column].decode(errors="backslashreplace"))
        lines.append(margin + before + preview(row[column:], width=_WIDTH - _LEAD))
        lines.append(f"{' ' * (len(margin + before) + (not token))}^ token {index + 1:,}")
    if line not in rows:
        lines.append(f"> {line:>{digits}} | (the end)")
    return lines
