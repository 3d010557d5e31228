"""The Bellman backup, one state at a time: for looking at a single decision.

The plain version is in `corrections/value_iteration.py`.
"""

from collections.abc import Mapping
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement.mdp_types import MDPProblem, PolicyMapping


def quality(
    mdp: MDPProblem, values: Mapping[Any, float], state: Any, action: Any, discount: float = 1.0
) -> float:
    """Q(s, a) = sum of P(s' | s, a) * (r + gamma * V(s'))"""
    discount = arguments.fraction("discount", discount)
    outcomes = mdp.outcomes_from_state_and_action(state, action)
    return sum(
        probability * (reward + discount * values[next_state])
        for next_state, (probability, reward) in outcomes.items()
    )


def greedy_policy(
    mdp: MDPProblem, values: Mapping[Any, float], discount: float = 1.0
) -> PolicyMapping:
    """Return the first action of highest quality in each state.

    At discount 1 a free loop can tie with progress. `value_iteration` takes care of that in its
    own `policy_mapping`.
    """
    return {
        state: max(actions, key=lambda action: quality(mdp, values, state, action, discount))
        for state in mdp.states
        if (actions := in_fixed_order(mdp.actions_from_state(state)))
    }
