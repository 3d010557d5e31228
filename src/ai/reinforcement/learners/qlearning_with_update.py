"""Q-learning for control: after each update, the policy becomes greedy in that state.

Q(s, a) += alpha * (r + gamma * max(Q(s', b) for b in actions(s')) - Q(s, a))
policy_mapping[s] = the action with the highest Q-value in s
"""

from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.qlearning import QLearning
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class QLearningWithUpdate(QLearning):
    updates_policy = True


@learner(QLearningWithUpdate, aim="optimal")
def qlearning_with_update(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the optimal Q-values. It also starts from the states of `policy.policy_mapping`, and
    rewrites that mapping in place.
    """
    return train(Job(QLearningWithUpdate, locals()), dict)
