"""Solving for several targets at once, or for the last units of one, from measured slopes."""

from collections.abc import Generator
from fractions import Fraction

import numpy as np

from pctool.search.goals import aim
from pctool.search.proposal import Proposal
from pctool.search.record import Record, Sample, Tactic
from pctool.search.steps import nudged
from pctool.search.surrogate import Array

MOST_ROUNDS = 8


def newton(record: Record) -> Tactic:
    """Probe the knobs that matter, one each, then take least-squares steps as long as they gain."""
    base = record.contender
    goals = [index for index, goal in enumerate(record.goals) if goal.band]
    probes = yield from _probe(record, base, goals)
    if not probes:
        return
    if len(goals) == 1:
        yield from _last_units(record, base, probes, goals[0])
    names = list(probes)
    weights = np.array([record.goals[index].weight for index in goals])

    def state(sample: Sample) -> tuple[Array, Array]:
        place = [sample.positions.get(name, base.positions[name]) for name in names]
        return np.array(place), np.array([sample.residuals[index] for index in goals]) * weights

    slopes = np.zeros((len(goals), len(names)))
    here, others, stalls = base, list(probes.values()), 0
    for _ in range(MOST_ROUNDS):
        place, residuals = state(here)
        for other in others:  # Broyden's update: make the slopes agree with each new trial
            step, change = state(other)[0] - place, state(other)[1] - residuals
            if step.any():
                slopes += np.outer(change - slopes @ step, step) / (step @ step)
        here = min([here, *others], key=lambda sample: np.linalg.norm(state(sample)[1]))
        place, residuals = state(here)
        step = _solve(slopes, place, residuals)
        samples = yield [
            record.moved(here, dict(zip(names, (place + step * share).tolist(), strict=True)))
            for share in (0.5, 1.0)
        ]
        others = [sample for sample in samples if not sample.failed]
        gained = any(np.linalg.norm(state(s)[1]) < 0.8 * np.linalg.norm(residuals) for s in others)
        stalls = 0 if gained else stalls + 1
        if stalls == 2:
            return


def _solve(slopes: Array, place: Array, residuals: Array) -> Array:
    """The shortest step that cancels the residuals and stays within the ranges."""
    step, free = np.zeros(len(place)), np.ones(len(place), dtype=bool)
    while free.any():
        rest = residuals + slopes[:, ~free] @ step[~free]
        step[free] = np.linalg.lstsq(slopes[:, free], -rest, rcond=1e-4)[0]
        inside = np.clip(step, -place, 1 - place)
        if (inside == step).all():
            break
        free &= inside == step
        step = inside
    return step


def _probe(
    record: Record, base: Sample, goals: list[int]
) -> Generator[list[Proposal], list[Sample], dict[str, Sample]]:
    error = max(abs(base.residuals[index]) for index in goals)
    names = record.ordered_knobs(base)
    names.sort(key=lambda name: -(record.relevance.get(name, 1) + 0.3 * record.rng.random()))
    names = names[: 2 * len(goals)]
    if not names:
        return {}
    reach = min(max(error * record.rng.uniform(0.3, 1), 1e-6), 0.1)
    samples = yield [
        nudged(record, base, name, reach if base.positions[name] < 0.5 else -reach)
        for name in names
    ]
    return {
        name: sample
        for name, sample in zip(names, samples, strict=True)
        if not sample.failed and sample.residuals != base.residuals
    }


def _last_units(record: Record, base: Sample, probes: dict[str, Sample], goal: int) -> Tactic:
    """Secants on whole numbers: a position along a range of 10**18 cannot tell them apart."""
    metric, wanted = record.goals[goal].metric, Fraction(aim(record.goals[goal]))
    for name, probe in probes.items():
        axis, old, new = base.axes[name], probe, base
        while axis.kind == "int" and axis.high - axis.low > 2**40:
            x0, x1 = (Fraction(sample.settings[name].value) for sample in (old, new))
            y0, y1 = (Fraction(sample.metrics[metric]) for sample in (old, new))
            if y0 == y1:
                break
            value = round(x1 + (wanted - y1) * (x1 - x0) / (y1 - y0))
            value = int(min(max(value, axis.low), axis.high))
            (sample,) = yield [record.with_value(base, name, value)]
            if sample.rank >= new.rank or name not in sample.settings:
                break
            old, new = new, sample
