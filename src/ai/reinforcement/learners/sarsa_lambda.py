"""SARSA(lambda): each surprise also corrects the pairs that led to it, the recent ones most.

    surprise = r + gamma * Q(s', a') - Q(s, a)
    trace(s, a) <- 1
    for every pair:  Q <- Q + alpha * surprise * trace,  then  trace <- gamma * lambda * trace

Traces are replaced rather than added up, which keeps large step sizes stable.

The plain version of its nearest kin is `corrections/sarsa_with_update.py`.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement._support import arguments
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import Frames, PairTable, frames, per_pair
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S

FADED = 1e-9  # a trace this small is dropped, so that a step need not visit every pair


@dataclass(kw_only=True)
class SarsaLambda(Agent):
    looks_ahead = True
    steers = True

    lambda_: float
    traces: PairTable[float] = per_pair(0.0)
    traced: Frames = frames()

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        target = reward + self.discount * self.qualities[next_state][next_action]
        surprise = target - self.qualities[state][action]
        if self.traces[state][action] == 0:
            self.traced.append((state, action, reward, next_state))
        self.traces[state][action] = 1.0
        self.counts[state][action] += 1

        for index in range(len(self.traced) - 1, -1, -1):
            state, action, _, _ = self.traced[index]
            step_size = self.step_size.at(self.counts[state][action] - 1)
            self.qualities[state][action] += step_size * surprise * self.traces[state][action]
            self.make_greedy(state)
            self.traces[state][action] *= self.discount * self.lambda_
            if self.traces[state][action] < FADED:
                self.drop_trace(index)

    def finish_episode(self, last_state: int, last_action: int) -> None:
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
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`."""
    parameters = {"lambda_": arguments.fraction("lambda_", lambda_)}
    job = Job(
        SarsaLambda,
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
