"""Draws by walking along the cumulative probabilities, with a private generator."""

import random

from ai.reinforcement import Frame, OutcomesForChoice


class EnvironmentFromMDP:
    def __init__(self, mdp):
        self.mdp = mdp
        self.dice = random.Random()
        self.outcomes_for_choice = self.format_outcomes_for_choice()

    def format_outcomes_for_choice(self):
        table = {}
        for state in self.mdp.states:
            for action in self.mdp.actions_from_state(state):
                outcomes, probabilities = [], []
                for next_state, (p, reward) in self.mdp.outcomes_from_state_and_action(
                    state, action
                ).items():
                    outcomes.append((next_state, reward))
                    probabilities.append(p)
                table[state, action] = OutcomesForChoice(outcomes, probabilities)
        return table

    def actions_from_state(self, state):
        return frozenset(self.mdp.actions_from_state(state))

    def is_end_state(self, state):
        return len(self.actions_from_state(state)) == 0

    def outcome_from_state_and_action(self, state, action):
        choice = self.outcomes_for_choice[state, action]
        outcomes, probabilities = choice.outcomes, choice.transitions
        left = self.dice.random()
        for outcome, p in zip(outcomes, probabilities, strict=True):
            left -= p
            if left < 0:
                return outcome
        return outcomes[-1]

    def yield_frame_in_episode(self, state, policy):
        while True:
            if self.is_end_state(state):
                return
            action = policy.action_from_state(state, self.actions_from_state(state))
            next_state, reward = self.outcome_from_state_and_action(state, action)
            yield Frame(state=state, action=action, reward=reward, next_state=next_state)
            state = next_state
