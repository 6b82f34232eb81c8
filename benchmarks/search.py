"""How near the search comes to its targets, beside random search and hyperopt's plain TPE.

python benchmarks/search.py [--seeds 10] [--trials 50] [--group NAME ...] [--task NAME ...]
                            [--alone] [--cost] [--without PART ...]

The group `set-aside` runs only when it is named. Keep it for the final code.
"""

import argparse
import random
import time
from functools import cache
from statistics import fmean

from search_set_aside_tasks import SET_ASIDE
from search_setter_tasks import DEVELOPMENT, setter_tasks
from search_spec_tasks import SPEC_TASKS
from search_tasks import PCGEN_TASKS, PLAIN_TASKS, BadTrial, Knobs

from pctool.search import record
from pctool.search.goals import Goal, closeness, loss
from pctool.search.loop import Search, run_search
from pctool.search.proposal import Proposal
from pctool.search.scale import EVEN
from pctool.search.space import is_ordered, position_of
from pctool.search.strategy import SHARES, Phase
from pctool.search.trials import Budget, Outcome

COST_TRIALS = 200
GROUPS = {
    "set-aside": lambda: setter_tasks(SET_ASIDE),
    "development": lambda: setter_tasks(DEVELOPMENT),
    "plain": lambda: PLAIN_TASKS,
    "pcgen": lambda: PCGEN_TASKS,
    "spec": lambda: SPEC_TASKS,
}


def run(task, proposal):
    knobs = Knobs(proposal.choose, proposal.seed)
    try:
        metrics = task.run(knobs)
    except BadTrial as error:
        return Outcome(tuple(knobs.settings), failure=str(error))
    return Outcome(tuple(knobs.settings), metrics)


def pctool_search(task, seed, trials):
    search = Search(task.goals, task.restrictions, seed)
    result = run_search(lambda batch: [run(task, p) for p in batch], search, Budget(trials))
    return [trial.outcome for trial in result.trials]


def random_search(task, seed, trials):
    rng = random.Random(seed)
    seeds = [rng.getrandbits(31) for _ in range(trials)]
    return [run(task, Proposal(each, task.restrictions, draw_seed=each)) for each in seeds]


@cache
def parameters(task):
    """Plain TPE must be told the space, so it gets every parameter for free."""
    outcomes = random_search(task, -1, 100)
    return {s.parameter.name: s.parameter for outcome in outcomes for s in outcome.settings}


def plain_tpe(task, seed, trials):
    import numpy as np
    from hyperopt import fmin, hp, tpe

    space = {
        name: hp.uniform(name, 0, 1)
        if is_ordered(axis)
        else hp.choice(name, [position_of(axis, choice) for choice in axis.choices])
        for name, axis in parameters(task).items()
    }
    outcomes, rng = [], random.Random(seed)

    def objective(positions):
        outcomes.append(run(task, Proposal(rng.getrandbits(31), task.restrictions, {}, positions)))
        return min(loss(task.goals, outcomes[-1].metrics), 1e9)

    fmin(objective, space, tpe.suggest, trials, rstate=np.random.default_rng(seed), verbose=False)
    return outcomes


METHODS = {"pctool": pctool_search, "plain TPE": plain_tpe, "random": random_search}


def error(task, outcomes):
    """The least relative error of any trial, averaged over the goals; 100% if all failed."""
    errors = (
        fmean(abs(closeness(goal, outcome.metrics).gap) / goal.target for goal in task.goals)
        for outcome in outcomes
        if outcome.failure is None
    )
    return min(errors, default=1.0)


def print_row(name, errors):
    cells = (f"{fmean(row):9.3%} {row.count(0) / len(row):5.0%}" for row in errors.values())
    print(f"{name:24}", *cells, sep="   ", flush=True)


def compare(title, tasks, seeds, trials, alone):
    methods = {"pctool": pctool_search} if alone else dict(METHODS)
    if tasks[0] in SPEC_TASKS:  # With their many knobs, plain TPE would double the whole run.
        methods.pop("plain TPE", None)
    print(f"\n{title:24}", *(f"{method:>15}" for method in methods), sep="   ")
    totals = {method: [] for method in methods}
    for task in tasks:
        errors = {
            method: [error(task, search(task, seed, trials)) for seed in range(seeds)]
            for method, search in methods.items()
        }
        print_row(task.name, errors)
        for method, row in errors.items():
            totals[method] += row
    print_row("all", totals)
    ours, theirs = fmean(totals["pctool"]), fmean(totals.get("plain TPE", [0]))
    if theirs:
        print(f"pctool's mean error is {ours / theirs:.3f} of plain TPE's (wanted: at most 0.2)")


def own_cost(task):
    """CPU milliseconds a trial spent outside the generator, on targets that nothing can hit."""
    goals = [Goal(goal.metric, goal.target / 2 + 0.25) for goal in task.goals]
    in_generator = 0.0

    def evaluate(batch):
        nonlocal in_generator
        started = time.process_time()
        outcomes = [run(task, proposal) for proposal in batch]
        in_generator += time.process_time() - started
        return outcomes

    started = time.process_time()
    result = run_search(evaluate, Search(goals, task.restrictions, 0), Budget(COST_TRIALS))
    return 1000 * (time.process_time() - started - in_generator) / len(result.trials)


def leave_out(part):
    if part == "scale":
        record.scale_of = lambda *_: EVEN
    else:
        SHARES[part] = (0,) * len(Phase)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--group", action="append", choices=GROUPS)
    parser.add_argument("--task", action="append", metavar="NAME")
    parser.add_argument("--alone", action="store_true", help="skip plain TPE and random search")
    parser.add_argument("--cost", action="store_true", help="also time the search itself")
    parser.add_argument("--without", action="append", choices=[*SHARES, "scale"], default=[])
    options = parser.parse_args()
    for part in options.without:
        leave_out(part)
    groups = {
        title: [task for task in GROUPS[title]() if task.name in (options.task or [task.name])]
        for title in options.group or [title for title in GROUPS if title != "set-aside"]
    }
    chosen = [task for tasks in groups.values() for task in tasks]
    if unknown := set(options.task or ()) - {task.name for task in chosen}:
        parser.error(f"these groups have no task {', '.join(sorted(unknown))}")

    print(f"Mean error and exact hits: {options.trials} trials, {options.seeds} seeds")
    for title, tasks in groups.items():
        if tasks:
            compare(title, tasks, options.seeds, options.trials, options.alone)
    if options.cost:
        __import__("hyperopt")  # paid once a process, so it is no part of a trial's cost
        costs = {task.name: own_cost(task) for task in chosen}
        dearest = max(costs, key=costs.get)
        print(
            f"\nOwn cost over {COST_TRIALS} trials: {fmean(costs.values()):.1f} ms a trial on "
            f"average, {costs[dearest]:.1f} ms at most ({dearest})"
        )


if __name__ == "__main__":
    main()
