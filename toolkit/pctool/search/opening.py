"""The first trials, which reveal the parameters and look far and wide."""

import math
from dataclasses import replace

from pctool.search.proposal import Proposal
from pctool.search.record import Places, Record, Tactic

MOST_SURVEYS = 6


def opening(record: Record) -> Tactic:
    """Runs until a trial has worked, and a target lies between two trials or a few are spent."""
    if len(record.own) < 2:  # else it is being resumed, and has had its start
        yield from _start(record)
    while record.leader is None:
        yield from _rescue(record)
    for _ in range(MOST_SURVEYS):
        can_aim = len(record.goals) == 1 and record.straddled_goal(record.contender) is not None
        if len(record.own) < 4 + len(record.axes) // 2 and not can_aim:
            yield from survey(record)


def survey(record: Record) -> Tactic:
    """Pairs of opposite points: where the metric is monotone, they straddle the most targets."""
    proposals = []
    for _ in range(record.width // 2):
        places = {name: _outward(record.rng.random()) for name in record.axes}
        opposite = {name: 1 - at for name, at in places.items()}
        proposals += [replace(record.at(at), seed=record.best.seed) for at in (places, opposite)]
    yield proposals


def _start(record: Record) -> Tactic:
    """The best that other searches saw, as scored by these goals, and then the middle."""
    usable = [sample for sample in record.borrowed if not sample.failed]
    starts = sorted(usable, key=lambda sample: (not sample.allowed, sample.rank))[:1]
    proposals = [record.moved(sample, {}, record.seed) for sample in starts]
    *_, middle = yield [*proposals, Proposal(record.seed, record.restrictions)]
    if middle.failed or not record.unordered:
        return
    # One pair under the middle's own choices: a survey would leave its branch at once.
    places = {name: _outward(record.rng.random()) for name in record.ordered_knobs(middle)}
    if len(places) <= 2:
        places = {name: round(at) for name, at in places.items()}
    yield [record.moved(middle, {n: abs(side - at) for n, at in places.items()}) for side in (0, 1)]


def _rescue(record: Record) -> Tactic:
    """While every trial fails: small inputs cure timeouts, and ends cure most broken asserts."""
    rng, names = record.rng, list(record.axes)
    kinds: tuple[Places, ...] = (
        {name: rng.random() ** 3 for name in names},
        {},
        {name: rng.choice((0.0, 1.0, rng.random())) for name in names},
        {},
    )
    yield [record.at(kinds[(len(record.own) + k) % len(kinds)]) for k in range(record.width)]


def _outward(place: float) -> float:
    """Extremes live at the ends of a range, so a quarter of the draws land on one."""
    return min(max(0.5 - 0.54 * math.cos(math.pi * place), 0.0), 1.0)
