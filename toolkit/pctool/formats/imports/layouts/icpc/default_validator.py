"""The ICPC default output validator, as a program for the flags that no built-in checker has.

An import copies this file into the problem.
"""

from __future__ import annotations  # for the older Pythons of judges

import math
import re
import sys
from pathlib import Path

NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")


def tolerance(flags: list[str], kind: str) -> float | None:
    names = ("float_tolerance", f"float_{kind}_tolerance")
    values = [flags[index + 1] for index, flag in enumerate(flags) if flag in names]
    return float(values[-1]) if values else None


def is_right(output: bytes, answer: bytes, flags: list[str]) -> bool:
    absolute, relative = tolerance(flags, "absolute"), tolerance(flags, "relative")
    is_tolerant = absolute is not None or relative is not None
    if "case_sensitive" not in flags:
        output, answer = output.lower(), answer.lower()
    pieces = re.compile(rb"\S+|\s+" if "space_change_sensitive" in flags else rb"\S+")
    outputs, answers = pieces.findall(output), pieces.findall(answer)

    def matches(got: bytes, expected: bytes) -> bool:
        if got == expected:
            return True
        if not (is_tolerant and NUMBER.fullmatch(got) and NUMBER.fullmatch(expected)):
            return False
        error = abs(float(got) - float(expected))
        allowed = max(absolute or 0, (relative or 0) * abs(float(expected)))
        return math.isfinite(error) and error <= allowed

    return len(outputs) == len(answers) and all(map(matches, outputs, answers))


if __name__ == "__main__":
    answer = Path(sys.argv[2]).read_bytes()
    sys.exit(42 if is_right(sys.stdin.buffer.read(), answer, sys.argv[4:]) else 43)
