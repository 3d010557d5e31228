"""SARSA: learn the qualities of the policy being played.

    Q(s, a) <- Q(s, a) + alpha * (r + gamma * Q(s', a') - Q(s, a))

where a' is the action that is really played next.

The plain version is `corrections/sarsa.py`.
"""

from typing import Unpack

from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class Sarsa(Agent):
    looks_ahead = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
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
    """The policy's qualities, for the pairs that were tried."""
    job = Job(
        Sarsa,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
