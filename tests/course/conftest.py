"""The fixtures of the dice game.

The `solution` fixture comes from the package's pytest plugin. It holds the names that the target
defines: the library, the correction, or your own file.
"""

from itertools import cycle

import pytest

from ai.reinforcement import EnvironmentFromMDP, MDPGame, PolicyFromMapping


class DummyGameEnvironment(EnvironmentFromMDP):
    """The dice game without the dice: in, in, out, round and round."""

    def __init__(self, mdp):
        super().__init__(mdp)
        self.outcomes = cycle([("in", 4.0), ("in", 4.0), ("out", 5.0)])

    def outcome_from_state_and_action(self, state, action):
        return next(self.outcomes)


@pytest.fixture
def game_environment():
    return EnvironmentFromMDP(MDPGame(), seed=0)


@pytest.fixture
def dummy_game_environment():
    return DummyGameEnvironment(MDPGame())


@pytest.fixture
def policy_stay():
    return PolicyFromMapping({"in": "stay"})
