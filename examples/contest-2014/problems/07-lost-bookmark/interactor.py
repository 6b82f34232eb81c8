"""The librarian. Run as: interactor.py INPUT ANSWER FEEDBACK_DIR; exit 42 accepts, 43 rejects."""

import os
import re
import sys
from pathlib import Path

MAX_QUESTIONS = 45


def say(line):
    # Unbuffered, so that nothing is left to flush at exit if the solution has gone.
    os.write(sys.stdout.fileno(), f"{line}\n".encode())


def converse(n, page):
    """What the solution did wrong, or None."""
    say(n)
    for asked in range(MAX_QUESTIONS + 1):
        move = re.fullmatch(rb"\s*([?!])\s+([0-9]{1,10})\s*", sys.stdin.buffer.readline(100))
        if not move or not 1 <= int(move[2]) <= n:
            return f"expected '? x' or '! x' with x from 1 to {n}"
        if move[1] == b"!":
            return None if int(move[2]) == page else f"the page is {page}, not {int(move[2])}"
        if asked < MAX_QUESTIONS:
            say("YES" if page >= int(move[2]) else "NO")
    return f"more than {MAX_QUESTIONS} questions"


try:
    fault = converse(*map(int, Path(sys.argv[1]).read_text().split()))
    if not fault and sys.stdin.buffer.read(1000).strip():
        fault = "the solution went on after it named the page"
except BrokenPipeError:
    fault = "the solution stopped before it named a page"
if fault:
    Path(sys.argv[3], "judgemessage.txt").write_text(fault + "\n")
sys.exit(43 if fault else 42)
