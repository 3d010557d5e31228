"""Q-learning with features."""

from dataclasses import replace

import pytest

from ai.reinforcement import EnvironmentFromMDP, MDPMagicTram, RandomPolicy
from ai.reinforcement.testing import (
    Case,
    Learner,
    RecordingEnvironment,
    Wrong,
    as_number,
    as_values,
    expect,
    expect_computed,
    oracle,
    show,
)

from . import cases

pytestmark = pytest.mark.function("linear_qlearning")


@pytest.mark.function("estimate")
class TestEstimate:
    def check(self, solution, weights, values, by_hand):
        def got_and_right(named):
            w = {name: named(f"weight[{name}]", each) for name, each in weights.items()}
            x = {name: named(f"value[{name}]", each) for name, each in values.items()}
            return as_number(solution.estimate, solution.estimate(dict(w), x)), by_hand(w, x)

        expect_computed(f"estimate({weights}, {values})", got_and_right)

    def test_two_features(self, solution):
        weights, values = {"f": 2, "g": -1}, {"f": 3, "g": 4}
        self.check(solution, weights, values, lambda w, x: w["f"] * x["f"] + w["g"] * x["g"])

    def test_a_weight_whose_feature_is_absent(self, solution):
        self.check(solution, {"f": 2, "g": 5}, {"g": 0.5}, lambda w, x: w["g"] * x["g"])

    def test_a_feature_with_no_weight_yet(self, solution):
        self.check(solution, {"f": 2}, {"f": 3, "new": 7}, lambda w, x: w["f"] * x["f"])


class OneFeatureAPair(Learner):
    def raw_result(self, solution, case, environment, policy):
        def features(state, action):
            return {(state, action): 1}

        settings = case.discount, case.rounds, case.learning_rate
        return solution.linear_qlearning(environment, case.start, policy, features, *settings)


LEARNER = OneFeatureAPair("linear_qlearning", oracle.qlearning, ("discount", "learning_rate"))


class TestRounds(cases.Rounds):
    learner = LEARNER


class TestOneFeatureAPairIsTheTable(cases.Numbers):
    def check(self, solution, case):
        LEARNER.check_numbers(solution, replace(case, learning_rate=0.25))


class TestSharedFeatures:
    def check(self, solution, case, table, errors, right):
        def features(state, action):
            if (state, action) not in table:
                raise Wrong(f"You ask for the features of {(state, action)}, which is no pair.")
            return dict(table[state, action])

        world, function = RecordingEnvironment(case), solution.linear_qlearning
        result = function(world, "a", world.policy, features, case.discount, case.rounds, 0.25)
        listed = "".join(f"{pair} has the features {each}\n" for pair, each in table.items())
        why = f"The errors should be {show(errors)}. Each adds 0.25 * error * value to a weight."
        got = dict.fromkeys(right, 0) | as_values(function, result)
        expect(
            f"{listed}At learning rate 0.25, the result", got, right, why, evidence=world.evidence()
        )

    def test_a_feature_whose_value_is_not_1(self, solution):
        case = Case({"a": {"go": [("end", 8)]}})
        self.check(solution, case, {("a", "go"): {"f": 3}}, [8], {"f": 6})

    def test_two_features_share_one_error(self, solution):
        case = Case({"a": {"go": [("end", 8)]}})
        self.check(solution, case, {("a", "go"): {"f": 1, "g": 2}}, [8], {"f": 2, "g": 4})

    def test_two_pairs_share_a_feature(self, solution):
        case = Case({"a": {"go": [("b", 4)]}, "b": {"go": [("a", 2), ("end", 8)]}}, discount=0.5)
        table = {("a", "go"): {"f": 1, "g": 2}, ("b", "go"): {"f": -1, "g": 0, "h": 1}}
        # The weights (f, g, h) go to (1, 2, 0), (-0.375, 2, 1.375) and (-0.0625, 2.625, 1.375).
        right = {"f": -1.703125, "g": 2.625, "h": 3.015625}
        self.check(solution, case, table, [4, 5.5, 1.25, 6.5625], right)

    def test_the_best_next_action_by_its_features(self, solution):
        moves = {"a": {"go": [("a", 4), ("b", 0)]}, "b": {"x": [("end", 0)], "y": [("end", 0)]}}
        case = Case(moves, discount=0.5, plays={"b": ["x"]})
        table = {("a", "go"): {"f": 1}, ("b", "x"): {"f": -2}, ("b", "y"): {"f": 6}}
        # The weight goes to 1, and then to 1.5.
        self.check(solution, case, table, [4, 2, 3], {"f": 0})


def achievement(solution):
    def features(block, action):
        return {"blocks left": 13 - block}

    street = EnvironmentFromMDP(MDPMagicTram(7, 13), seed=0)
    weights = solution.linear_qlearning(street, 7, RandomPolicy(seed=0), features, 1.0, 60, 0.03)
    guess = solution.estimate(weights, features(-87, "walk"))
    return (
        "Your learner walked the last 6 blocks of a street, with one feature. It puts a walk of "
        f"100 blocks, which it has never tried, at {guess:.3g}.",
        "ai-rl run linear_qlearning",
    )
