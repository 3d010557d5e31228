"""Model-free Monte Carlo: a quality is the mean of the returns that followed the pair.

u = r(1) + gamma * r(2) + gamma^2 * r(3) + ...     from the pair's first visit in an episode
Q(s, a) <- Q(s, a) + alpha * (u - Q(s, a))

The plain version is `corrections/model_free_monte_carlo.py`.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import Frames, PairTable, frames, per_pair
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


@dataclass(kw_only=True)
class MonteCarlo(Agent):
    needs_whole_episodes = True

    episode: Frames = frames()
    visits: PairTable[int] = per_pair(0)  # in this episode

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        self.episode.append((state, action, reward, next_state))
        self.visits[state][action] += 1

    def finish_episode(self, last_state: int, last_action: int) -> None:
        utility = 0.0
        for index in range(len(self.episode) - 1, -1, -1):
            state, action, reward, _ = self.episode[index]
            utility = reward + self.discount * utility
            self.visits[state][action] -= 1
            if self.visits[state][action] == 0:  # none is left before it: this is the first
                self.move_towards(state, action, utility)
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
    """The policy's qualities, for the pairs that were tried."""
    job = Job(
        MonteCarlo,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
