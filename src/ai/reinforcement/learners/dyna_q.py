"""Dyna-Q: after each real step, replay some remembered ones.

    Q(s, a) <- Q(s, a) + alpha * (r + gamma * max Q(s', .) - Q(s, a))

is applied to the real step, then to pairs drawn from those tried. The model keeps the latest
outcome of each pair, so it is right only where moves are certain.

The plain version of its nearest kin is `corrections/qlearning_with_update.py`.
"""

from dataclasses import dataclass
from math import floor
from typing import Any, ClassVar, Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import Frames, PairTable, frames, per_pair
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.qlearning import QLearning
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


@dataclass(kw_only=True)
class DynaQ(Agent):
    steers = True

    nb_planning_steps: int
    model: Frames = frames()
    places: PairTable[int] = per_pair(0)  # of each tried pair in the model

    qlearn: ClassVar[Any] = QLearning.learn

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        if self.counts[state][action] == 0:
            self.places[state][action] = len(self.model)
            self.model.append((state, action, reward, next_state))
        self.model[self.places[state][action]] = (state, action, reward, next_state)

        self.qlearn(state, action, reward, next_state, next_action)
        for _ in range(self.nb_planning_steps):
            place = floor(next(self.policy.draws) * len(self.model))
            state, action, reward, next_state = self.model[place]
            self.qlearn(state, action, reward, next_state, next_action)


@learner(DynaQ, aim="optimal")
def dyna_q(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    nb_planning_steps: int = 10,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The optimal qualities of a deterministic problem. Rewrites `policy.policy_mapping`."""
    parameters = {"nb_planning_steps": arguments.whole("nb_planning_steps", nb_planning_steps)}
    job = Job(
        DynaQ,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        parameters=parameters,
        **options,
    )
    return train(job, Snapshot.qualities)
