"""New manual tests in a Polygon package, at the end of its testset."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.sax.saxutils import quoteattr

from pctool.base.text import escape, read_bytes
from pctool.formats.imports.layouts.polygon.package import load_xml
from pctool.formats.in_place.changes import Addition, Change, cannot_write

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_TESTSET = re.compile(r"<testset\b([^>]*)>.*?</testset\s*>", re.DOTALL)
_END = re.compile(r"(\s*)</tests\s*>|<tests\s*/>")
_COUNT = re.compile(r"<test-count>\s*(\d+)")
_PATTERNS = {"answer-path-pattern": "tests/%02d.a", "input-path-pattern": "tests/%02d"}


def adding(package: Path, tests: Sequence[Addition]) -> Change:
    path = package / "problem.xml"
    testset = _testset(load_xml(path))
    present = testset.findall("tests/test")
    files, inputs = dict[Path, bytes](), []
    for number, test in enumerate(tests, len(present) + 1):
        answer, given = (
            package / ((testset.findtext(tag) or usual).strip().replace("\\", "/") % number)
            for tag, usual in _PATTERNS.items()
        )
        files |= {answer: test.answer, given: test.input}
        inputs.append(given)
    group = present[-1].get("group") if present else None
    grouped = f" group={quoteattr(group)}" if group else ""
    elements = [
        f'<test description={quoteattr(escape(f"pctool: {t.reason}"))}{grouped} method="manual"/>'
        for t in tests
    ]
    text = _with_tests(read_bytes(path).decode(errors="replace"), elements, len(present))
    try:
        count = len(_testset(fromstring(text.encode())).findall("tests/test"))
    except ParseError:
        count = 0
    if count != len(present) + len(tests) or "\ufffd" in text:
        raise cannot_write(path, "its tests cannot be added to without changing the rest")
    return Change(inputs, files, (path, text.encode()))


def _testset(root: Element) -> Element:
    return min(root.findall("judging/testset"), key=lambda each: each.get("name") != "tests")


def _with_tests(text: str, elements: Sequence[str], present: int) -> str:
    """The text is edited and not written anew, so that its comments and layout stay."""
    bare = _COMMENT.sub(lambda comment: "#" * len(comment[0]), text)
    testset = min(
        _TESTSET.finditer(bare),
        key=lambda each: not re.search(r"""\bname\s*=\s*["']tests["']""", each[1]),
        default=None,
    )
    end = testset and _END.search(bare, *testset.span())
    if not (testset and end):
        return text
    margin = f"{end[1]}    " if end[1] else ""
    added = "".join(margin + element for element in elements)
    is_empty = end[1] is None
    edits = [(end.span(), f"<tests>{added}</tests>" if is_empty else added + end[0])]
    if count := _COUNT.search(bare, *testset.span()):
        edits.append((count.span(1), str(present + len(elements))))
    for (start, stop), new in sorted(edits, reverse=True):
        text = text[:start] + new + text[stop:]
    return text
