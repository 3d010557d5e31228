"""Value iteration."""

import gymnasium
import pytest

from ai.reinforcement import MDPFromGymnasium
from ai.reinforcement.testing import (
    CountedMDP,
    as_number,
    as_policy,
    check_planner,
    expect,
    expect_computed,
    ideas,
)

from . import achievements, backups
from . import planning_cases as cases

pytestmark = pytest.mark.function("value_iteration")


@pytest.mark.function("quality")
class TestQuality:
    @pytest.mark.parametrize(("outcomes", "values", "discount"), cases.BACKUPS)
    def test_the_quality_of_one_action(self, solution, outcomes, values, discount):
        def got_and_right(named):
            gamma, given, worth = cases.named_inputs(named, outcomes, values, discount)
            right = backups.by_hand(gamma, given, worth)
            mdp = CountedMDP({"a": {"go": given}} | {state: {} for state in values})
            got = solution.quality(mdp, {"a": named("V(a)", 0), **worth}, "a", "go", gamma)
            return as_number(solution.quality, got), right

        what = f"With the outcomes {outcomes}, the values {values} and discount {discount}, Q"
        expect_computed(what, got_and_right)


@pytest.mark.function("greedy_policy")
class TestGreedyPolicy:
    def check(self, solution, problem, values, discount, right):
        mdp = CountedMDP(problem)
        got = as_policy(solution.greedy_policy, solution.greedy_policy(mdp, values, discount))
        rows = {state: mdp.row(state, values, discount) for state in right}
        what = f"On {mdp.text}with the values {values} and discount {discount}, the policy"
        expect(what, got, right, f"The qualities are {rows}.")

    def test_greedy_policy_takes_the_best_action(self, solution):
        problem = {"a": {"x": {"a": (1, 1)}, "y": {"a": (1, 3)}, "z": {"a": (1, 2)}}}
        self.check(solution, problem, {"a": 0}, 0.5, {"a": "y"})

    def test_greedy_policy_leaves_out_end_states(self, solution):
        self.check(solution, cases.ONE_STEP, {"a": 1, "end": 0}, 1.0, {"a": "go"})

    def test_greedy_policy_when_every_move_costs(self, solution):
        problem = {"a": {"x": {"a": (1, -5)}, "y": {"a": (1, -3)}}}
        self.check(solution, problem, {"a": 0}, 0.5, {"a": "y"})

    def test_greedy_policy_when_a_quality_is_exactly_0(self, solution):
        for best, rewards in ("x", (0, -1, -2)), ("y", (-1, 0, -2)), ("z", (-2, -1, 0)):
            choices = {a: {"a": (1, reward)} for a, reward in zip("xyz", rewards, strict=True)}
            self.check(solution, {"a": choices}, {"a": 0}, 0.5, {"a": best})

    def test_greedy_policy_looks_at_the_discounted_values(self, solution):
        problem = {"a": {"x": {"a": (1, 3)}, "y": {"b": (1, 0)}}, "b": {"x": {"b": (1, 1)}}}
        self.check(solution, problem, {"a": 0, "b": 4}, 0.5, {"a": "x", "b": "x"})
        self.check(solution, problem, {"a": 0, "b": 4}, 0.9, {"a": "y", "b": "x"})

    def test_greedy_policy_with_states_and_actions_that_are_false(self, solution):
        problem = {0: {0: {0: (1, 3)}, 1: {"": (1, 0)}}, "": {0: {"": (1, 1)}}}
        self.check(solution, problem, {0: 0, "": 4}, 0.5, {0: 0, "": 0})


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


@pytest.mark.idea
class TestIdea:
    def test_the_idea_of_the_algorithm(self, solution):
        ideas.expect_planning(solution.value_iteration, of_values=True)


def achievement(solution):
    return achievements.of_planning(solution, "value_iteration")
