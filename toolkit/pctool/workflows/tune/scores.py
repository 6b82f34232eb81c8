"""Finding the score in what a program printed."""

import re

from pctool.search.goals import Number
from pctool.search.space import as_number


def find_score(stdout: str, stderr: str, metric: str | None) -> Number | None:
    """The last `score=N` or `Score: N`. Unless a metric is named, a bare last line will do."""
    label = re.compile(
        rf"(?<!\w){re.escape(metric or 'score')}\"?[ \t]*[=:][ \t]*([^\s,;)}}]+)", re.IGNORECASE
    )
    for text in (stdout, stderr):
        if found := label.findall(text):
            return as_number(found[-1])
    if metric is None:
        for text in (stdout, stderr):
            line = text.rstrip().rpartition("\n")[2].strip()
            if line.lower().lstrip("+-") in ("nan", "inf", "infinity"):
                return None
            if (score := as_number(line)) is not None:
                return score
    return None
