"""Value iteration."""

import gymnasium

from ai.reinforcement import MDPFromGymnasium
from ai.reinforcement.testing import CountedMDP, as_number, as_policy, check_planner, expect

from . import planning_cases as cases


class TestQuality:
    def check(self, solution, outcomes, values, discount, right, why):
        mdp = CountedMDP({"a": {"go": outcomes}} | {state: {} for state in values})
        got = solution.quality(mdp, {"a": 0, **values}, "a", "go", discount)
        what = f"With the outcomes {outcomes}, the values {values} and discount {discount}, Q"
        expect(what, as_number(solution.quality, got), right, f"  because {why} = {right}")

    def test_quality_of_one_outcome(self, solution):
        self.check(solution, {"b": (1, 2)}, {"b": 3}, 1.0, 5, "1 * (2 + 1 * 3)")

    def test_quality_of_two_outcomes(self, solution):
        outcomes = {"b": (0.5, 2), "c": (0.5, 4)}
        self.check(solution, outcomes, {"b": 0, "c": 0}, 1.0, 3, "0.5 * 2 + 0.5 * 4")

    def test_quality_with_a_discount(self, solution):
        self.check(solution, {"b": (1, 2)}, {"b": 6}, 0.5, 5, "1 * (2 + 0.5 * 6)")

    def test_quality_with_everything(self, solution):
        outcomes, why = {"b": (0.25, -4), "c": (0.75, 2)}, "0.25 * (-4 + 0.5 * 16) + 0.75 * (2 - 5)"
        self.check(solution, outcomes, {"b": 16, "c": -10}, 0.5, -1.25, why)


class TestGreedyPolicy:
    def check(self, solution, problem, values, discount, right):
        mdp = CountedMDP(problem)
        got = as_policy(solution.greedy_policy, solution.greedy_policy(mdp, values, discount))
        expect(
            f"On {mdp.text}with the values {values} and discount {discount}, the policy", got, right
        )

    def test_greedy_policy_takes_the_best_action(self, solution):
        problem = {"a": {"x": {"a": (1, 1)}, "y": {"a": (1, 3)}, "z": {"a": (1, 2)}}}
        self.check(solution, problem, {"a": 0}, 0.5, {"a": "y"})

    def test_greedy_policy_leaves_out_end_states(self, solution):
        self.check(solution, cases.ONE_STEP, {"a": 1, "end": 0}, 1.0, {"a": "go"})

    def test_greedy_policy_when_every_move_costs(self, solution):
        problem = {"a": {"x": {"a": (1, -5)}, "y": {"a": (1, -3)}}}
        self.check(solution, problem, {"a": 0}, 0.5, {"a": "y"})

    def test_greedy_policy_looks_at_the_discounted_values(self, solution):
        problem = {0: {0: {0: (1, 3)}, "": {"": (1, 0)}}, "": {0: {"": (1, 1)}}}
        self.check(solution, problem, {0: 0, "": 4}, 0.5, {0: 0, "": 0})
        self.check(solution, problem, {0: 0, "": 4}, 0.9, {0: "", "": 0})


class TestDiscounted(cases.Discounted):
    planner = "value_iteration"


class TestUndiscounted(cases.Undiscounted):
    planner = "value_iteration"


class TestLargerProblems:
    def test_the_swamp_isle(self, solution):
        cases.check_swamp_isle(solution.value_iteration)

    def test_the_frozen_lake(self, solution):
        lake = MDPFromGymnasium(gymnasium.make("FrozenLake-v1"))
        check_planner(solution.value_iteration, lake, 0.9, {14: 0.639020, 0: 0.068891})
