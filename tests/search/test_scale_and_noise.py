import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctool.base.parameters import Parameter
from pctool.search.noise import leaves_a_gap, likely_zeros
from pctool.search.scale import scale_of
from pctool.search.space import value_at


def values_along(axis, has_target=True):
    scale = scale_of(axis, has_target)
    return [value_at(axis, scale.position(k / 100)) for k in range(101)]


@given(st.integers(-(10**40), 10**40), st.integers(1, 10**400), st.floats(0, 1))
def test_a_scale_keeps_both_ends_and_can_be_undone(low, span, position):
    scale = scale_of(Parameter("n", "int", low, low + span), has_target=True)
    assert (scale.position(0), scale.position(1)) == (0, 1)
    assert scale.position(scale.place(position)) == pytest.approx(position, abs=1e-12)


def test_a_scale_reaches_every_magnitude_and_still_favours_large_counts():
    values = values_along(Parameter("n", "int", 1, 10**9))
    assert values == sorted(values)
    assert {len(str(value)) for value in values} == set(range(1, 11))
    assert sum(value > 10**8 for value in values) > 45


def test_a_probability_is_magnified_at_both_ends_but_only_for_a_target():
    chance = Parameter("p", "float", 0, 1)
    values = values_along(chance)
    assert sum(p < 0.01 for p in values) == sum(p > 0.99 for p in values) > 6
    assert values_along(chance, has_target=False) == [k / 100 for k in range(101)]


def test_the_mean_is_found_through_noise_and_a_wild_draw():
    rng, misses = random.Random(0), []
    for _ in range(20):
        places = [rng.uniform(0.2, 0.5) for _ in range(30)]
        points = [(at, 4 * (at - 0.3) + rng.gauss(0, 0.15), 1) for at in places] + [(0.29, 9, 1)]
        misses += [abs(zero - 0.3) for zero in likely_zeros(points, 0.36, 2)]
    assert 4 * fmean(misses) < 0.15 / 2  # a draw's mean is off by less than half its noise


def test_a_jump_is_told_from_noise():
    jump = [-0.2, 0.5, -0.201, 0.51, -0.203, 0.5]
    assert leaves_a_gap(jump, jump)
    rng = random.Random(0)
    noise = [[rng.gauss(0, 0.3) for _ in range(6)] for _ in range(200)]
    assert sum(leaves_a_gap([-2, 2, *draws], draws) for draws in noise) < 10
