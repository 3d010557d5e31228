"""Rotates deques, plays one state with two actions, and asserts with numpy.testing."""

from collections import deque
from types import SimpleNamespace

import numpy as np
from icecream import ic

from ai.reinforcement import EnvironmentFromMDP, MDPGame


class DummyEnvironment(EnvironmentFromMDP):
    def __init__(self, mdp, script):
        super().__init__(mdp)
        self.queues = {pair: deque(outcomes) for pair, outcomes in script.items()}

    def outcome_from_state_and_action(self, state, action):
        self.queues[state, action].rotate(-1)
        return ic(self.queues[state, action][-1])


def check(sarsa, discount, expected):
    script = {("in", "stay"): [("in", 4), ("in", 4), ("out", 5)], ("in", "quit"): [("out", 10)]}
    plan = iter(["quit", "stay", "stay", "stay", "stay", "quit"])
    policy = SimpleNamespace(action_from_state=lambda state, actions: next(plan))
    q = sarsa(DummyEnvironment(MDPGame(), script), "in", policy, discount, 3)
    np.testing.assert_allclose([q["in", "stay"], q["in", "quit"]], [expected, 10])


def test_sarsa(sarsa):
    # The targets of stay are 4, 4 + 4 * discount, 5 and 4 + 10 * discount.
    for discount in 1, 0.5, 0:
        check(sarsa, discount, (17 + 14 * discount) / 4)
