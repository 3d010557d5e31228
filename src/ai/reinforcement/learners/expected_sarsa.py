"""Expected SARSA: average over the next action, in place of drawing it.

    Q(s, a) <- Q(s, a) + alpha * (r + gamma * sum of pi(a' | s') * Q(s', a') - Q(s, a))

where pi is the epsilon-greedy policy that `policy.policy_mapping` and `policy.epsilon` describe.

The plain version is `corrections/expected_sarsa.py`.
"""

from typing import Unpack

from ai.reinforcement._support.choosing import index_probability
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, LearningRate, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import Policy, QualitiesMapping, S


class ExpectedSarsa(Agent):
    steers = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        row = self.qualities[next_state]
        mapped, epsilon = self.policy.mapped[next_state], self.policy.get_epsilon()
        expected = 0.0
        for candidate in range(len(row)):
            expected += index_probability(candidate, len(row), mapped, epsilon) * row[candidate]
        self.move_towards(state, action, reward + self.discount * expected)


@learner(ExpectedSarsa, aim="epsilon-greedy")
def expected_sarsa(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    discount: float = 1.0,
    nb_episodes_per_state: int = 1_000,
    learning_rate: LearningRate = 0.2,
    **options: Unpack[Options],
) -> QualitiesMapping[S]:
    """The qualities of the best epsilon-greedy policy. Rewrites `policy.policy_mapping`."""
    job = Job(
        ExpectedSarsa,
        environment=environment,
        state_=state_,
        policy=policy,
        discount=discount,
        nb_rounds=nb_episodes_per_state,
        learning_rate=learning_rate,
        **options,
    )
    return train(job, Snapshot.qualities)
