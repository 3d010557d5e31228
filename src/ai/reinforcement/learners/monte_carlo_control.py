"""Monte Carlo control: after each episode, the policy becomes greedy in the states visited.

Q(s, a) += alpha * (G - Q(s, a))     where G is the return from the first visit
policy_mapping[s] = the action with the highest Q-value in s
"""

from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.model_free_monte_carlo import MonteCarlo
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class MonteCarloControl(MonteCarlo):
    updates_policy = True


@learner(MonteCarloControl, aim="epsilon-greedy")
def monte_carlo_control(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the Q-values of the best epsilon-greedy policy, and update `policy`."""
    return train(Job(MonteCarloControl, locals()), dict)
