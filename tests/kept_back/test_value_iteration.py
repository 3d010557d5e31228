"""A fresh backup, against a reference solution that students must not see."""

import pytest

from ai.reinforcement.testing import CountedMDP, as_number, dice, expect


@pytest.mark.function("quality")
def test_a_fresh_action_with_three_outcomes(solution):
    outcomes = {to: (p, dice().randint(-9, 9)) for to, p in [("a", 0.2), ("b", 0.3), ("c", 0.5)]}
    values = {state: dice().randint(-9, 9) for state in outcomes}
    mdp = CountedMDP({"a": {"go": outcomes}, "b": {}, "c": {}})
    got = as_number(solution.quality, solution.quality(mdp, values, "a", "go", 0.8))
    right = sum(p * (reward + 0.8 * values[to]) for to, (p, reward) in outcomes.items())
    expect(f"With the outcomes {outcomes}, the values {values} and discount 0.8, Q", got, right)
