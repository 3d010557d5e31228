"""Double Q-learning: one table chooses the next action, and the other gives its value.

    A(s, a) += alpha * (r + gamma * B(s', the best action of s' in A) - A(s, a))

A coin decides at each step which table is A. The maximum of noisy estimates is too high on average.
The noise of the other table is independent, so its value is not.
"""

from dataclasses import dataclass
from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, PairTable, best_action, per_pair, quality_table
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import LearningRate, Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, Policy, QualitiesMapping, S, State


@dataclass(kw_only=True)
class DoubleQLearning(Agent):
    updates_policy = True

    first: PairTable = quality_table()
    second: PairTable = quality_table()
    first_counts: PairTable = per_pair(0.0)
    second_counts: PairTable = per_pair(0.0)

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        if next(self.draws) < 0.5:
            updated, other, counts = self.first, self.second, self.first_counts
        else:
            updated, other, counts = self.second, self.first, self.second_counts
        best = best_action(updated[next_state], next(self.tie_draws))
        target = reward + self.discount * other[next_state][best]
        row, count = updated[state], counts[state][action]
        row[action] = quality = row[action] + self.step_size.at(count) * (target - row[action])
        counts[state][action] = count + 1.0

        self.qualities[state][action] = (quality + other[state][action]) / 2
        self.counts[state][action] += 1.0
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
    """Return the optimal Q-values, as the mean of the two tables, and update `policy`."""
    return train(Job(DoubleQLearning, locals()), dict)
