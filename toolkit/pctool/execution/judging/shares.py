"""The share of a test's points that a checker or an interactor gives, from 0 to 1."""

import math
import re
from collections.abc import Mapping

SCORE_FILES = ("score.txt", "score_multiplier.txt")

_PERCENT = re.compile(r"^partially correct \(([0-9]{1,9})\)", re.MULTILINE)
_POINTS = re.compile(r"^points (\S+)", re.MULTILINE)
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_POINTS_STATUS = 7
_PERCENT_STATUS_BASES = (0, 50)  # testlib adds 50 when it is built with TESTSYS
_ROUNDING = 1e-9  # testlib prints ten decimals, so a third comes back a little off


class BadScore(Exception):
    """Its text follows the program's name in a judge error."""


def testlib_share(status: int, stderr: str, max_score: float) -> float | None:
    """None unless it ended by _pc or quitp. _pc(n) exits with n, so only stderr tells."""
    for said in _PERCENT.finditer(stderr):
        if any(status == (int(said[1]) + base) % 256 for base in _PERCENT_STATUS_BASES):
            return _share(said[1], 100, "by _pc")
    if status != _POINTS_STATUS:
        return None
    if (points := _POINTS.search(stderr)) is None:
        raise BadScore("exited with 7, which stands for points, but printed no line `points X`")
    return _on_own_scale(points[1], max_score, "by quitp")


def icpc_share(accepted: bool, files: Mapping[str, str], max_score: float) -> float | None:
    """None if it wrote no score. `files` holds the text of those SCORE_FILES that it wrote."""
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
    if not _DECIMAL.fullmatch(text):
        raise BadScore(f"gave the score {text[:40]!a} {how}, which is not a number")
    share = float(text) / whole
    if math.isclose(share, 1, rel_tol=_ROUNDING):
        return 1.0
    if not 0 <= share <= 1:
        raise BadScore(f"gave the score {text[:40]} {how}, outside 0 to {whole:g}{hint}")
    return abs(share)  # not -0.0
