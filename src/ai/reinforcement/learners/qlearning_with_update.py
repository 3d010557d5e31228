"""Q-learning that steers: after each update, the policy turns greedy in that state.

Q(s, a) <- Q(s, a) + alpha * (r + gamma * max Q(s', .) - Q(s, a))
policy_mapping[s] <- argmax Q(s, .)

The plain version is `corrections/qlearning_with_update.py`.
"""

from typing import Unpack

from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.qlearning import QLearning
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class QLearningWithUpdate(QLearning):
    steers = True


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
    """The optimal qualities. Also starts from the states of `policy.policy_mapping`, and
    rewrites that mapping in place.
    """
    job = Job(
        QLearningWithUpdate,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
