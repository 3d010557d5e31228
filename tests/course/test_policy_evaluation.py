"""Policy evaluation."""

from types import MappingProxyType

import pytest

from ai.reinforcement import MDPGame, MDPMagicTram, Solution
from ai.reinforcement.testing import (
    CountedMDP,
    as_number,
    as_values,
    check_planner,
    expect,
    expect_computed,
    fresh_mdp,
)

from . import backups
from . import planning_cases as cases


@pytest.mark.function("mean_return")
class TestMeanReturn:
    @pytest.mark.parametrize(("outcomes", "values", "discount"), cases.BACKUPS)
    def test_one_action(self, solution, outcomes, values, discount):
        def got_and_right(named):
            gamma, given, worth = cases.named_inputs(named, outcomes, values, discount)
            right = backups.by_hand(gamma, given, worth)
            got = solution.mean_return(given, worth, gamma)
            return as_number(solution.mean_return, got), right

        what = f"mean_return({outcomes}, {values}, {discount})"
        expect_computed(what, got_and_right)


@pytest.mark.function("policy_evaluation")
class TestValues:
    def check(self, solution, problem, discount, values=None):
        """Each state has one action. The best values are then those of the only policy."""

        def planner(mdp, discount):
            mapping = {state: action for state, row in mdp.mapping.items() for action in row}
            result = solution.policy_evaluation(mdp, MappingProxyType(mapping), discount)
            found = dict.fromkeys(mdp.mapping, 0) | as_values(solution.policy_evaluation, result)
            qualities = {(s, a): mdp.row(s, found, discount)[a] for s, a in mapping.items()}
            return Solution(found, qualities, mapping)

        check_planner(planner, problem, discount, values)

    def test_one_step(self, solution):
        self.check(solution, cases.ONE_STEP, 0.5, {"a": 1})

    def test_two_steps(self, solution):
        self.check(solution, cases.TWO_STEPS, 0.5, {"a": 0.5, "b": 1})

    def test_two_outcomes(self, solution):
        self.check(solution, cases.COIN, 0.5, {"a": 3.625, "b": 1})

    def test_a_cost_for_ever(self, solution):
        self.check(solution, {"a": {"stay": {"a": (1, -1)}}}, 0.5, {"a": -2})

    def test_a_state_that_settles_before_another(self, solution):
        slow, quick = {"a": {"stay": {"a": (1, 1)}}}, {"b": {"go": {"end": (1, 1)}}, "end": {}}
        for problem in slow | quick, quick | slow:
            self.check(solution, problem, 0.5, {"a": 2, "b": 1})

    def test_a_state_and_an_action_that_are_false(self, solution):
        self.check(solution, {0: {0: {"": (1, 2)}}, "": {0: {(): (1, 4)}}, (): {}}, 0.5, {0: 4})

    def test_a_fresh_problem(self, solution):
        self.check(solution, {s: dict([*row.items()][:1]) for s, row in fresh_mdp().items()}, 0.8)

    def test_a_wide_tolerance_stops_it_early(self, solution):
        result = solution.policy_evaluation(
            CountedMDP({"a": {"x": {"a": (1, 1)}}}), {"a": "x"}, 0.5, 0.3
        )
        got = as_values(solution.policy_evaluation, result).get("a", 0)
        why = "It pays 1 for ever, at discount 0.5. The sweeps change V by 1, 0.5 and then 0.25."
        expect("With tolerance 0.3, V('a')", got, 1.7, why, tolerance=0.21)

    def test_each_policy_of_the_dice_game(self, solution):
        for action, right in ("quit", 10), ("stay", 13):
            result = solution.policy_evaluation(CountedMDP(MDPGame()), {"in": action}, 1.0)
            got = as_values(solution.policy_evaluation, result).get("in", 0)
            what = f"In the dice game, under the policy {{'in': {action!r}}}, V('in')"
            expect(what, got, right, tolerance=1e-6)


def achievement(solution):
    tram, walks = MDPMagicTram(2, 13), dict.fromkeys(range(2, 13), "walk")
    slow, fast = (
        solution.policy_evaluation(tram, mapping)[2]
        for mapping in (walks, walks | {3: "tram", 6: "tram"})
    )
    return (
        f"Your code has judged two policies on the magic tram, without riding it: always walking "
        f"is worth {slow:.3g}, and taking the tram at blocks 3 and 6 is worth {fast:.3g}.",
        "ai-rl check policy_evaluation --trace",
    )
