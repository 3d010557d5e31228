"""SARSA that steers: after each update, the policy turns greedy in that state.

Q(s, a) <- Q(s, a) + alpha * (r + gamma * Q(s', a') - Q(s, a))
policy_mapping[s] <- argmax Q(s, .)

The plain version is `corrections/sarsa_with_update.py`.
"""

from typing import Unpack

from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.sarsa import Sarsa
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class SarsaWithUpdate(Sarsa):
    steers = True


@learner(SarsaWithUpdate, aim="epsilon-greedy")
def sarsa_with_update(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`."""
    job = Job(
        SarsaWithUpdate,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
