"""`pool`: how the accepted problems meet the contest's target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pctool.contest.contest import Contest
from pctool.jury.standing import Standing


@dataclass(frozen=True)
class Share:
    difficulty: str
    accepted: int
    target: int | None


def mix(contest: Contest, standings: Sequence[Standing]) -> list[Share]:
    """The accepted problems by difficulty, and last of all their total."""
    target = contest.config.target
    counts = Counter[str](s.difficulty or "unrated" for s in standings if s.status == "accepted")
    wanted = {str(difficulty): count for difficulty, count in target.mix.items()}
    shares = [
        Share(name, counts[name], wanted.get(name)) for name in dict.fromkeys([*wanted, *counts])
    ]
    return [*shares, Share("all", counts.total(), target.problems or sum(wanted.values()) or None)]
