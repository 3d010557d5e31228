"""Draws by rejection from the MDP itself, with ic() at each step."""

import random

from icecream import ic

from ai.reinforcement import Frame, OutcomesForChoice


class EnvironmentFromMDP:
    def __init__(self, mdp):
        self.mdp = mdp
        self.outcomes_for_choice = self.format_outcomes_for_choice()

    def format_outcomes_for_choice(self):
        table = {}
        for s in self.mdp.states:
            for a in self.mdp.actions_from_state(s):
                row = self.mdp.outcomes_from_state_and_action(s, a)
                table[s, a] = OutcomesForChoice(
                    [(t, row[t][1]) for t in row], [row[t][0] for t in row]
                )
        return table

    def actions_from_state(self, state):
        return set(self.mdp.actions_from_state(state))

    def is_end_state(self, state):
        return self.actions_from_state(state) == set()

    def outcome_from_state_and_action(self, state, action):
        row = list(self.mdp.outcomes_from_state_and_action(state, action).items())
        while True:
            next_state, (p, reward) = random.choice(row)
            if random.random() < p:
                return ic((next_state, reward))

    def yield_frame_in_episode(self, state, policy):
        while not self.is_end_state(state):
            action = ic(policy.action_from_state(state, self.actions_from_state(state)))
            outcome = self.outcome_from_state_and_action(state, action)
            yield Frame(state, action, outcome[1], outcome[0])
            state = outcome[0]
