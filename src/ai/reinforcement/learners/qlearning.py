"""Q-learning: learn the optimal Q-values, whatever policy is played.

Q(s, a) += alpha * (r + gamma * max(Q(s', b) for b in actions(s')) - Q(s, a))
"""

from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, PolicyMapping, QualitiesMapping, S, State


class QLearning(Agent):
    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        target = reward + self.discount * max(self.qualities[next_state].values())
        self.move_towards(state, action, target)


@learner(QLearning, aim="optimal")
def qlearning(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    *,
    learning_rate: LearningRate = None,
    **options: Unpack[Options],
) -> tuple[QualitiesMapping[S], PolicyMapping]:
    """Return the optimal Q-values, and the policy that plays the best of the actions tried."""
    return train(Job(QLearning, locals()), _with_policy)


def _with_policy(qualities: QualitiesMapping[S]) -> tuple[QualitiesMapping[S], PolicyMapping]:
    return qualities, best_tried_actions(qualities)


def best_tried_actions(qualities: QualitiesMapping[S]) -> PolicyMapping:
    """Return the action with the highest Q-value in each state, among those that are listed."""
    best: PolicyMapping = {}
    for (state, action), quality in qualities.items():
        if state not in best or quality > qualities[state, best[state]]:
            best[state] = action
    return best
