"""Uses the system's randomness, a deep copy, a set difference and a caught KeyError."""

from copy import deepcopy
from random import SystemRandom

from ai.reinforcement import PolicyFromMapping

DICE = SystemRandom()


class EpsilonGreedyPolicy(PolicyFromMapping):
    def __init__(self, policy_mapping, epsilon=0.1):
        self.policy_mapping = deepcopy(policy_mapping)
        self.epsilon = epsilon

    def action_from_state(self, state, actions):
        try:
            mapped = self.policy_mapping[state]
        except KeyError:
            return DICE.choice(list(actions))
        others = list(actions - {mapped})
        if not others or DICE.random() < 1 - self.epsilon:
            return mapped
        DICE.shuffle(others)
        return others[0]
