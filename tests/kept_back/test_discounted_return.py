"""Fresh rewards, against a reference solution that students must not see."""

import pytest

from ai.reinforcement.testing import as_number, dice, expect


def reference(rewards, discount):
    return sum(discount**delay * reward for delay, reward in enumerate(rewards))


def fresh_arguments():
    return dice().sample(range(-9, 10), 7), dice().randint(2, 8) / 10


@pytest.mark.function("discounted_return")
def test_the_return_of_fresh_rewards(solution):
    (rewards, discount), function = fresh_arguments(), solution.discounted_return
    got = as_number(function, function(list(rewards), discount))
    expect(f"discounted_return({rewards}, {discount})", got, reference(rewards, discount))


@pytest.mark.function("returns_from_each_step")
def test_each_return_of_fresh_rewards(solution):
    rewards, discount = fresh_arguments()
    got = list(solution.returns_from_each_step(list(rewards), discount))
    right = [reference(rewards[step:], discount) for step in range(len(rewards))]
    expect(f"returns_from_each_step({rewards}, {discount})", got, right)
