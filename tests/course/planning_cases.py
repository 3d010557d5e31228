"""The tests that both planners share. Every value is worked out by hand, or published."""

from ai.reinforcement import MDPGame, MDPMagicTram, MDPSwampIsle
from ai.reinforcement.testing import check_planner, fresh_mdp, unsortable_actions

ONE_STEP = {"a": {"go": {"end": (1, 1)}}, "end": {}}
TWO_STEPS = {"a": {"go": {"b": (1, 0)}}, "b": {"go": {"end": (1, 1)}}, "end": {}}
COSTS = {"a": {"x": {"end": (1, -3)}, "y": {"end": (1, -5)}}, "end": {}}
COIN = {"a": {"go": {"b": (0.25, 2.0), "end": (0.75, 4.0)}}, "b": TWO_STEPS["b"], "end": {}}
SWAMP_VALUES = [[-24, -25, -41, -21], [-23, -41, -21, -1], [-22, -21, -20, 0]]
# The outcomes of one action, the values, and the discount.
BACKUPS = [
    ({"b": (1.0, 2.0)}, {"b": 3.0}, 1.0),
    ({"b": (0.5, 2.0), "c": (0.5, 4.0)}, {"b": 0.0, "c": 0.0}, 1.0),
    ({"b": (1, 2)}, {"b": 5}, 0.5),
    ({"b": (0.25, -4), "c": (0.75, 2)}, {"b": 16, "c": -10}, 0.5),
]


def named_inputs(named, outcomes, values, discount):
    given = {to: (named(f"p({to})", p), named(f"r({to})", r)) for to, (p, r) in outcomes.items()}
    worth = {state: named(f"V({state})", value) for state, value in values.items()}
    return named("gamma", discount), given, worth


def now_or_later(a, b, end, now, later):
    return {a: {now: {end: (1, 3)}, later: {b: (1, 0)}}, b: {now: {end: (1, 4)}}, end: {}}


class Discounted:
    def check(self, solution, problem, discount, values):
        check_planner(getattr(solution, self.planner), problem, discount, values)

    def test_one_step(self, solution):
        self.check(solution, ONE_STEP, 0.5, {"a": 1})

    def test_two_steps(self, solution):
        self.check(solution, TWO_STEPS, 0.5, {"a": 0.5, "b": 1})

    def test_every_move_costs(self, solution):
        self.check(solution, COSTS, 0.5, {"a": -3})

    def test_two_outcomes(self, solution):
        self.check(solution, COIN, 0.5, {"a": 0.25 * (2 + 0.5 * 1) + 0.75 * 4, "b": 1})

    def test_a_chain_listed_in_any_order(self, solution):
        moves = {"a": ("b", 1), "b": ("c", 2), "c": ("end", 4)}
        chain = {state: {"go": {to: (1, reward)}} for state, (to, reward) in moves.items()}
        for problem in chain | {"end": {}}, dict(reversed((chain | {"end": {}}).items())):
            self.check(solution, problem, 0.5, {"a": 3, "b": 4, "c": 4})

    def test_a_cost_for_ever(self, solution):
        self.check(solution, {"a": {"stay": {"a": (1, -1)}}}, 0.5, {"a": -2})

    def test_a_long_horizon(self, solution):
        self.check(solution, {"a": {"stay": {"a": (1, 1)}}}, 0.99, {"a": 100})

    def test_a_best_quality_of_exactly_0(self, solution):
        for best in "xy":
            choices = {action: {"end": (1, 0 if action == best else -1)} for action in "xy"}
            self.check(solution, {"a": choices, "end": {}}, 0.5, {"a": 0})

    def test_a_small_gain(self, solution):
        for better in "xyz":
            choices = {action: {"end": (1, 1 + 1e-4 * (action == better))} for action in "xyz"}
            self.check(solution, {"a": choices, "end": {}}, 0.5, {"a": 1.0001})

    def test_the_discount_changes_the_best_action(self, solution):
        self.check(solution, now_or_later("a", "b", "end", "x", "y"), 0.5, {"a": 3, "b": 4})
        self.check(solution, now_or_later("a", "b", "end", "x", "y"), 0.9, {"a": 3.6, "b": 4})

    def test_fresh_problems(self, solution):
        for discount in 0.5, 0.8:
            self.check(solution, fresh_mdp(), discount, None)

    def test_states_and_actions_that_are_false(self, solution):
        self.check(solution, now_or_later("a", "b", "end", 0, 1), 0.5, {"a": 3, "b": 4})
        self.check(solution, now_or_later(0, 1, 2, "x", "y"), 0.9, {0: 3.6, 1: 4})
        self.check(solution, now_or_later(0, "", (), "", "y"), 0.9, {0: 3.6, "": 4})

    def test_actions_that_cannot_be_sorted(self, solution):
        choices = {action: {"end": (1, 1)} for action in ("", (), 0)}
        with unsortable_actions():
            self.check(solution, {"a": choices, "end": {}}, 0.5, {"a": 1})


class Undiscounted:
    check = Discounted.check

    def test_one_step_at_discount_1(self, solution):
        self.check(solution, ONE_STEP, 1.0, {"a": 1})

    def test_two_costs_at_discount_1(self, solution):
        chain = {"a": {"go": {"b": (1, -1)}}, "b": {"go": {"end": (1, -2)}}, "end": {}}
        self.check(solution, chain, 1.0, {"a": -3})

    def test_the_dice_game(self, solution):
        self.check(solution, MDPGame(), 1.0, {"in": 13})

    def test_the_magic_tram(self, solution):
        self.check(solution, MDPMagicTram(2, 13), 1.0, {6: -3.5, 3: -6, 2: -7})


def check_swamp_isle(planner):
    values = {(r, c): value for r, row in enumerate(SWAMP_VALUES) for c, value in enumerate(row)}
    check_planner(planner, MDPSwampIsle(), 1.0, values)
