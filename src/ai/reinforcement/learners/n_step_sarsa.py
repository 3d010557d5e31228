"""n-step SARSA: use n real rewards before trusting an estimate.

    target = r(1) + gamma * r(2) + ... + gamma^(n-1) * r(n) + gamma^n * Q(s(n), a(n))

One step is SARSA, and a whole episode is Monte Carlo.

The plain version is `corrections/n_step_sarsa.py`.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import Frames, frames
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


@dataclass(kw_only=True)
class NStepSarsa(Agent):
    looks_ahead = True
    steers = True

    nb_steps: int
    waiting: Frames = frames()

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        self.waiting.append((state, action, reward, next_state))
        if len(self.waiting) == self.nb_steps:
            self.learn_oldest(next_state, next_action)

    def finish_episode(self, last_state: int, last_action: int) -> None:
        while len(self.waiting) > 0:
            self.learn_oldest(last_state, last_action)

    def learn_oldest(self, last_state: int, last_action: int) -> None:
        target = self.qualities[last_state][last_action]
        for index in range(len(self.waiting) - 1, -1, -1):
            _, _, reward, _ = self.waiting[index]
            target = reward + self.discount * target
        state, action, _, _ = self.waiting.pop(0)
        self.move_towards(state, action, target)


@learner(NStepSarsa, aim="epsilon-greedy")
def n_step_sarsa(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    n: int = 4,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`."""
    parameters = {"nb_steps": arguments.whole("n", n, least=1)}
    job = Job(
        NStepSarsa,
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
