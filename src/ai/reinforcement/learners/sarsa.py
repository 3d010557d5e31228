"""SARSA: learn the Q-values of the policy that is played.

    Q(s, a) += alpha * (r + gamma * Q(s', a') - Q(s, a))

Here a' is the action that is really played next.
"""

from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


class Sarsa(Agent):
    uses_next_action = True

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        target = reward + self.discount * self.qualities[next_state][next_action]
        self.move_towards(state, action, target)


@learner(Sarsa, aim="random policy")
def sarsa(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    *,
    learning_rate: LearningRate = None,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the policy's Q-values, for the pairs that were tried."""
    return train(Job(Sarsa, locals()), dict)
