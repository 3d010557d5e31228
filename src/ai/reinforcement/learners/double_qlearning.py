"""Double Q-learning: one table picks the next action, and the other says what it is worth.

    A(s, a) <- A(s, a) + alpha * (r + gamma * B(s', argmax A(s', .)) - A(s, a))

A coin decides at each step which table is A. A maximum of noisy estimates is too high on average;
the other table's noise is independent, so its verdict is not.

The plain version of its nearest kin is `corrections/qlearning_with_update.py`.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import PairTable, argmax, per_pair, quality_table
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


@dataclass(kw_only=True)
class DoubleQLearning(Agent):
    steers = True

    heads: PairTable[float] = quality_table()
    tails: PairTable[float] = quality_table()
    heads_counts: PairTable[int] = per_pair(0)
    tails_counts: PairTable[int] = per_pair(0)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        if next(self.policy.draws) < 0.5:
            pupil, judge, counts = self.heads, self.tails, self.heads_counts
        else:
            pupil, judge, counts = self.tails, self.heads, self.tails_counts
        favourite = argmax(pupil[next_state], next(self.policy.tie_draws))
        target = reward + self.discount * judge[next_state][favourite]
        step_size = self.step_size.at(counts[state][action])
        pupil[state][action] += step_size * (target - pupil[state][action])
        counts[state][action] += 1

        self.qualities[state][action] = (pupil[state][action] + judge[state][action]) / 2
        self.counts[state][action] += 1
        self.make_greedy(state)


@learner(DoubleQLearning, aim="optimal")
def double_qlearning(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The optimal qualities, as the mean of the two tables. Rewrites `policy.policy_mapping`."""
    job = Job(
        DoubleQLearning,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
