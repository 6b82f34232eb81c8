import math
import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Restriction
from pctool.search.goals import Goal, closeness, loss, missed, rank
from pctool.search.proposal import Proposal, draw
from pctool.search.space import position_of, value_at

N = Parameter("n", "int", 1, 100)
SIZES = Parameter("size", "choice", choices=("200", "512", "1000"))


def test_goals_of_different_sizes_weigh_alike():
    small = loss([Goal("x", 100)], {"x": 110})
    assert loss([Goal("x", 10**9)], {"x": 11 * 10**8}) == pytest.approx(small, rel=0.02)
    assert loss([Goal("x", 0.001)], {"x": 0.0011}) == pytest.approx(small, rel=0.1)
    assert loss([Goal("x", 100, weight=3)], {"x": 110}) == pytest.approx(3 * small)


@pytest.mark.parametrize("target", [0, -7, 3, 10**18, -(10**400)])
def test_loss_grows_with_the_distance_on_both_sides(target):
    unit = max(1, abs(target) // 10**100)
    for way in (-unit, unit):
        losses = [loss([Goal("x", target)], {"x": target + way * k}) for k in (0, 1, 2, 20, 900)]
        assert losses[0] == 0
        assert losses == sorted(set(losses))


def test_tolerances_ranges_and_extremes_are_met():
    goals = [Goal("a", 10, tolerance=2), Goal("b", (5, 7)), Goal("c", "max"), Goal("d", "min")]
    metrics = {"a": 12, "b": 5, "c": -1, "d": 99}
    assert missed(goals, metrics) == ()
    assert missed(goals, {**metrics, "a": 13, "b": 4}) == tuple(goals[:2])
    assert str(closeness(goals[0], {"a": 13})) == "a = 13 (wanted 10 ± 2: 1 over)"


@pytest.mark.parametrize("metrics", [{}, {"x": math.nan}, {"x": math.inf}])
def test_a_metric_that_is_no_number_is_infinitely_far(metrics):
    assert loss([Goal("x", "max")], metrics) == math.inf


def test_meeting_every_target_outranks_a_larger_maximum():
    goals = [Goal("a", 100), Goal("b", "max")]
    assert rank(goals, {"a": 100, "b": 5}) < rank(goals, {"a": 101, "b": 5000})


@given(st.integers(-(10**40), 10**40), st.integers(0, 10**400), st.booleans(), st.floats(0, 1))
def test_integers_of_any_size_stay_within_bounds_and_reach_both_ends(low, span, log, position):
    axis = Parameter("n", "int", low, low + span, log=log)
    value = value_at(axis, position)
    assert type(value) is int
    assert low <= value <= low + span
    assert 0 <= position_of(axis, value) <= 1
    assert (value_at(axis, 0), value_at(axis, 1)) == (low, low + span)


@given(st.integers(0, 50), st.integers(0, 10**6), st.integers(0, 10**6), st.booleans())
def test_a_value_is_found_again_at_its_position(low, below, above, log):
    axis = Parameter("n", "int", low, low + below + above, log=log)
    assert value_at(axis, position_of(axis, low + below)) == low + below


@pytest.mark.parametrize(
    ("parameter", "restriction", "value"),
    [
        (N, Restriction(choices=(1e2,)), 100),
        (N, Restriction(choices=("7",)), 7),
        (N, Restriction(choices=(500, 3)), 3),
        (N, Restriction(low=99.5, high=1e9), 100),
        (Parameter("p", "float", 0, 1), Restriction(choices=(1,)), 1.0),
        (SIZES, Restriction(choices=(512,)), "512"),
        (SIZES, Restriction(low=600), "1000"),
    ],
)
def test_a_restriction_gives_a_value_of_the_parameters_own_type(parameter, restriction, value):
    chosen = draw(5, {parameter.name: restriction}).choose(parameter)
    assert (chosen, type(chosen)) == (value, type(value))


@pytest.mark.parametrize(
    ("parameter", "restriction"),
    [
        (N, Restriction(choices=(101,))),
        (N, Restriction(choices=(2.5,))),
        (N, Restriction(choices=("star",))),
        (N, Restriction(low=200, high=300)),
        (N, Restriction(low=2.2, high=2.8)),
        (SIZES, Restriction(choices=(256,))),
    ],
)
def test_a_restriction_outside_what_is_asked_is_refused_not_clamped(parameter, restriction):
    with pytest.raises(UserError, match=f"{parameter.name}: .* is outside what the program asks"):
        Proposal(1, {parameter.name: restriction}).choose(parameter)


def test_a_search_starts_at_the_middle_of_numbers_and_the_first_of_names():
    shape = Parameter("shape", "choice", choices=("plain", "odd", "rare"))
    assert [Proposal(1).choose(parameter) for parameter in (N, SIZES, shape)] == [
        51,
        "512",
        "plain",
    ]


def test_draws_are_repeatable_spread_and_picklable():
    restrictions = {"n": Restriction(low=10, high=19)}
    values = [draw(seed, restrictions).choose(N) for seed in range(200)]
    copies = [pickle.loads(pickle.dumps(draw(seed, restrictions))) for seed in range(200)]
    assert [copy.choose(N) for copy in copies] == values
    assert set(values) == set(range(10, 20))


def test_a_log_restriction_spreads_draws_over_the_magnitudes():
    wide = Parameter("n", "int", 1, 10**9)
    values = [draw(seed, {"n": Restriction(log=True)}).choose(wide) for seed in range(200)]
    assert {len(str(value)) for value in values} == set(range(1, 10))


def test_the_loop_loads_without_hyperopt_or_numpy():
    code = "import sys, pctool.search.loop; print(*{'hyperopt', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
