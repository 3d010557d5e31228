"""Draws once from a vector of probabilities with NumPy, and has no base class."""

import numpy as np


class EpsilonGreedyPolicy:
    def __init__(self, policy_mapping, epsilon=0.1):
        self.policy_mapping = {**policy_mapping}
        self.epsilon = epsilon
        self.rng = np.random.default_rng()

    def action_from_state(self, state, actions):
        options = list(actions)
        n = len(options)
        if n == 1 or state not in self.policy_mapping:
            return options[self.rng.integers(n)]
        weights = np.full(n, self.epsilon / (n - 1))
        weights[options.index(self.policy_mapping[state])] = 1 - self.epsilon
        return options[self.rng.choice(n, p=weights)]
