"""Which tactic runs when: each gets a share of the trials, more while it pays and less when not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pctool.search.aiming import Aiming
from pctool.search.explore import opening, other_branch, parzen_step, rescue, survey
from pctool.search.record import Record, Sample, Tactic
from pctool.search.scan import Scan
from pctool.search.steps import Compass, new_seeds, to_ends, to_the_brink

# Climbing: no target is known to lie between two trials. Aiming: the only target does.
# Balancing: one of several does.
Phase = Literal["climbing", "aiming", "balancing"]
TRIALS_BEFORE_TPE = 24


@dataclass
class _Arm:
    run: Callable[[], Tactic]
    climbing: float
    aiming: float
    balancing: float
    spent: float = 0.0  # trials over share; starting above 0 delays the first turn
    keenness: Callable[[], float] = lambda: 1.0
    luck: float = 1.0

    def share(self, phase: Phase) -> float:
        shares = {"climbing": self.climbing, "aiming": self.aiming, "balancing": self.balancing}
        return shares[phase] * self.keenness()


def strategy(record: Record) -> Tactic:
    yield from opening(record)
    while record.leader is None:
        yield from rescue(record)
    aiming = Aiming(record)
    for _ in range(6):
        if len(record.own) < 4 + len(record.axes) // 2 and _phase(record, aiming) != "aiming":
            yield from survey(record)
    arms = _arms(record, aiming)
    while True:
        phase = _phase(record, aiming)
        arm = min((arm for arm in arms if arm.share(phase)), key=lambda arm: arm.spent)
        share, now, count = arm.share(phase), arm.spent, len(record.own)
        yield from arm.run()
        paid = _paid(record.own[:count], record.own[count:], phase)
        arm.luck = min(max(arm.luck * (1.5 if paid else 0.7), 0.25), 2.5)
        arm.spent += max(len(record.own) - count, 1) / ((arm.share(phase) or share) * arm.luck)
        for waiting in arms:  # an arm saves up no turns while it does not apply
            waiting.spent = max(waiting.spent, now)


def _phase(record: Record, aiming: Aiming) -> Phase:
    if aiming.straddled_goal(record.contender) is None:
        return "climbing"
    return "aiming" if sum(goal.band is not None for goal in record.goals) == 1 else "balancing"


def _paid(old: list[Sample], new: list[Sample], phase: Phase) -> bool:
    """Near a noisy target a close miss counts too: it is the sign of a hit to come."""
    losses = {sample.loss for sample in old}
    bar = sorted(losses)[: 3 if phase == "aiming" else 1][-1]
    return any(sample.loss < bar and sample.loss not in losses for sample in new)


def _arms(record: Record, aiming: Aiming) -> list[_Arm]:
    # These need numpy, which a command that never searches should not wait for.
    from pctool.search.model import model_step
    from pctool.search.newton import newton

    def seeds() -> float:
        return record.vary_seed * (1.0 if record.seed_matters else 0.1)

    def one_noisy_goal() -> float:
        return seeds() * aiming.promise * (len(record.goals) == 1)

    def some_failed() -> float:
        return any(sample.failed for sample in record.own)

    def branches() -> float:
        return len(record.axes) > len(record.best.axes)

    def far_off() -> float:
        errors = record.contender.residuals
        return 4 if len(errors) == 1 and abs(errors[0]) > 0.1 else 1

    def late() -> float:
        return len(record.own) > TRIALS_BEFORE_TPE

    def unopened() -> float:
        return scan.has_branches() * (1 if record.contender.loss > 0.03 else 0.3)

    def lucky_seeds() -> float:
        return seeds() * (6 if record.is_down_to_luck else 1)

    compass, scan = Compass(record), Scan(record, aiming)
    return [
        _Arm(aiming.new_line, 0, 3, 1, keenness=far_off),
        _Arm(scan.trim, 0, 10, 0, keenness=scan.is_steerable),
        _Arm(aiming.reseed_line, 0, 14, 0, keenness=one_noisy_goal),
        _Arm(scan.next_branch, 6, 10, 0.3, keenness=unopened),
        _Arm(scan.next_plain_knob, 3, 5, 0, spent=0.1, keenness=scan.has_plain_knobs),
        _Arm(partial(model_step, record), 6, 1, 6),
        _Arm(partial(to_ends, record), 1, 0, 0, spent=0.1),
        _Arm(aiming.fine_line, 0, 1.5, 0, spent=0.4),
        _Arm(partial(newton, record), 0, 1, 4, spent=0.5),
        _Arm(partial(to_the_brink, record), 1.5, 0, 0, spent=1, keenness=some_failed),
        _Arm(compass.step, 2, 0.2, 0.5, spent=0.5, keenness=compass.keenness),
        _Arm(partial(new_seeds, record), 1, 0.2, 1, spent=0.3, keenness=lucky_seeds),
        _Arm(partial(other_branch, record), 1.5, 0.3, 0.3, spent=1, keenness=branches),
        _Arm(partial(survey, record), 0.4, 0.2, 0.2, spent=3),
        _Arm(partial(parzen_step, record), 0.8, 0.3, 0.3, spent=4, keenness=late),
    ]
