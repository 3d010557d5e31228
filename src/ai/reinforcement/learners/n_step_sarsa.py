"""n-step SARSA: use n real rewards, and then an estimate.

    target = r(1) + gamma * r(2) + ... + gamma^(n-1) * r(n) + gamma^n * Q(s(n), a(n))

With one step it is SARSA, and with a whole episode it is Monte Carlo.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, Frames, frames
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


@dataclass(kw_only=True)
class NStepSarsa(Agent):
    uses_next_action = True
    updates_policy = True

    n: int
    waiting: Frames = frames()

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        self.waiting.append((state, action, reward, next_state))
        if len(self.waiting) == self.n:
            self.learn_oldest(next_state, next_action)

    def finish_episode(self, last_state: State, last_action: Action) -> None:
        while len(self.waiting) > 0:
            self.learn_oldest(last_state, last_action)

    def learn_oldest(self, last_state: State, last_action: Action) -> None:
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
    """Return the Q-values of the best epsilon-greedy policy, and update `policy`."""
    n = arguments.whole("n", n, least=1)
    return train(Job(NStepSarsa, locals()), dict)
