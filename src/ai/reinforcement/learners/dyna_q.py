"""Dyna-Q: apply Q-learning's update to each real step, and then to some remembered steps.

The model keeps the latest outcome of each pair, so it is right only for deterministic problems.
"""

from dataclasses import dataclass
from math import floor
from typing import Any, ClassVar, Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, Frames, PairTable, frames, per_pair
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.qlearning import QLearning
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


@dataclass(kw_only=True)
class DynaQ(Agent):
    updates_policy = True

    nb_planning_steps: int
    model: Frames = frames()
    places: PairTable = per_pair(0)  # where each tried pair is in the model

    qlearn: ClassVar[Any] = QLearning.learn

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        if self.counts[state][action] == 0:
            self.places[state][action] = len(self.model)
            self.model.append((state, action, reward, next_state))
        self.model[self.places[state][action]] = (state, action, reward, next_state)

        self.qlearn(state, action, reward, next_state, next_action)
        for _ in range(self.nb_planning_steps):
            place = floor(next(self.draws) * len(self.model))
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
    """Return the optimal Q-values of a deterministic problem, and update `policy`."""
    nb_planning_steps = arguments.whole("nb_planning_steps", nb_planning_steps)
    return train(Job(DynaQ, locals()), dict)
