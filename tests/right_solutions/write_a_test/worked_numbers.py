"""Asserts numbers that are worked out in comments, on two small MDPs."""

from itertools import cycle

import pytest

from ai.reinforcement import EnvironmentFromMDP, MDPFromMapping


class DummyEnvironment(EnvironmentFromMDP):
    def __init__(self, mdp, script):
        super().__init__(mdp)
        self.turns = {pair: cycle(outcomes) for pair, outcomes in script.items()}

    def outcome_from_state_and_action(self, state, action):
        return next(self.turns[state, action])


class InTurn:
    def __init__(self, actions):
        self.turns = cycle(actions)

    def action_from_state(self, state, actions):
        return next(self.turns)


def test_sarsa(sarsa):
    dice = MDPFromMapping({"in": {"stay": {"in": (2 / 3, 4), "out": (1 / 3, 5)}}, "out": {}})
    environment = DummyEnvironment(dice, {("in", "stay"): [("in", 4), ("in", 4), ("out", 5)]})
    # The targets are 4, 4 + 2 and 5.
    assert sarsa(environment, "in", InTurn(["stay"]), 0.5, 1)["in", "stay"] == pytest.approx(5)

    fork = MDPFromMapping(
        {"a": {"go": {"b": (1, 1)}}, "b": {"x": {"c": (1, 2)}, "y": {"c": (1, 8)}}, "c": {}}
    )
    script = {("a", "go"): [("b", 1)], ("b", "x"): [("c", 2)], ("b", "y"): [("c", 8)]}
    policy = InTurn(["go", "x", "go", "y", "y", "go", "x", "y"])
    q = sarsa(DummyEnvironment(fork, script), "a", policy, 0.5, 3)
    # The targets of go are 1 + 0, then 1 + 0 as y is untried, then 1 + 0.5 * 2.
    assert q["a", "go"] == pytest.approx(4 / 3)
    assert q["b", "x"] == pytest.approx(2)
    assert q["b", "y"] == pytest.approx(8)
