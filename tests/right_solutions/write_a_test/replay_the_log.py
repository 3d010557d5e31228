"""Logs the steps that are played, and works the formula out on the log with fractions."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import isclose

from ai.reinforcement import EnvironmentFromMDP, MDPFromMapping


class DummyEnvironment(EnvironmentFromMDP):
    def __init__(self, mdp, script):
        super().__init__(mdp)
        self.script, self.turn, self.log = script, Counter(), []

    def outcome_from_state_and_action(self, state, action):
        outcomes = self.script[state, action]
        outcome = outcomes[self.turn[state, action] % len(outcomes)]
        self.turn[state, action] += 1
        self.log.append((state, action, *outcome))
        return outcome


class Alternate:
    calls = 0

    def action_from_state(self, state, actions):
        self.calls += 1
        return "xyyxxxy"[self.calls % 7]


def test_sarsa(sarsa):
    script = {
        (0, "x"): [(1, 1), (0, -2)],
        (0, "y"): [(1, 3), (2, 7)],
        (1, "x"): [(0, -5), (2, 4)],
        (1, "y"): [(1, 2), (2, -9)],
    }
    model = {0: {}, 1: {}, 2: {}}
    for (s, a), outcomes in script.items():
        model[s][a] = {t: (0.5, r) for t, r in outcomes}
    environment = DummyEnvironment(MDPFromMapping(model), script)
    found = sarsa(environment, 0, Alternate(), discount=0.75, nb_episodes_per_state=6)
    # One episode in the first round, and two in each of the other five.
    assert [t for _, _, t, _ in environment.log].count(2) == 11
    q, visits = defaultdict(Fraction), Counter()
    for i, (s, a, t, r) in enumerate(environment.log):
        rest = 0 if t == 2 else q[environment.log[i + 1][:2]]
        visits[s, a] += 1
        q[s, a] += (r + Fraction(3, 4) * rest - q[s, a]) / visits[s, a]
    for pair in script:
        assert isclose(found.get(pair, 0), q[pair], abs_tol=1e-9), pair
