"""A starter in two parts: the stub, and a grader that reads the input and calls it."""

import keyword
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pctool.base.errors import UserError
from pctool.contest.graders import Kit, grader_of
from pctool.contest.stub import Stub, function_from
from pctool.execution.languages.definitions import Languages
from pctool.execution.languages.graders import GRADER_NAMES
from pctool.rendering.starters.render import Context, fill, starter_context
from pctool.spec.syntax.tree import Spec

LANGUAGES = ("cpp", "python", "java")

_JAVA_GRADER = "Grader"
_IN_STD = re.compile(r"\b(?=(?:vector|pair|tuple|string)\b)")


def derived_kits(spec: Spec, stub: Stub, languages: Languages, home: Path) -> dict[str, Kit]:
    """A derived grader holds no secret, so the sample one is the one that judges."""
    if stub.java_class.lower() in (_JAVA_GRADER.lower(), "main"):
        message = f"under a grader, a solution's class can't be named '{stub.java_class}'"
        raise UserError(None, message, "set java_class in problem.yaml to Solution")
    kits = {}
    for name in LANGUAGES:
        context, entry = _context(spec, stub, name), GRADER_NAMES[name]
        files = {entry: fill(f"grader.{name}.j2", context).encode()}
        if name == "cpp":
            files[f"{context['module']}.h"] = fill("header.cpp.j2", context).encode()
        stem = stub.java_class if name == "java" else context["module"]
        kits[name] = Kit(
            grader_of(files, entry, languages[name], home),
            stem + Path(entry).suffix,
            fill(f"stub.{name}.j2", context).encode(),
        )
    return kits


def signatures(spec: Spec, stub: Stub) -> Iterator[tuple[str, str]]:
    """The function's, in each language."""
    for name in LANGUAGES:
        yield name, _context(spec, stub, name)["signature"].removesuffix(" {").removesuffix(":")


def module_name(slug: str) -> str:
    """One that Python can import, and that hides no library and no file of the grader's."""
    name = function_from(slug)
    is_taken = name in sys.stdlib_module_names or name in ("grader", "main", "pcgen")
    return f"{name}_task" if is_taken or keyword.iskeyword(name) else name


def _context(spec: Spec, stub: Stub, language: str) -> Context:
    context = starter_context(spec, stub, language, apart=True)
    context["module"] = module_name(stub.slug)
    if language == "cpp":
        context["declaration"] = _IN_STD.sub("std::", context["signature"].removesuffix(" {"))
    for record, _ in context.get("records", ()):
        context["signature"] = re.sub(
            rf"\b{record}(?=\[)", f"{_JAVA_GRADER}.{record}", context["signature"]
        )
    return context
