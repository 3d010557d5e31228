"""Model-based Monte Carlo: estimate the MDP itself by counting.

probability(s, a, s') = count(s, a, s') / count(s, a)
reward(s, a, s') = the mean of the rewards seen on (s, a, s')
"""

from dataclasses import dataclass
from functools import partial
from typing import Unpack

from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.agent import Agent, TransitionTable, per_transition
from ai.reinforcement.learners.counted_model import model_from_counts
from ai.reinforcement.learners.description import learner
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.options import Options
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import Action, MDPMapping, Policy, S, State


@dataclass(kw_only=True)
class ModelBasedMonteCarlo(Agent):
    needs_whole_episodes = True

    arrivals: TransitionTable = per_transition(int)
    reward_sums: TransitionTable = per_transition(float)

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        self.counts[state][action] += 1
        self.arrivals[state, action, next_state] += 1
        self.reward_sums[state, action, next_state] += reward


@learner(ModelBasedMonteCarlo, aim="model")
def model_based_Monte_Carlo(
    environment: Environment[S],
    state_: S,
    policy: Policy,
    nb_episodes_per_state: int = 1_000,
    **options: Unpack[Options],
) -> MDPMapping:
    """Return the MDP as the episodes showed it: the states met, and the actions tried."""
    job = Job(ModelBasedMonteCarlo, locals())
    start_is_terminal = not job.starts
    return train(job, partial(model_from_counts, start_is_terminal, state_))
