"""The share of a test's points that a checker or an interactor gives, from 0 to 1.

Exported Python programs hold the text of these functions, so they use only `math`, `re` and each
other. The same rules stand in templates/export/shares.c.j2 and shares.sh.j2.
"""

import math
import re
from collections.abc import Mapping

SCORE_FILES = ("score.txt", "score_multiplier.txt")


class BadScore(Exception):
    """Its text follows the program's name in a judge error."""


def testlib_share(status: int, stderr: str, max_score: float) -> float | None:
    """None unless it gave a score. _pc(n) exits with n, or 50 more, so only stderr tells."""
    for percent in re.findall(r"(?m)^partially correct \(([0-9]{1,9})\)", stderr):
        if status in (int(percent) % 256, (int(percent) + 50) % 256):
            return _share(percent, 100, "by _pc")
    if status != 7:
        return None
    points = re.search(r"(?m)^points (\S+)", stderr)
    if points is None:
        raise BadScore("exited with 7, which stands for points, but printed no line `points X`")
    return _on_own_scale(points[1], max_score, "by quitp")


def icpc_share(accepted: bool, files: Mapping[str, str], max_score: float) -> float | None:
    """None if it wrote no score. `files` holds the text of the score files that it wrote."""
    if not files:
        return None
    if not accepted:
        raise BadScore(f"rejected the output, but wrote {' and '.join(files)}")
    if len(files) > 1:
        raise BadScore(f"wrote both {' and '.join(files)}")
    [(name, text)] = files.items()
    if name == "score.txt" or not max_score:
        return _on_own_scale(text.strip(), max_score, f"in {name}")
    return _share(text.strip(), 1, f"in {name}")


def _on_own_scale(text: str, max_score: float, how: str) -> float:
    hint = "; `max_score` in problem.yaml says what a whole test is worth"
    return _share(text, max_score, how, hint) if max_score else 1.0


def _share(text: str, whole: float, how: str, hint: str = "") -> float:
    if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", text):
        raise BadScore(f"gave the score {text[:40]!a} {how}, which is not a number")
    share = float(text) / whole
    if math.isclose(share, 1, rel_tol=1e-9):  # testlib prints ten decimals, so a third is off
        return 1.0
    if not 0 <= share <= 1:
        raise BadScore(f"gave the score {text[:40]} {how}, outside 0 to {whole:g}{hint}")
    return abs(share)  # not -0.0


def reader_source(protocol: str) -> str:
    """For one protocol alone, as a program's source is searched for the signs of a share."""
    from inspect import getsource

    reader = testlib_share if protocol == "testlib" else icpc_share
    return "\n\n".join(map(getsource, (BadScore, reader, _on_own_scale, _share)))
