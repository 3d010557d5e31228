"""Keeps NumPy floats, and draws an index with a NumPy generator."""

import numpy as np

from ai.reinforcement import Frame, OutcomesForChoice


class EnvironmentFromMDP:
    def __init__(self, mdp):
        self.mdp = mdp
        self.rng = np.random.default_rng()
        self.outcomes_for_choice = self.format_outcomes_for_choice()

    def format_outcomes_for_choice(self):
        return {(s, a): self.row(s, a) for s in self.mdp.states for a in self.actions_from_state(s)}

    def row(self, state, action):
        outcomes = self.mdp.outcomes_from_state_and_action(state, action)
        numbers = np.array(list(outcomes.values()), dtype=float)
        return OutcomesForChoice(
            list(zip(outcomes, numbers[:, 1], strict=True)), list(numbers[:, 0])
        )

    def actions_from_state(self, state):
        return self.mdp.actions_from_state(state)

    def is_end_state(self, state):
        return not self.actions_from_state(state)

    def outcome_from_state_and_action(self, state, action):
        choice = self.outcomes_for_choice[state, action]
        outcomes, probabilities = choice.outcomes, choice.transitions
        return outcomes[self.rng.choice(len(outcomes), p=probabilities)]

    def yield_frame_in_episode(self, state, policy):
        while actions := self.actions_from_state(state):
            action = policy.action_from_state(state, actions)
            next_state, reward = self.outcome_from_state_and_action(state, action)
            yield Frame(state, action, reward, next_state)
            state = next_state
