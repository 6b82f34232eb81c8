"""The validator as one file for a judge: the runtime, and the source that pctool itself runs."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

from pctool.base.text import escape
from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.expressions import Call, subexpressions
from pctool.spec.syntax.tree import Spec, expressions_in
from pctool.spec.validate.compiler import Mode, reader_source
from pctool.spec.validate.emit import check_name
from pctool.spec.validate.evaluate import RUNTIME

_HEAD = '''\
#!/usr/bin/env python3
"""Input validator, written by pctool from the spec below. It needs Python 3.8 or later.

It reads standard input, and exits with 42 if that is valid and with 43 if it is not.
"""
'''
_MAIN = """
def main():
    try:
        Reader(sys.stdin.buffer.read()).run(read, SITES)
    except InvalidInput as invalid:
        print(invalid.violation, file=sys.stderr)
        return 43
    except CostlySpec as costly:
        print(f"spec line {costly.spec_line}: {costly.message}", file=sys.stderr)
        return 1
    return 42


if __name__ == "__main__":
    sys.exit(main())
"""
_OWN_IMPORT = re.compile(r"^from (?:pctool\S*|__future__) import (?:\([^)]*\)|.*)\n", re.MULTILINE)


def standalone_validator(spec: Spec) -> str:
    quoted = [*spec.source.rstrip("\n").split("\n"), *(f"and: {c}" for c in spec.constraints)]
    # Comments come after the second line, where Python would take one for an encoding.
    comments = "".join(f"# {escape(line.expandtabs(4))}".rstrip() + "\n" for line in quoted)
    nodes = (node for expr in expressions_in(spec.body) for node in subexpressions(expr))
    called = {node.function for node in nodes if isinstance(node, Call)}
    parts = [
        f"{_HEAD}\n{comments}\nfrom __future__ import annotations\n\nimport sys\n",
        *(_OWN_IMPORT.sub("", inspect.getsource(module)) for module in RUNTIME),
        *map(_check_source, sorted(called & PREDICATES.keys())),
        reader_source(spec.body, Mode()),
        _MAIN,
    ]
    return "\n\n".join(parts).encode("ascii", "backslashreplace").decode()


def _check_source(predicate: str) -> str:
    """A predicate's check with all that it uses, inside a function so that no names clash."""
    name = check_name(predicate)
    parts = [*_definitions(predicate, PREDICATES[predicate].check, set()), f"return {predicate}\n"]
    body = textwrap.indent("\n".join(parts), "    ")
    return f"def make_{name}():\n{body}\n\n{name} = make_{name}()\n"


def _definitions(name: str, value: Any, seen: set[str]) -> Iterator[str]:
    """Source that gives a global name of a predicate's module its value."""
    seen.add(name)
    if inspect.ismodule(value):
        yield f"import {value.__name__} as {name}"
    elif not callable(value):
        yield f"{name} = {value!a}"
    elif value.__module__.partition(".")[0] in sys.stdlib_module_names:
        yield f"from {value.__module__} import {value.__name__} as {name}"
    else:
        source = inspect.getsource(value)
        function: Any = ast.parse(source).body[0]
        nodes = (node for statement in function.body for node in ast.walk(statement))
        for used in sorted({node.id for node in nodes if isinstance(node, ast.Name)}):
            if used in value.__globals__ and used not in seen | {*value.__code__.co_varnames}:
                yield from _definitions(used, value.__globals__[used], seen)
        yield "".join(source.splitlines(keepends=True)[function.lineno - 1 :])  # no decorator
