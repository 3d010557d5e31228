"""Monte Carlo control: after each episode, the policy turns greedy in the states visited.

Q(s, a) <- Q(s, a) + alpha * (u - Q(s, a))     where u is the return from the first visit
policy_mapping[s] <- argmax Q(s, .)

The plain version of its nearest kin is `corrections/model_free_monte_carlo.py`.
"""

from typing import Unpack

from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.model_free_monte_carlo import MonteCarlo
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class MonteCarloControl(MonteCarlo):
    steers = True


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
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`.

    It needs whole episodes: one that `max_steps` cuts is an error.
    """
    job = Job(
        MonteCarloControl,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
