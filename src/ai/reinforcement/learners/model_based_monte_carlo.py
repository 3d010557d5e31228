"""Model-based Monte Carlo: estimate the MDP itself by counting.

probability(s, a, s') = count(s, a, s') / count(s, a)
reward(s, a, s') = the mean of the rewards seen on (s, a, s')

The plain version is `corrections/model_based_monte_carlo.py`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from ai.reinforcement._support.ordering import as_sequence
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.job import Job, Options
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.engine.storage import TransitionTable, per_transition
from ai.reinforcement.engine.training import train
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.learners.description import learner
from ai.reinforcement.mdp_types import MDPMapping, Policy, S, StateActionNextStateMetric


@dataclass(kw_only=True)
class ModelBasedMonteCarlo(Agent):
    needs_whole_episodes = True

    arrivals: TransitionTable[int] = per_transition(int)
    reward_sums: TransitionTable[float] = per_transition(float)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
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
    """The MDP as the episodes showed it: the states met, and the actions tried."""
    job = Job(
        ModelBasedMonteCarlo,
        environment=environment,
        state_=state_,
        policy=policy,
        nb_rounds=nb_episodes_per_state,
        **options,
    )
    return train(job, partial(_model, state_, not job.first_starts))


def _model(start: Any, start_is_end: bool, snapshot: Snapshot) -> MDPMapping:
    reward_sums = snapshot.transitions("reward_sums")
    metrics = {
        transition: StateActionNextStateMetric(count, reward_sums.get(transition, 0.0))
        for transition, count in snapshot.transitions("arrivals").items()
    }
    counts = snapshot.counts()
    # An MDP starts at its first state. One that was never left would pass for an end state.
    leads = start_is_end or start in {state for state, _ in counts}
    return export_to_MDPMapping([start] if leads else [], metrics, counts)


def export_to_MDPMapping(
    states: Iterable[Any],
    S_A_NS_metric: Mapping[tuple[Any, Any, Any], StateActionNextStateMetric],
    counter_state_action: Mapping[tuple[Any, Any], int],
) -> MDPMapping:
    """Turn counts into an MDP. A state from which nothing was played maps to `{}`."""
    mapping: MDPMapping = {state: {} for state in as_sequence(states)}
    for (state, action, next_state), metric in S_A_NS_metric.items():
        if metric.counter > 0:
            probability = metric.counter / counter_state_action[state, action]
            outcomes = mapping.setdefault(state, {}).setdefault(action, {})
            outcomes[next_state] = (probability, metric.reward_sum / metric.counter)
            mapping.setdefault(next_state, {})
    return mapping
