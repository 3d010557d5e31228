"""Model-free Monte Carlo: a Q-value is the mean of the returns that followed the pair.

G = r(1) + gamma * r(2) + gamma^2 * r(3) + ...     from the pair's first visit in an episode
Q(s, a) += alpha * (G - Q(s, a))
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, Frames, PairTable, frames, per_pair
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


@dataclass(kw_only=True)
class MonteCarlo(Agent):
    needs_whole_episodes = True

    episode: Frames = frames()
    visits: PairTable = per_pair(0)  # in this episode

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        self.episode.append((state, action, reward, next_state))
        self.visits[state][action] += 1

    def finish_episode(self, last_state: State, last_action: Action) -> None:
        total = 0.0
        for index in range(len(self.episode) - 1, -1, -1):
            state, action, reward, _ = self.episode[index]
            total = reward + self.discount * total
            self.visits[state][action] -= 1
            if self.visits[state][action] == 0:  # no visit is left before it, so it is the first
                self.move_towards(state, action, total)
        self.episode.clear()


@learner(MonteCarlo, aim="random policy")
def model_free_Monte_Carlo(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    *,
    learning_rate: LearningRate = None,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the policy's Q-values, for the pairs that were tried."""
    return train(Job(MonteCarlo, locals()), dict)
