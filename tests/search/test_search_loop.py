import math
import random
import subprocess
import sys
from pathlib import Path
from statistics import fmean, median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pctool.base.parameters import Restriction
from pctool.search.goals import Goal
from pctool.search.strategy import SHARES
from support.searching import search_over

SEEDS = range(4)


def cubic(ask):
    x, y = ask.real("x"), ask.real("y")
    return {"m": int(10**4 * x**3 * (1 + y)), "other": int(1000 * y * (1 + x))}


def noisy(ask):
    n, p = ask.integer("n", 1, 1000), ask.real("p")
    rng = random.Random(f"{ask.seed} {n} {p}")
    return {"m": sum(rng.random() < p for _ in range(n))}


def branching(ask):
    if ask.choice("shape", "flat", "deep") == "flat":
        return {"m": ask.choice("size", 200, 512, 1000)}
    n = ask.integer("n", 1, 4)
    return {"m": 2000 + 10 * n + ask.integer("k", 1, n)}


def points(result):
    return [tuple(trial.values.items()) for trial in result.trials]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_target_is_hit_exactly_and_the_search_stops(seed):
    result = search_over(cubic, Goal("m", 77), seed=seed)
    assert result.stop == "hit"
    assert result.best.outcome.metrics["m"] == 77
    assert result.best in result.trials[-2:]


def test_two_targets_are_hit_at_once():
    assert search_over(cubic, Goal("m", 2000), Goal("other", 450), trials=80).stop == "hit"


def test_a_target_is_kept_while_another_metric_is_maximized():
    result = search_over(cubic, Goal("m", 2500), Goal("other", "max", weight=0.2), trials=80)
    assert result.best.outcome.metrics["m"] == 2500
    assert result.best.outcome.metrics["other"] > 1450  # the most is 1500


def test_weights_settle_goals_that_conflict():
    def same(ask):
        return dict.fromkeys("ab", ask.integer("n", 1, 1000))

    assert search_over(same, Goal("a", 100), Goal("b", 700, weight=3)).best.values == {"n": 700}


def test_a_noisy_target_is_approached():
    gaps = [search_over(noisy, Goal("m", 400), seed=seed).closeness[0].gap for seed in SEEDS]
    assert fmean(map(abs, gaps)) <= 1


def test_most_trials_land_where_a_steep_noisy_metric_meets_its_target():
    def threshold(ask):
        p, _ = ask.real("p"), ask.integer("useless", 1, 10**9)
        luck = random.Random(f"{ask.seed} {ask.settings}").gauss(0, 0.2)
        return {"m": (10 + 10**5 / (1 + (p / 0.004) ** 6)) * math.exp(luck)}

    runs = [search_over(threshold, Goal("m", 20_000), seed=seed) for seed in SEEDS]
    late = [trial.outcome.metrics["m"] for result in runs for trial in result.trials[20:]]
    assert median(abs(m / 20_000 - 1) for m in late) < 0.25  # the noise alone gives 0.135


@pytest.mark.parametrize("seed", SEEDS)
def test_a_jump_over_the_target_is_left_for_a_knob_that_crosses_it(seed):
    def jumpy(ask):
        n, letters = ask.integer("n", 1, 2000), ask.integer("letters", 1, 26)
        return {"m": 50 * n if letters == 1 else n // letters}

    assert search_over(jumpy, Goal("m", 15_000), seed=seed).best.values == {"n": 300, "letters": 1}


def test_an_integer_beyond_floats_is_found_to_the_unit():
    result = search_over(lambda ask: {"m": 3 * ask.integer("n", 1, 10**30)}, Goal("m", 3**55))
    assert result.best.values == {"n": 3**54}


def test_a_maximum_at_the_ends_of_two_knobs_among_thirty_is_reached():
    def sparse(ask):
        x = [ask.real(f"x{i}") for i in range(30)]
        return {"m": 1000 * (1 + x[3]) * (2 - x[21])}

    assert search_over(sparse, Goal("m", "max")).closeness[0].value == 4000


def test_new_seeds_are_tried_when_there_is_no_parameter():
    result = search_over(lambda ask: {"m": ask.seed % 10}, Goal("m", 7), trials=100)
    assert result.best.seed % 10 == 7


def test_conditional_parameters_and_moving_bounds_are_found():
    result = search_over(branching, Goal("m", 2043))
    assert result.best.values == {"shape": "deep", "n": 4, "k": 3}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_coarse_branch_does_not_lure_the_search_from_a_smooth_one(seed):
    def shapes(ask):
        if ask.choice("shape", "plain", "coarse") == "plain":
            return {"m": ask.integer("n", -1000, 1000) // 2}
        return {"m": 60 * int(8 * ask.real("x") * ask.real("y"))}

    assert search_over(shapes, Goal("m", 123), seed=seed, trials=20).stop == "hit"


def test_values_are_real_and_typed_and_obey_restrictions():
    result = search_over(branching, Goal("m", 1), restrictions={"n": Restriction(2, 3)})
    seen = {pair for point in points(result) for pair in point}
    assert {value for name, value in seen if name == "size"} == {200, 512, 1000}
    assert {(value, type(value)) for name, value in seen if name == "n"} == {(2, int), (3, int)}


def test_a_fixed_value_under_a_moving_bound_fails_trials_and_is_never_clamped():
    restrictions = {"shape": Restriction(choices=("deep",)), "k": Restriction(choices=(4,))}
    result = search_over(branching, Goal("m", "min"), trials=20, restrictions=restrictions)
    assert result.best.values == {"shape": "deep", "n": 4, "k": 4}
    assert "k: 4 is outside" in result.failures[0][0]


def test_an_impossible_goal_spends_its_budget_and_says_how_close_it_came():
    result = search_over(cubic, Goal("m", 30000), trials=33)
    assert (len(result.trials), result.stop) == (33, "trials")
    assert str(result.closeness[0]) == "m = 20000 (wanted 30000: 10000 under)"
    losses = [step.loss for step in result.curve]
    assert losses == sorted(set(losses), reverse=True)
    assert result.curve[-1].metrics == {"m": 20000}


def test_a_budget_in_seconds_ends_the_search():
    assert search_over(cubic, Goal("m", "max"), trials=None, seconds=0.05).stop == "seconds"


def test_when_all_trials_fail_the_result_says_why():
    result = search_over(lambda ask: "exited with 3", Goal("m", 1), trials=9)
    assert result.best is None
    assert result.why_all_failed == "9 of 9: exited with 3"
    assert "reported for typo" in search_over(cubic, Goal("typo", 1), trials=3).why_all_failed


def test_failures_are_learned_from():
    def picky(ask):
        n = ask.integer("n", 1, 10**5)
        return "too slow" if n > 3000 else {"m": n}

    result = search_over(picky, Goal("m", "max"))
    assert result.closeness[0].value > 2800


def test_a_larger_budget_only_adds_trials():
    """The smaller one ends within a batch, and after `fmin` has had to start again."""
    fewer, more = (search_over(noisy, Goal("m", 400.5), trials=n).trials for n in (131, 140))
    assert (fewer, len(more)) == (more[:131], 140)


def test_an_error_in_a_trial_reaches_the_caller_and_prints_nothing():
    code = """if True:
        from pctool.search.goals import Goal
        from support.searching import search_over
        runs = iter(range(20))
        def program(ask):
            return {"m": ask.real("x") + 1 / (19 - next(runs))}
        try:
            search_over(program, Goal("m", "max"))
        except ZeroDivisionError:
            print("raised")
    """
    tests = Path(__file__).parents[1]
    ran = subprocess.run([sys.executable, "-c", code], cwd=tests, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("raised\n", "")


def test_tpe_alone_learns_from_the_trials_of_every_branch(monkeypatch):
    def valley(ask):
        if ask.choice("shape", "flat", "deep") == "flat":
            return {"m": 1}
        return {"m": abs(ask.real("x") - 0.7)}

    for name in SHARES.keys() - {"TPE"}:
        monkeypatch.setitem(SHARES, name, (0, 0, 0, 0))
    late = search_over(valley, Goal("m", "min"), trials=80).trials[40:]
    assert median(trial.outcome.metrics["m"] for trial in late) < 0.25  # at random, about 0.85


def test_another_tests_trials_give_a_warm_start_but_never_win():
    earlier = search_over(cubic, Goal("m", 5000))
    wanted = earlier.best.outcome.metrics["other"]
    result = search_over(cubic, Goal("other", wanted), seed=2, history=earlier.trials)
    assert (result.stop, result.best.seed) == ("hit", 2)
    assert len(result.trials) <= 2


def test_history_outside_the_restrictions_is_not_copied():
    history = search_over(noisy, Goal("m", 400)).trials
    restrictions = {"n": Restriction(choices=(450,))}
    result = search_over(noisy, Goal("m", 400), history=history, restrictions=restrictions)
    assert {trial.values["n"] for trial in result.trials} == {450}


def test_the_present_best_stays_unless_it_is_beaten():
    present = search_over(cubic, Goal("m", "max")).best
    assert search_over(cubic, Goal("m", "max"), resume=[present]).best is present
    assert search_over(cubic, Goal("m", 20000), resume=[present]).trials == ()
    assert search_over(cubic, Goal("m", 500), resume=[present]).stop == "hit"


def test_a_pull_picks_the_hit_nearest_the_middle():
    def total(ask):
        return {"m": ask.integer("a", 0, 100) + ask.integer("b", 0, 100)}

    values = search_over(total, Goal("m", 140), pull=0.1, trials=80).best.values
    assert values["a"] + values["b"] == 140
    assert abs(values["a"] - 70) <= 3


@pytest.mark.parametrize("seed", SEEDS)
def test_a_finite_space_is_run_once_through_even_across_a_resume(seed):
    options = {"seed": seed, "vary_seed": False}
    first = search_over(branching, Goal("m", "max"), trials=6, **options)
    second = search_over(branching, Goal("m", "max"), trials=99, resume=first.trials, **options)
    everything = points(first) + points(second)
    assert len(everything) == len(set(everything)) == 3 + 10
    assert second.stop == "exhausted"


@pytest.mark.slow
@settings(max_examples=20)
@given(
    st.integers(0, 10**9),
    st.lists(st.sampled_from([0, 7, -3.5, 10**30, (2, 9), "max", "min"]), min_size=1, max_size=3),
    st.booleans(),
)
def test_erratic_programs_never_break_the_search(salt, targets, vary_seed):
    def erratic(ask):
        rng = random.Random(salt)
        for name in "abcde":
            span = rng.choice([0, 1, 9, 10**25])
            question, *details = rng.choice(
                [
                    (ask.integer, -3, span),
                    (ask.real, 0, span),
                    (ask.choice, *rng.sample(["x", "y", 1, 2, 3], 2)),
                ]
            )
            value = question(name, *details) if rng.random() < 0.8 else None
            rng.seed(f"{rng.random()} {value if salt % 2 else 0}")
        rng.seed(f"{ask.settings} {ask.seed}")
        numbers = [0, 1, -5, 7.5, 1e300, -(10**400), 10**30 + 1, rng.gauss(0, 9)]
        return "crashed" if rng.random() < 0.2 else {m: rng.choice(numbers) for m in "012"}

    goals = [Goal(str(index), target) for index, target in enumerate(targets)]
    result = search_over(erratic, *goals, trials=60, vary_seed=vary_seed)
    assert len(result.trials) == 60 or result.stop in ("hit", "exhausted")
    runs = {(trial.seed, *trial.values.items()) for trial in result.trials}
    assert len(runs) == len(result.trials)
