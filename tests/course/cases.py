"""The small problems that the learners are tested on, and the tests that they all share.

A learner plays a case in a recording environment. The right answer is then worked out from the
frames that it really played, so no test depends on luck or on the order of the start states.
"""

from dataclasses import replace

from ai.reinforcement.testing import Case

ONE_STEP = Case({"a": {"go": [("end", 1)]}})
TWO_REWARDS = Case({"a": {"go": [("end", 2), ("end", 4), ("end", 9)]}}, rounds=3)
TWO_ACTIONS = Case({"a": {"x": [("end", 2)], "y": [("end", 4)]}}, rounds=2)
TWO_STEPS = Case({"a": {"go": [("b", 1)]}, "b": {"go": [("end", 2)]}}, rounds=2)
DISCOUNTED = replace(TWO_STEPS, discount=0.5)
LOOP = Case({"a": {"go": [("a", 1), ("a", 2), ("end", 4)]}}, rounds=2, discount=0.5)
FORK = Case(
    {"a": {"go": [("b", 0)]}, "b": {"y": [("end", 9)], "x": [("end", 1)]}},
    rounds=4,
    plays={"b": ["y", "x", "x"]},
)
COSTS = Case({"a": {"go": [("b", -1)]}, "b": {"pay": [("end", -5)]}}, rounds=2)
UNTRIED = Case(
    {"a": {"go": [("b", -1)]}, "b": {"pay": [("end", -5)], "wait": [("end", -7)]}},
    rounds=2,
    plays={"b": ["pay"]},
)
TIED = Case({0: {0: [("end", 1)], "": [("end", 1)]}}, rounds=2)
# States and actions of mixed types, some of them false; loops, gains and costs; two ends.
MIXED = Case(
    {
        0: {0: [("", 1), (0, -2), ((1, 2), 3)], "": [((1, 2), -1), ("", 0.5)]},
        "": {0: [((1, 2), -3), (0, 2)], "": [("", -1), ("won", 6)], (): [("c", -4), ("lost", -8)]},
        (1, 2): {
            0: [("c", -2), (0, -0.5), ("lost", -6)],
            "z": [("", -3), ("won", -1), ("won", -5)],
        },
        "c": {"z": [("won", -2), ((1, 2), -1.5), ("lost", -3)]},
    },
    rounds=5,
    discount=0.9,
    plays={0: [0, "", ""], "": [(), 0, "", 0, ""]},
)


class Rounds:
    def test_each_round_plays_an_episode(self, solution):
        self.learner.check_rounds(solution)


class Numbers:
    def check(self, solution, case):
        self.learner.check_numbers(solution, case)

    def test_one_step(self, solution):
        self.check(solution, ONE_STEP)

    def test_a_pair_that_pays_differently_each_time(self, solution):
        self.check(solution, TWO_REWARDS)

    def test_two_actions(self, solution):
        self.check(solution, TWO_ACTIONS)

    def test_two_steps(self, solution):
        self.check(solution, TWO_STEPS)

    def test_two_steps_with_a_discount(self, solution):
        self.check(solution, DISCOUNTED)

    def test_a_pair_that_comes_back_within_an_episode(self, solution):
        self.check(solution, LOOP)

    def test_a_good_and_a_poor_next_action(self, solution):
        self.check(solution, FORK)

    def test_every_move_costs(self, solution):
        self.check(solution, COSTS)

    def test_an_action_that_is_never_tried(self, solution):
        self.check(solution, UNTRIED)

    def test_tied_actions_that_cannot_be_sorted(self, solution):
        self.check(solution, TIED)

    def test_a_larger_problem_with_states_of_any_type(self, solution):
        self.check(solution, MIXED)


class SteeredNumbers(Numbers):
    """Each case with a fixed step size, then with 1/N."""

    def check(self, solution, case):
        self.learner.check_numbers(solution, replace(case, learning_rate=0.25))

    def test_no_learning_rate_means_one_over_n(self, solution):
        self.learner.check_numbers(solution, TWO_REWARDS)

    def test_one_over_n_on_a_larger_problem(self, solution):
        self.learner.check_numbers(solution, MIXED)


class Steering:
    def test_the_policy_follows_each_update(self, solution):
        choice = {"a": {"x": [("end", -5)], "y": [("end", 1)], "z": [("end", -2)]}}
        case = Case(choice, rounds=3, mapping={"a": "z"}, learning_rate=0.5)
        self.learner.check_steering(solution, case)
        loop = {"a": {"x": [("a", -1), ("a", -1), ("end", -1)], "y": [("a", 1)]}}
        self.learner.check_steering(solution, Case(loop, mapping={"a": "x"}, learning_rate=0.5))
        self.learner.check_steering(solution, replace(MIXED, learning_rate=0.5))


class Starts:
    def test_rounds_also_start_from_the_mapped_states(self, solution):
        self.learner.check_starts(solution)
