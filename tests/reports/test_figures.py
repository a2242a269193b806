from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler.analysis.fight.results import wilson
from buckler.reports.figures import amount, estimate, interval, percent


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        (1, "100%"),
        (Fraction(1, 216), "0.5%"),
        (Fraction(1, 46656), "0.002%"),
        (0.9996, "99.96%"),
        (1e-30, "<0.0001%"),
        (1 - 1e-12, ">99.9999%"),
    ],
)
def test_exact_chances(chance, shown):
    assert percent(chance) == shown


@settings(derandomize=True)
@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.integers(0, 2))
def test_the_possible_is_never_shown_as_impossible_or_certain(chance, places):
    assert 0 < float(percent(chance, places).strip("<>%")) < 100


@pytest.mark.parametrize("fights", [1, 10, 1000, 960_400, 10**9])
def test_a_sampled_zero_is_a_bound_that_holds(fights):
    bound = 100 * wilson(0, fights)[1]
    assert bound <= float(estimate(0, fights).removeprefix("under ")[:-1]) < 1.1 * bound
    assert float(estimate(1, fights).removeprefix("over ")[:-1]) <= 100 - bound


def test_an_interval_is_rounded_outward():
    assert interval(0.40119, 0.40301) == "40.11% to 40.31%"
    assert interval(0.371, 0.4321) == "37.1% to 43.3%"


def test_a_small_mean_is_not_nothing():
    assert [amount(mean) for mean in (0, 0.001, 1.5, None)] == ["0.00", "<0.01", "1.50", "-"]
