"""The return."""

import pytest

from ai.reinforcement.testing import WrongType, as_number, expect, expect_computed


@pytest.mark.function("discounted_return")
class TestReturn:
    def check(self, solution, rewards, discount, by_hand):
        def got_and_right(named):
            given = [named(f"r{step}", reward) for step, reward in enumerate(rewards)]
            gamma, function = named("gamma", discount), solution.discounted_return
            right = by_hand(gamma, *given)
            return as_number(function, function(given, gamma)), right

        expect_computed(f"discounted_return({rewards}, {discount})", got_and_right)

    def test_one_reward_at_discount_1(self, solution):
        self.check(solution, [3], 1.0, lambda g, r0: r0)

    def test_later_rewards_count_less(self, solution):
        self.check(solution, [1, 2, 8], 0.5, lambda g, r0, r1, r2: r0 + g * r1 + g**2 * r2)

    def test_costs(self, solution):
        def by_hand(g, r0, r1, r2, r3):
            return r0 + g * r1 + g**2 * r2 + g**3 * r3

        self.check(solution, [-1, 0, -3, 10], 0.9, by_hand)

    def test_the_same_reward_several_times(self, solution):
        self.check(solution, [1, 1, 1], 0.5, lambda g, r0, r1, r2: r0 + g * r1 + g**2 * r2)

    def test_discount_0_sees_the_next_reward_only(self, solution):
        self.check(solution, [5, 7], 0.0, lambda g, r0, r1: r0 + g * r1)

    def test_a_longer_episode(self, solution):
        self.check(solution, [4, -8, 16, 8, -32, 64], 0.5, lambda *_: 5)

    def test_no_reward(self, solution):
        self.check(solution, [], 0.5, lambda _: 0)

    def test_the_rewards_are_left_alone(self, solution):
        function, rewards = solution.discounted_return, [1, 2, 8]
        as_number(function, function(rewards, 0.5))
        expect("After the call, the caller's list", rewards, [1, 2, 8])


@pytest.mark.function("returns_from_each_step")
class TestEachStep:
    def returns(self, solution, rewards, discount):
        result = (function := solution.returns_from_each_step)(rewards, discount)
        if not hasattr(result, "__len__"):
            raise WrongType(function, "a list of numbers", result)
        return list(result)

    def check(self, solution, rewards, discount, right):
        got = self.returns(solution, list(rewards), discount)
        tails = ", then ".join(str(rewards[step:]) for step in range(len(rewards)))
        why = tails and f"Those are the returns of {tails}."
        expect(f"returns_from_each_step({rewards}, {discount})", got, right, why)

    def test_one_reward_at_discount_1(self, solution):
        self.check(solution, [3], 1.0, [3])

    def test_later_rewards_count_less(self, solution):
        self.check(solution, [1, 2, 8], 0.5, [4, 6, 8])

    def test_costs(self, solution):
        self.check(solution, [-1, 0, -3, 10], 0.9, [3.86, 5.4, 6, 10])

    def test_the_same_reward_several_times(self, solution):
        self.check(solution, [1, 1, 1], 0.5, [1.75, 1.5, 1])

    def test_discount_0_sees_the_next_reward_only(self, solution):
        self.check(solution, [5, 7], 0.0, [5, 7])

    def test_a_longer_episode(self, solution):
        self.check(solution, [4, -8, 16, 8, -32, 64], 0.5, [5, 2, 20, 8, 0, 64])

    def test_no_reward(self, solution):
        self.check(solution, [], 0.5, [])

    def test_the_rewards_are_left_alone(self, solution):
        self.returns(solution, rewards := [1, 2, 8], 0.5)
        expect("After the call, the caller's list", rewards, [1, 2, 8])


def achievement(solution):
    now, later = (solution.discounted_return(each, 0.9) for each in ([10], [0] * 7 + [20]))
    return (
        f"Your code can weigh now against later: at discount 0.9, 10 now is worth {now:.3g}, and "
        f"20 after seven steps only {later:.3g}.",
        "ai-rl check discounted_return --trace",
    )
