"""The rule by which CodeContests compares, as an ICPC output validator, to prove an export."""

import re
import sys


def tokens(data):
    return re.findall(rb"[^ \n\t\r\v]+", data.lower())


def matches(got, wanted):
    """Every number is compared as a double, integers too."""
    try:
        return b"_" not in got + wanted and abs(float(got) - float(wanted)) < 1e-5
    except ValueError:
        return False


with open(sys.argv[2], "rb") as file:
    output, answer = tokens(sys.stdin.buffer.read()), tokens(file.read())
pairs = zip(output, answer, strict=False)
sys.exit(42 if len(output) == len(answer) and all(a == b or matches(a, b) for a, b in pairs) else 43)
