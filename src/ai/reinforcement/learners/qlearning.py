"""Q-learning: learn the optimal qualities, whatever policy is played.

Q(s, a) <- Q(s, a) + alpha * (r + gamma * max Q(s', .) - Q(s, a))

The plain version is `corrections/qlearning.py`.
"""

from typing import Any, Unpack

from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, PolicyMapping, QualitiesMapping, S


class QLearning(Agent):
    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        target = reward + self.discount * max(self.qualities[next_state])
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
    """The optimal qualities, and the policy that plays the best of the actions tried."""
    job = Job(
        QLearning,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, _with_policy)


def best_tried_actions(qualities: QualitiesMapping[S]) -> PolicyMapping:
    """The action of highest quality in each state, among those that `qualities` lists."""
    best: PolicyMapping = {}
    for (state, action), quality in qualities.items():
        if state not in best or quality > qualities[state, best[state]]:
            best[state] = action
    return best


def _with_policy(snapshot: Snapshot) -> tuple[QualitiesMapping[Any], PolicyMapping]:
    qualities = snapshot.qualities()
    return qualities, best_tried_actions(qualities)
