"""CMS's default comparison: the same tokens on the same lines. An ICPC output validator."""

import sys
from pathlib import Path


def lines(text):
    return [line.split() for line in text.rstrip().split(b"\n")]


is_right = lines(sys.stdin.buffer.read()) == lines(Path(sys.argv[2]).read_bytes())
sys.exit(42 if is_right else 43)
