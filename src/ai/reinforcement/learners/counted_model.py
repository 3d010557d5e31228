"""Turn counted transitions into an MDP."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ai.reinforcement._support.ordering import as_sequence
from ai.reinforcement.learners.agent import TransitionTable
from ai.reinforcement.mdp_types import MDPMapping, StateActionNextStateMetric


def export_to_MDPMapping(
    states: Iterable[Any],
    S_A_NS_metric: Mapping[tuple[Any, Any, Any], StateActionNextStateMetric],
    counter_state_action: Mapping[tuple[Any, Any], int],
) -> MDPMapping:
    """A state from which nothing was played maps to `{}`."""
    mapping: MDPMapping = {state: {} for state in as_sequence(states)}
    for (state, action, next_state), metric in S_A_NS_metric.items():
        if metric.counter > 0:
            probability = metric.counter / counter_state_action[state, action]
            outcomes = mapping.setdefault(state, {}).setdefault(action, {})
            outcomes[next_state] = (probability, metric.reward_sum / metric.counter)
            mapping.setdefault(next_state, {})
    return mapping


def model_from_counts(
    start_is_terminal: bool,
    start: Any,
    _qualities: object,
    arrivals: TransitionTable,
    reward_sums: TransitionTable,
) -> MDPMapping:
    metrics, counts = {}, Counter[tuple[Any, Any]]()
    for transition, count in arrivals.items():
        metrics[transition] = StateActionNextStateMetric(count, reward_sums.get(transition, 0.0))
        counts[transition[:2]] += count
    # An MDP starts at its first state. But a start that was never played must not look terminal.
    is_first = start_is_terminal or start in {state for state, _ in counts}
    return export_to_MDPMapping([start] if is_first else [], metrics, counts)
