from itertools import product

import numpy as np
import pytest

import ai.reinforcement as rl

from .problems import CIRCLE, for_random_seeds, random_mapping

both_planners = pytest.mark.parametrize("planner", [rl.value_iteration, rl.policy_iteration])


def earned(mdp, solution, discount=1.0):
    return rl.evaluate_policy(mdp, rl.PolicyFromMapping(solution.policy_mapping), discount).values


def brute_force(mapping, discount):
    """The best that any policy earns, as a sum of 2^30 steps. None if a total is unbounded."""
    states = list(mapping)
    best = np.full(len(states), -np.inf)
    for actions in product(*(list(choices) or [None] for choices in mapping.values())):
        chain, totals = np.zeros((len(states),) * 2), np.zeros(len(states))
        for row, (state, action) in enumerate(zip(states, actions, strict=True)):
            for to, (probability, reward) in mapping[state].get(action, {}).items():
                chain[row, states.index(to)] += discount * probability
                totals[row] += probability * reward
        for _ in range(30):
            totals, chain = totals + chain @ totals, chain @ chain
        best = np.maximum(best, totals)
    return dict(zip(states, best, strict=True)) if abs(best).max() < 1e5 else None


@both_planners
@pytest.mark.parametrize("discount", [0, 0.6, 0.99, 0.9999, 1])
@for_random_seeds(40)
def test_no_policy_earns_more_and_the_returned_one_earns_that(planner, discount, seed):
    # Gains and costs are not mixed at discount 1, where a cycle of both may have no limit.
    rewards = [(0, 0, -1, -3), (0, 0, 0, 0, 0, 2)][seed % 2] if discount == 1 else (-2, 0, 0, 1)
    mapping = random_mapping(seed, actions=(1, 3), outcomes=(1, 2), rewards=rewards, leak=0)
    mdp, best = rl.MDPFromMapping(mapping), brute_force(mapping, discount)
    if best is None:
        with pytest.raises(rl.UnboundedError):
            planner(mdp, discount)
    else:
        solution = planner(mdp, discount)
        assert solution.values == pytest.approx(best, abs=1e-6)
        assert solution.values == pytest.approx(
            earned(mdp, solution, discount), abs=1e-9, rel=1e-11
        )


@pytest.mark.parametrize("tolerance", [1, 1e-2, 1e-6])
@pytest.mark.parametrize("kind", ["grid", "random"])
def test_the_tolerance_bounds_the_error_on_large_problems(kind, tolerance):
    if kind == "grid":
        mdp = rl.MDPGrid(
            "slip = 2/3\nS" + "." * 39 + "\n" + ("." * 39 + "~\n") * 38 + "." * 39 + "G"
        )
    else:
        mdp = rl.MDPFromMapping(random_mapping(0, 1_200, leak=0))
    exact, solution = rl.policy_iteration(mdp, 0.99), rl.value_iteration(mdp, 0.99, tolerance)
    for state in mdp.states[:-1:50]:  # the exact answer solves Bellman's equation
        backups = (
            rl.quality(mdp, exact.values, state, a, 0.99) for a in mdp.actions_from_state(state)
        )
        assert max(backups) == pytest.approx(exact.values[state], abs=1e-10)
    assert solution.values == pytest.approx(exact.values, abs=tolerance)
    assert solution.qualities == pytest.approx(exact.qualities, abs=tolerance)
    assert solution.values == pytest.approx(earned(mdp, solution, 0.99), abs=tolerance)


def test_the_random_policy():
    assert rl.evaluate_policy(rl.MDPGame(), rl.RandomPolicy()).qualities[
        "in", "stay"
    ] == pytest.approx(11.5)
    qualities = rl.evaluate_policy(rl.MDPMagicTram(2, 13), rl.RandomPolicy()).qualities
    figures = [qualities[pair] for pair in [(2, "walk"), (2, "tram"), (6, "tram")]]
    assert figures == pytest.approx([-9.1064, -9.6660, -3.8889], abs=5e-5)


def test_an_epsilon_greedy_policy():
    # V = 0.9 * (13/3 + 2/3 * V) + 0.1 * 10, so V = 4.9 / 0.4.
    game, policy = rl.MDPGame(), rl.EpsilonGreedyPolicy({"in": "stay"}, 0.1)
    assert rl.evaluate_policy(game, policy).values["in"] == pytest.approx(12.25)
    assert rl.best_epsilon_greedy(game, 0.1).values["in"] == pytest.approx(12.25)


def test_exploring_keeps_away_from_the_cliff():
    assert rl.best_epsilon_greedy(rl.MDPCliff(), 0.1).policy_mapping[2, 5] == "N"


def test_the_policies_of_the_course():
    assert rl.value_iteration(rl.MDPGame()).qualities == pytest.approx(
        {("in", "stay"): 13, ("in", "quit"): 10}
    )
    tram = rl.value_iteration(rl.MDPMagicTram(2, 13)).policy_mapping
    assert [block for block in tram if tram[block] == "tram"] == [3, 6]
    best = rl.best_actions(rl.value_iteration(rl.MDPSwampIsle()).qualities)
    assert {cell: row for cell, row in best.items() if len(row) > 1} == {
        (0, 2): ["E", "S"],
        (1, 1): ["E", "S"],
    }


@both_planners
class TestDiscountOne:
    @pytest.mark.parametrize(("pay", "action"), [(1, "go"), (0, "go"), (-1, "await")])
    def test_waiting_for_free(self, planner, pay, action):
        mdp = rl.MDPFromMapping({"s": {"await": {"s": (1, 0)}, "go": {"end": (1, pay)}}, "end": {}})
        solution = planner(mdp)
        assert (solution.policy_mapping, solution.values["s"]) == ({"s": action}, max(pay, 0))

    def test_a_loop_that_pays_is_named(self, planner):
        mapping = {
            "way in": {"go": {"a": (1, 0)}},
            "a": {"go": {"b": (1, 3)}, "out": {"end": (1, 50)}},
        }
        with pytest.raises(rl.UnboundedError, match="through 'a', 'b'"):
            planner(rl.MDPFromMapping(mapping | {"b": {"go": {"a": (1, -1)}}, "end": {}}))

    def test_a_trap_that_costs_is_named(self, planner):
        with pytest.raises(rl.UnboundedError, match="through 'a', 'b'"):
            planner(rl.MDPFromMapping({"way in": {"go": {"a": (1, 0)}}} | CIRCLE))

    def test_rewards_that_cancel_out(self, planner):
        def swing(way_out):
            choices = {"go": {"b": (1, 1)}, "out": {"end": (1, way_out)}}
            return rl.MDPFromMapping({"a": choices, "b": {"go": {"a": (1, -1)}}, "end": {}})

        assert planner(swing(5)).values == {"a": 5, "b": 4, "end": 0}
        with pytest.raises(rl.UnboundedError, match="swing"):
            planner(swing(-5))


def test_policy_iteration_recovers_from_a_policy_that_never_ends():
    cliff = rl.MDPCliff()
    assert (
        rl.policy_iteration(cliff, 1.0, dict.fromkeys(cliff.states, "W")).values[cliff.start] == -13
    )


def test_a_policy_that_circles_has_no_value():
    circling = rl.MDPFromMapping(CIRCLE), rl.PolicyFromMapping({"a": "go", "b": "go"})
    with pytest.raises(rl.UnboundedError, match="'a', 'b'"):
        rl.evaluate_policy(*circling)
    assert rl.value_from_starts(*circling) == (None, False)
    assert rl.value_from_starts(*circling, 0.5) == (-2, False)


def test_large_values_elsewhere_do_not_blur_small_ones():
    # 16,384 is ten doublings from 16, at 2 / 0.8 each.
    assert rl.value_iteration(rl.MDPMagicTram(16, 16_384)).values[16] == pytest.approx(
        -25, abs=1e-11
    )


def ladder(height, luck=0.1):
    """A jump may fall to the bottom, and the rope takes two moves a rung. Every move costs 1."""
    rungs = {
        rung: {"jump": {rung + 1: (luck, -1), 0: (1 - luck, -1)}, "rope": {(rung,): (1, -1)}}
        for rung in range(height)
    }
    ropes = {(rung,): {"climb": {rung + 1: (1, -1)}} for rung in range(height)}
    return rl.MDPFromMapping(rungs | ropes | {height: {}})


def against_the_wind(length):
    """Sure to arrive, after about (7/3)^length steps."""
    return {
        state: {"go": {state + 1: (0.3, state == length - 1), max(state - 1, 0): (0.7, 0)}}
        for state in range(length)
    } | {length: {}}


@pytest.mark.parametrize("height", [17, 18, 3_000])
def test_a_first_policy_that_takes_for_ever(height):
    mdp = ladder(height)
    assert rl.value_iteration(mdp).values[0] == pytest.approx(-2 * height)
    jumping = dict.fromkeys(range(height), "jump")
    assert rl.policy_iteration(mdp, 1.0, jumping).values[0] == pytest.approx(-2 * height)


@pytest.mark.parametrize("length", [50, 1_000])
def test_a_gain_too_small_for_a_float_is_not_missed(length):
    mapping = against_the_wind(length)
    assert rl.value_iteration(rl.MDPFromMapping(mapping)).values[0] == 1
    mapping[0]["accept"] = {length: (1, 0.5)}
    solution = rl.value_iteration(rl.MDPFromMapping(mapping))
    assert (solution.values[0], solution.policy_mapping[0]) == (1, "go")


def test_random_play_on_a_long_cliff():
    rows = ["slip = 2/3", "edges = bump", *["." * 80] * 3, "S" + "C" * 78 + "G"]
    values = rl.evaluate_policy(rl.MDPGrid("\n".join(rows)), rl.RandomPolicy()).values
    assert values[3, 0] == pytest.approx(-7.12995503078e17, rel=1e-11)


@both_planners
def test_a_total_beyond_the_largest_float_is_an_error(planner):
    mapping = {"a": {"go": {"b": (1, 1e308)}}, "b": {"go": {"end": (1, 1e308)}}, "end": {}}
    with pytest.raises(rl.PrecisionError, match="rewards are too large"):
        planner(rl.MDPFromMapping(mapping))
    with pytest.raises(rl.PrecisionError, match="rewards are too large"):
        rl.evaluate_policy(rl.MDPFromMapping(mapping), rl.RandomPolicy())


def test_too_much_for_exact_arithmetic_is_an_error(monkeypatch):
    monkeypatch.setattr("ai.reinforcement.planning.exact.elimination.MAX_WORK", 100)
    with pytest.raises(rl.PrecisionError, match="episodes can last too long"):
        rl.value_iteration(rl.MDPFromMapping(against_the_wind(50)))


def test_the_discount_is_checked_everywhere():
    with pytest.raises(ValueError, match="discount must be a number from 0 to 1, not 95"):
        rl.value_from_starts(rl.MDPGame(), rl.RandomPolicy(), discount=95)


def test_a_loop_that_pays_next_to_nothing_is_still_unbounded():
    mdp = rl.MDPFromMapping({"a": {"loop": {"a": (1, 1e-7)}, "out": {0: (1, 1e9)}}, 0: {}})
    with pytest.raises(rl.UnboundedError, match="earns for ever through 'a'"):
        rl.value_iteration(mdp)


def test_the_chance_of_arriving():
    mdp = rl.MDPFromMapping({"s": {"go": {"a": (0.25, 0), "end": (0.75, 0)}}, "end": {}} | CIRCLE)
    assert rl.chance_of_arriving(mdp, rl.RandomPolicy()) == pytest.approx(0.75)


def test_traps_can_be_allowed_where_the_start_avoids_them():
    risk = {"risk": {"a": (0.1, 0), "end": (0.9, 5)}}
    mdp = rl.MDPFromMapping({"s": risk | {"pay": {"end": (1, -2)}}, "t": risk, "end": {}} | CIRCLE)
    with pytest.raises(rl.UnboundedError):
        rl.value_iteration(mdp)
    solution = rl.value_iteration(mdp, allow_traps=True)
    assert solution.values == {"s": -2, "t": -np.inf, "end": 0, "a": -np.inf, "b": -np.inf}
    assert rl.best_actions(solution.qualities)["s"] == ["pay"]


def test_ties_are_relative_where_qualities_are_tiny():
    assert rl.best_actions({(0, "a"): 2.4e-8, (0, "b"): 2.3e-8, (0, "c"): 2.4e-8}) == {
        0: ["a", "c"]
    }


@pytest.mark.parametrize(("epsilon", "discount"), [(0.1, 1), (0.3, 0.9), (0.3, 0), (1, 0.9)])
def test_exploring_among_many_actions(epsilon, discount):
    def stakes(capital):
        return {
            stake: {capital + stake: (0.4, capital + stake == 24), capital - stake: (0.6, -0.01)}
            for stake in range(1, min(capital, 24 - capital) + 1)
        }

    best = rl.best_epsilon_greedy(
        rl.MDPFromMapping({capital: stakes(capital) for capital in range(25)}), epsilon, discount
    )
    for capital in range(2, 23):  # Bellman's equation, for a policy that explores
        row = [best.qualities[capital, stake] for stake in stakes(capital)]
        mixed = [(1 - epsilon) * q + epsilon * (sum(row) - q) / (len(row) - 1) for q in row]
        assert best.values[capital] == pytest.approx(max(mixed))


@pytest.mark.parametrize("discount", [0.999, 1])
def test_large_problems_solve_bellmans_equation(discount):
    rng = np.random.default_rng(0)
    cells = "S" + "".join(rng.choice(list("..~"), 30 * 30 - 2)) + "G"
    rows = "\n".join(cells[first : first + 30] for first in range(0, 900, 30))
    links = random_mapping(0, 2_500, outcomes=(3, 4), rewards=(-2, -1), leak=0.001)
    for mdp in rl.MDPGrid(f"slip = 0.2\n{rows}"), rl.MDPFromMapping(links):
        solution = rl.value_iteration(mdp, discount)
        assert solution.values == pytest.approx(earned(mdp, solution, discount), abs=1e-9, rel=0)
        for state in mdp.states[:-1:20]:
            actions = mdp.actions_from_state(state)
            backups = [rl.quality(mdp, solution.values, state, a, discount) for a in actions]
            assert max(backups) == pytest.approx(solution.values[state], abs=1e-9, rel=0)


@pytest.mark.parametrize(("slip", "discount"), [(0, 0.5), (0.2, 0.3)])
def test_tiny_values_keep_their_digits_on_a_large_problem(slip, discount):
    rows = ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]
    grid = rl.MDPGrid("\n".join([f"slip = {slip}", "cost = 0", "G = end 1", *rows]))
    solution = rl.value_iteration(grid, discount)
    assert solution.values == pytest.approx(earned(grid, solution, discount), rel=1e-9, abs=0)
    assert rl.best_actions(solution.qualities)[0, 0] == ["E", "S"]


def test_small_problems_never_import_scipy(python):
    script = (
        "import sys, ai.reinforcement as rl; taxi = rl.load_problem('Taxi-v4');"
        "rl.policy_iteration(taxi, 0.9); rl.value_iteration(rl.load_problem('FrozenLake8x8-v1'));"
        "rl.compare(taxi, rounds=1, seeds=1, max_steps=5); print('scipy' in sys.modules)"
    )
    assert python("-c", script).stdout == "False\n"


def test_a_chain_of_100_000_states():
    length = 100_000
    chain = {n: {"quit": {"end": (1, 1)}, "walk": {n + 1: (1, 0)}} for n in range(length)}
    mdp = rl.MDPFromMapping(chain | {length: {"quit": {"end": (1, 2)}}, "end": {}})
    assert rl.value_iteration(mdp).values[0] == 2
    assert rl.value_iteration(mdp, 0.9).values[length - 2] == pytest.approx(2 * 0.81)


@pytest.mark.parametrize(("cost", "price"), [(1e-6, 1e9), (1e-200, 1e100)])
def test_a_tiny_cost_beside_a_huge_one_is_still_a_cost(cost, price):
    out = {"out": {"end": (1, -price)}}
    alone = {"a": {"loop": {"a": (1, -cost)}} | out}
    in_two_steps = {"a": {"loop": {"b": (1, cost)}} | out, "b": {"go": {"a": (1, -2 * cost)}}}
    for mapping in alone, in_two_steps:
        assert rl.value_iteration(rl.MDPFromMapping(mapping | {"end": {}})).values["a"] == -price


def test_a_tiny_gain_beside_a_huge_one_is_still_a_gain():
    a = {"loop": {"b": (1, 1.000001)}, "out": {"end": (1, 1e10)}}
    with pytest.raises(rl.UnboundedError, match="earns for ever"):
        rl.value_iteration(rl.MDPFromMapping({"a": a, "b": {"go": {"a": (1, -1)}}, "end": {}}))


@pytest.mark.parametrize(
    ("mdp", "start", "value"), [(rl.MDPGame(), "in", 13), (rl.MDPMagicTram(2, 13), 6, -3.5)]
)
def test_the_plain_loops_solve_the_problems_of_the_course(mdp, start, value, monkeypatch):
    for module in "value_iteration", "policy_iteration":
        monkeypatch.delattr(f"ai.reinforcement.planning.{module}.solve")
    monkeypatch.delattr("ai.reinforcement.planning.evaluate_policy.exact_values")
    solution = rl.value_iteration(mdp)
    evaluation = rl.evaluate_policy(mdp, rl.PolicyFromMapping(solution.policy_mapping))
    for result in solution, evaluation, rl.policy_iteration(mdp):
        assert result.values[start] == value
