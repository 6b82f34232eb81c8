"""Looking far and wide: the opening trials, and hyperopt's TPE when nearer steps have stalled."""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from pctool.search.proposal import Proposal
from pctool.search.record import Positions, Record, Sample, Tactic
from pctool.search.space import grain

TPE_CANDIDATES = 16
TPE_MEMORY = 100


def opening(record: Record) -> Tactic:
    """The best that other searches saw, as scored by these goals, and then the middle."""
    usable = [sample for sample in record.borrowed if not sample.failed]
    starts = sorted(usable, key=lambda sample: (not sample.allowed, sample.rank))[:1]
    proposals = [record.moved(sample, {}, record.seed) for sample in starts]
    if len(record.own) > 1:  # it is being resumed, and has had its opening
        return
    *_, middle = yield [*proposals, Proposal(record.seed, record.restrictions)]
    if not middle.failed and record.unordered:
        yield from _swing(record, middle)


def _swing(record: Record, base: Sample) -> Tactic:
    """Opposite points under the base's own choices. A survey would leave its branch at once."""
    names = record.ordered_knobs(base)
    draws = {name: _outward(record.rng.random()) for name in names}
    if len(names) <= 2:
        draws = {name: round(at) for name, at in draws.items()}
    yield [record.moved(base, {n: abs(side - at) for n, at in draws.items()}) for side in (0, 1)]


def survey(record: Record) -> Tactic:
    """Pairs of opposite points: where the metric is monotone, they straddle the most targets."""
    proposals = []
    seed = record.leader.seed if record.leader else record.new_seed()
    for _ in range(record.width // 2):
        positions = {name: _outward(record.rng.random()) for name in record.axes}
        opposite = {name: 1 - at for name, at in positions.items()}
        for name, axis in record.axes.items():
            if grain(axis) < 1 and record.rng.random() < 0.5:
                smaller = min(positions, opposite, key=itemgetter(name))
                smaller[name] = grain(axis) ** record.rng.random()
        proposals += [replace(record.at(side), seed=seed) for side in (positions, opposite)]
    yield proposals


def _outward(position: float) -> float:
    """Extremes live at the ends of a range, so a quarter of the draws land on one."""
    return min(max(0.5 - 0.54 * math.cos(math.pi * position), 0.0), 1.0)


def other_branch(record: Record) -> Tactic:
    """Swing the least tried knob that the best trial lacks, with the choices that lead to it."""
    holders = {
        name: [sample for sample in record.own if name in sample.axes]
        for name in record.axes
        if name not in record.best.axes
    }
    name = min(holders, key=lambda name: len(holders[name]))
    base = min(holders[name], key=lambda sample: sample.rank)
    inset = 0.0 if len(holders[name]) < 4 else record.rng.uniform(0, 0.5)
    way_there = {
        other: at
        for other, at in base.positions.items()
        if record.is_fork(other) or other not in record.best.axes
    }
    yield [record.moved(record.best, {**way_there, name: at}) for at in (inset, 1 - inset)]


def rescue(record: Record) -> Tactic:
    """While every trial fails: small inputs cure timeouts, and ends cure most broken asserts."""
    rng, names = record.rng, list(record.axes)
    kinds: tuple[Positions, ...] = (
        {name: rng.random() ** 6 for name in names},
        {},
        {name: rng.choice((0.0, 1.0, rng.random())) for name in names},
        {},
    )
    yield [record.at(kinds[(len(record.own) + k) % len(kinds)]) for k in range(record.width)]


def parzen_step(record: Record) -> Tactic:
    """TPE on each knob, over the trials that asked for it. Failed trials count as bad ones."""
    ranked = sorted(dict.fromkeys([record.best, *record.own[-TPE_MEMORY:]]), key=lambda s: s.rank)
    cut = math.ceil(math.sqrt(len(ranked)) / 2)
    good, bad = [sample for sample in ranked[:cut] if not sample.failed], ranked[cut:]
    columns = {name: _parzen_draws(record, name, good, bad) for name in record.axes}
    yield [
        record.at({name: column[slot] for name, column in columns.items()})
        for slot in range(record.width)
    ]


def _parzen_draws(
    record: Record, name: str, good: Sequence[Sample], bad: Sequence[Sample]
) -> list[float]:
    # hyperopt takes over a second to import, and most searches end before they need it.
    import numpy as np
    from hyperopt import tpe

    # Its estimators are called directly: `suggest` wants the whole space declared beforehand.
    likely, unlikely = (
        tpe.adaptive_parzen_normal(
            [sample.positions[name] for sample in group if name in sample.positions], 1.0, 0.5, 1.0
        )
        for group in (good, bad)
    )
    rng = np.random.default_rng(record.rng.getrandbits(64))
    shape = (record.width, max(4, TPE_CANDIDATES // record.width))
    draws = tpe.GMM1(*likely, low=0, high=1, rng=rng, size=shape)
    odds = tpe.GMM1_lpdf(draws, *likely, 0, 1) - tpe.GMM1_lpdf(draws, *unlikely, 0, 1)
    return [float(row[best]) for row, best in zip(draws, odds.argmax(axis=1), strict=True)]
