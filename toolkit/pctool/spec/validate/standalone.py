"""The validator as one file for a judge: the runtime, and the source that pctool itself runs."""

import inspect
import re

from pctool.base.text import escape
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.compiler import Mode, reader_source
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
    parts = [
        f"{_HEAD}\n{comments}\nfrom __future__ import annotations\n\nimport sys\n",
        *(_OWN_IMPORT.sub("", inspect.getsource(module)) for module in RUNTIME),
        reader_source(spec.body, Mode()),
        _MAIN,
    ]
    return "\n\n".join(parts).encode("ascii", "backslashreplace").decode()
