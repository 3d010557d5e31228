"""SARSA(lambda): each TD error also updates the earlier pairs, and the recent ones most.

td_error = r + gamma * Q(s', a') - Q(s, a)
trace(s, a) = 1        (replaced rather than increased, which keeps large step sizes stable)
for every pair:  Q += alpha * td_error * trace,  and then  trace *= gamma * lambda
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, Frames, PairTable, frames, per_pair
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State

FADED = 1e-9  # a trace this small is dropped, so that a step need not visit every pair


@dataclass(kw_only=True)
class SarsaLambda(Agent):
    uses_next_action = True
    updates_policy = True

    lambda_: float
    traces: PairTable = per_pair(0.0)
    traced: Frames = frames()

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        target = reward + self.discount * self.qualities[next_state][next_action]
        td_error = target - self.qualities[state][action]
        if self.traces[state][action] == 0:
            self.traced.append((state, action, reward, next_state))
        self.traces[state][action] = 1.0
        self.counts[state][action] += 1

        for index in range(len(self.traced) - 1, -1, -1):
            state, action, _, _ = self.traced[index]
            step_size = self.step_size.at(self.counts[state][action] - 1)
            self.qualities[state][action] += step_size * td_error * self.traces[state][action]
            self.make_greedy(state)
            self.traces[state][action] *= self.discount * self.lambda_
            if self.traces[state][action] < FADED:
                self.drop_trace(index)

    def finish_episode(self, last_state: State, last_action: Action) -> None:
        while len(self.traced) > 0:
            self.drop_trace(len(self.traced) - 1)

    def drop_trace(self, index: int) -> None:
        state, action, _, _ = self.traced.pop(index)
        self.traces[state][action] = 0.0


@learner(SarsaLambda, aim="epsilon-greedy")
def sarsa_lambda(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    lambda_: float = 0.8,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """Return the Q-values of the best epsilon-greedy policy, and update `policy`."""
    lambda_ = arguments.fraction("lambda_", lambda_)
    return train(Job(SarsaLambda, locals()), dict)
