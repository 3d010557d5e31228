"""The tests that both planners share. Every value is worked out by hand, or published."""

from ai.reinforcement import MDPGame, MDPMagicTram, MDPSwampIsle
from ai.reinforcement.testing import check_planner

ONE_STEP = {"a": {"go": {"end": (1, 1)}}, "end": {}}
TWO_STEPS = {"a": {"go": {"b": (1, 0)}}, "b": {"go": {"end": (1, 1)}}, "end": {}}
COSTS = {"a": {"x": {"end": (1, -3)}, "y": {"end": (1, -5)}}, "end": {}}
SWAMP_VALUES = [[-24, -25, -41, -21], [-23, -41, -21, -1], [-22, -21, -20, 0]]


class Discounted:
    def check(self, solution, problem, discount, values):
        check_planner(getattr(solution, self.planner), problem, discount, values)

    def test_one_step(self, solution):
        self.check(solution, ONE_STEP, 0.5, {"a": 1})

    def test_two_steps(self, solution):
        self.check(solution, TWO_STEPS, 0.5, {"a": 0.5, "b": 1})

    def test_every_move_costs(self, solution):
        self.check(solution, COSTS, 0.5, {"a": -3})

    def test_a_cost_for_ever(self, solution):
        self.check(solution, {"a": {"stay": {"a": (1, -1)}}}, 0.5, {"a": -2})

    def test_a_long_horizon(self, solution):
        self.check(solution, {"a": {"stay": {"a": (1, 1)}}}, 0.99, {"a": 100})

    def test_a_small_gain_between_actions_that_cannot_be_sorted(self, solution):
        for better in "", (), 0:
            choices = {
                action: {"end": (1, 1 + 1e-4 * (action == better))} for action in ("", (), 0)
            }
            self.check(solution, {"a": choices, "end": {}}, 0.5, {"a": 1.0001})

    def test_the_discount_changes_the_best_action(self, solution):
        problem = {0: {0: {(): (1, 3)}, "": {"": (1, 0)}}, "": {0: {(): (1, 4)}}, (): {}}
        self.check(solution, problem, 0.5, {0: 3, "": 4})
        self.check(solution, problem, 0.9, {0: 3.6, "": 4})


class Undiscounted:
    check = Discounted.check

    def test_one_step_at_discount_1(self, solution):
        self.check(solution, ONE_STEP, 1.0, {"a": 1})

    def test_the_dice_game(self, solution):
        self.check(solution, MDPGame(), 1.0, {"in": 13})

    def test_the_magic_tram(self, solution):
        self.check(solution, MDPMagicTram(2, 13), 1.0, {6: -3.5, 3: -6, 2: -7})


def check_swamp_isle(planner):
    values = {(r, c): value for r, row in enumerate(SWAMP_VALUES) for c, value in enumerate(row)}
    check_planner(planner, MDPSwampIsle(), 1.0, values)
