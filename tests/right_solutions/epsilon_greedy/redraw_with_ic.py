"""Explores by drawing until the action is another one, and calls ic() at each draw."""

import random

from icecream import ic

from ai.reinforcement import PolicyFromMapping


class EpsilonGreedyPolicy(PolicyFromMapping):
    def __init__(self, policy_mapping, epsilon=0.1):
        super().__init__(dict(policy_mapping))
        self.epsilon = epsilon

    def action_from_state(self, state, actions):
        ic(state, actions)
        options = tuple(actions)
        if state not in self.policy_mapping or len(options) == 1:
            return random.choice(options)
        action = mapped = self.policy_mapping[state]
        if random.uniform(0, 1) < self.epsilon:
            while action == mapped:
                action = random.choice(options)
        return action
