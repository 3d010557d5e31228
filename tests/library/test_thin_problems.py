"""Long thin problems with drift, resets and rare exits, against exact fractions.

Their episodes can last 1e30 steps, which is where floating point goes wrong without a sign.
"""

import random
from fractions import Fraction

import pytest

import ai.reinforcement as rl
from ai.reinforcement.planning import model

from .fractions_oracle import optimal_values, values_of
from .problems import for_random_seeds

DISCOUNTS = 1, 1, 1, 1, 0.5, 0.999, 1 - 2**-30, 1 - 2**-50


def thin_problem(seed):
    """The mapping in fractions, and a discount. Always playing "walk" reaches the end."""
    rng = random.Random(seed)
    end, pay = rng.randint(15, 45), rng.choice(["costs", "prize", "both", "progress"])
    onward = Fraction(rng.choice([1, 1, 3, 5, 10, 15]), 20)
    rare = Fraction(1, 10 ** rng.choice([3, 9, 17, 30]))
    bottom = rng.choice([0, end // 2])  # the drift leads there
    extras = {name: rng.choice([0, 0, 0.1, 1]) for name in ("jump", "leak", "quit", "back", "wait")}
    salary, varies = Fraction(rng.randint(1, 9), 10), rng.random() < 0.3

    def moves(state):
        ahead = onward if state >= bottom else 1 - onward
        every = {
            "walk": [(state + 1, ahead), (max(state - 1, 0), 1 - ahead)],
            "jump": [(state + 1, Fraction(3, 5)), (0, Fraction(2, 5))],
            "leak": [(end, rare), (rng.randint(max(state - 2, 0), state), 1 - rare)],
            "quit": [(end, 1)],
            "back": [(max(state - 1, 0), 1)],
            "wait": [(state, 1)],
        }
        return {name: row for name, row in every.items() if rng.random() < extras.get(name, 1)}

    def reward(state, action, to):
        if pay == "progress":
            return to - state if action != "quit" else salary
        prize = (salary if action in ("quit", "leak") else 1) * (to == end)
        cost = rng.randint(1, 3) if varies else 1
        cost *= 10 ** rng.randint(1, 20) if action == "quit" else 1
        return {"costs": -cost, "prize": prize, "both": 1_000 * prize - cost}[pay]

    mapping = {
        state: {
            action: {to: (probability, reward(state, action, to)) for to, probability in row}
            for action, row in moves(state).items()
        }
        for state in range(end)
    }
    return mapping | {end: {}}, rng.choice(DISCOUNTS)


def in_floats(mapping):
    return rl.MDPFromMapping(
        {
            state: {
                action: {to: (float(p), float(r)) for to, (p, r) in outcomes.items()}
                for action, outcomes in choices.items()
            }
            for state, choices in mapping.items()
        }
    )


def close_to(values):
    return pytest.approx({state: float(values[state]) for state in values}, rel=1e-9, abs=1e-9)


@pytest.fixture(scope="module", params=["small", "large"])
def size(request):
    """The same problems also take the paths of large ones: sweeps, and SciPy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "SMALL", model.SMALL if request.param == "small" else 0)
        yield


@pytest.mark.usefixtures("size")
class TestAgainstFractions:
    @for_random_seeds(30)
    def test_the_optimal_values(self, seed):
        mapping, discount = thin_problem(seed)
        planner = [rl.value_iteration, rl.policy_iteration][seed % 2]
        solution = planner(in_floats(mapping), discount)
        best = optimal_values(mapping, Fraction(discount), solution.policy_mapping)
        assert solution.values == close_to(best)
        policy = {state: {action: 1} for state, action in solution.policy_mapping.items()}
        assert solution.values == close_to(values_of(mapping, policy, Fraction(discount)))

    @for_random_seeds(30)
    def test_the_random_policy(self, seed):
        mapping, discount = thin_problem(seed)
        policy = {s: {a: Fraction(1, len(row)) for a in row} for s, row in mapping.items()}
        evaluation = rl.evaluate_policy(in_floats(mapping), rl.RandomPolicy(), discount)
        assert evaluation.values == close_to(values_of(mapping, policy, Fraction(discount)))
