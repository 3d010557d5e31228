"""Expected SARSA: average over the next action, instead of drawing it.

    Q(s, a) += alpha * (r + gamma * sum(pi(b | s') * Q(s', b) for b in actions(s')) - Q(s, a))

Here pi is the epsilon-greedy policy that `policy.policy_mapping` and `policy.epsilon` describe.
"""

from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


class ExpectedSarsa(Agent):
    updates_policy = True

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        target = reward + self.discount * self.expected_quality(next_state)
        self.move_towards(state, action, target)


@learner(ExpectedSarsa, aim="epsilon-greedy")
def expected_sarsa(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the Q-values of the best epsilon-greedy policy, and update `policy`."""
    return train(Job(ExpectedSarsa, locals()), dict)
