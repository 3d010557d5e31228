"""The bandit, judged by the pulls that it really made."""

from itertools import cycle
from statistics import fmean

import pytest

from ai.reinforcement.testing import (
    Endless,
    Evidence,
    Wrong,
    as_number,
    as_values,
    dice,
    expect,
    expect_computed,
    show,
)


@pytest.mark.function("running_mean")
class TestRunningMean:
    def check(self, solution, mean, reward, count, by_hand):
        def got_and_right(named):
            old, new = named("mean", mean), named("reward", reward)
            got = as_number(solution.running_mean, solution.running_mean(old, new, count))
            return got, by_hand(old, new)

        expect_computed(f"running_mean({mean}, {reward}, {count})", got_and_right)

    def test_the_third_reward(self, solution):
        self.check(solution, 4, 10, 3, lambda mean, reward: (2 * mean + reward) / 3)

    def test_the_first_reward(self, solution):
        self.check(solution, 0, 6, 1, lambda mean, reward: reward)

    def test_the_fifth_reward(self, solution):
        self.check(solution, -2, 8, 5, lambda mean, reward: (4 * mean + reward) / 5)


def play(solution, payouts, nb_trials, nb_pulls):
    """Each arm pays its rewards in turn, round and round."""
    turns, pulls = {arm: cycle(rewards) for arm, rewards in payouts.items()}, []

    def pull(arm):
        if len(pulls) > 50 * nb_pulls:
            raise Endless(f"{len(pulls)} pulls were made, where {nb_pulls} were asked for")
        if arm not in list(turns):
            raise Wrong(f"You pulled {show(arm)}, which is none of the arms {list(turns)}.")
        pulls.append((arm, next(turns[arm])))
        return pulls[-1][1]

    result = solution.bandit(pull, list(payouts), nb_trials, nb_pulls)
    return as_values(solution.bandit, result), pulls


def means_of(pulls):
    return {arm: fmean(paid for each, paid in pulls if each == arm) for arm, _ in pulls}


@pytest.mark.function("bandit")
class TestBandit:
    def check(self, solution, payouts, nb_trials, nb_pulls):
        means, pulls = play(solution, payouts, nb_trials, nb_pulls)
        told = Evidence(
            f"With the arms {list(payouts)}, nb_trials = {nb_trials} and nb_pulls = {nb_pulls}, "
            f"you pulled:\n  {', '.join(f'{arm} (paid {paid})' for arm, paid in pulls[:16])}"
        )
        expect("The number of pulls", len(pulls), nb_pulls, evidence=told)
        first = nb_trials * len(payouts)
        tried = {arm: [each for each, _ in pulls[:first]].count(arm) for arm in payouts}
        right = dict.fromkeys(payouts, nb_trials)
        expect(f"Of the first {first} pulls, each arm's share", tried, right, evidence=told)
        for turn in range(first, nb_pulls):
            before, arm = means_of(pulls[:turn]), pulls[turn][0]
            if before[arm] < max(before.values()) - 1e-9:
                verdict = f"Pull {turn + 1} went to {arm!r}, when the means were {show(before)}."
                raise Wrong(verdict, (turn, arm), evidence=told)
        got = {arm: means.get(arm, 0) for arm in payouts}
        expect("The result", got, means_of(pulls), evidence=told)

    def test_one_arm(self, solution):
        self.check(solution, {"a": [2, 4, 9]}, 3, 3)

    def test_each_arm_has_its_trials(self, solution):
        self.check(solution, {"a": [1, 3], "b": [8, 4]}, 2, 4)

    def test_the_best_arm_gets_the_rest(self, solution):
        self.check(solution, {"a": [1], "b": [5], "c": [3]}, 1, 5)

    def test_the_favourite_can_change(self, solution):
        self.check(solution, {"a": [6, 0], "b": [4, 5]}, 1, 4)

    def test_every_arm_costs(self, solution):
        self.check(solution, {"a": [-5], "b": [-2, -3], "c": [-4]}, 1, 6)

    def test_fresh_arms(self, solution):
        self.check(solution, {arm: dice().sample(range(-9, 20), 5) for arm in "xyz"}, 2, 14)


def achievement(solution):
    payouts = {"steady": [1], "unlucky": [0, 3, 3, 3]}
    hasty, curious = (
        sum(paid for _, paid in play(solution, payouts, trials, 100)[1]) for trials in (1, 3)
    )
    return (
        f"Your bandit met a good arm whose first pull was unlucky. With 1 trial it earned {hasty} "
        f"in 100 pulls. With 3 it found that arm, and earned {curious}.",
        "ai-rl run bandit",
    )
