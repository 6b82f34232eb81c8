"""Which tactic runs when. Each has a share of the trials, which depends on the search's phase."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from pctool.search.aiming import Aiming
from pctool.search.model import model_step
from pctool.search.opening import survey
from pctool.search.record import Record, Tactic
from pctool.search.scan import Scan
from pctool.search.trim import Trim


class Phase(IntEnum):
    CLIMBING = 0  # no missed target lies between two trials
    SEEKING = 1  # the target does, but on no line do new seeds land near it
    AIMING = 2  # on some line they do
    BALANCING = 3  # one of several targets lies between two trials


# For each tactic, in the order of the phases. docs/benchmarks.md shows what each one is worth.
SHARES = {
    "model": (6, 3, 1, 6),
    "scan": (6, 8, 5, 0.3),
    "line": (0, 3, 0.3, 0.5),
    "draw": (0.3, 0.3, 14, 0.2),
    "trim": (0, 8, 8, 1),
    "survey": (0.7, 0.7, 0, 0),
    "TPE": (0.8, 0.3, 0.3, 0.3),
}


@dataclass(eq=False)
class _Turn:
    name: str
    run: Callable[[], Tactic]
    keenness: Callable[[], float] = lambda: 1.0  # scales its share; 0 where it does not apply
    owed: float = 0.0  # the trials that its share has earned it, less those that it has had


def strategy(record: Record, parzen: Callable[[], Tactic]) -> Tactic:
    """Give each turn to the tactic that is owed the most trials."""
    aiming = Aiming(record)
    scan = Scan(record, aiming)
    turns = [
        _Turn("line", aiming.line, owed=2),
        _Turn("trim", Trim(record, aiming).step),
        _Turn("draw", aiming.draw, aiming.worth_of_seeds),
        _Turn("scan", scan.step, scan.keenness),
        _Turn("model", partial(model_step, record)),
        _Turn("survey", partial(survey, record)),
        _Turn("TPE", parzen, lambda: bool(record.axes)),
    ]
    while True:
        phase = _phase(record, aiming)
        weights = {turn: SHARES[turn.name][phase] * turn.keenness() for turn in turns}
        shares = {
            turn: weight / sum(weights.values()) for turn, weight in weights.items() if weight
        }
        chosen = max(shares, key=lambda turn: turn.owed + record.width * shares[turn])
        count = len(record.own)
        yield from chosen.run()
        # A long turn is one that was getting somewhere, so it is not charged in full.
        spent = min(max(len(record.own) - count, 1), 2 * record.width)
        chosen.owed -= spent
        for turn, share in shares.items():
            turn.owed += spent * share


def _phase(record: Record, aiming: Aiming) -> Phase:
    if record.straddled_goal(record.contender) is None:
        return Phase.CLIMBING
    if sum(goal.band is not None for goal in record.goals) > 1:
        return Phase.BALANCING
    return Phase.AIMING if aiming.open_lines else Phase.SEEKING
