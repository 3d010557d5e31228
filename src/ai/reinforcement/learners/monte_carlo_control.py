"""Monte Carlo control: after each episode, the policy turns greedy in the states visited.

Q(s, a) <- Q(s, a) + alpha * (u - Q(s, a))     where u is the return from the first visit
policy_mapping[s] <- argmax Q(s, .)
"""

from typing import Unpack

from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.model_free_monte_carlo import MonteCarlo
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class MonteCarloControl(MonteCarlo):
    steers = True


def monte_carlo_control(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`.

    It needs whole episodes: one that `max_steps` cuts is an error.
    """
    setting = environment, state_, policy, discount, nb_episodes_per_state, learning_rate
    return train(Job(MonteCarloControl, *setting, **options), Snapshot.qualities)
