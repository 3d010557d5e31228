"""Turn an MDP and a policy into a Markov chain, which is an MDP with one action in each state."""

from typing import Any

import numpy as np

from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import TabularMDP


def require_probabilities(policy: object) -> None:
    if not _describes_itself(policy):
        raise TypeError(
            f"cannot tell how often a {type(policy).__name__} plays each action. Pass a "
            "RandomPolicy, PolicyFromMapping or EpsilonGreedyPolicy, or give your class the "
            "method action_probabilities(state, actions)"
        )


def chain_of(table: TabularMDP, model: Model, policy: Any) -> Model:
    require_probabilities(policy)
    listed = []
    for state, actions in zip(table.states, table.actions, strict=True):
        probabilities = policy.action_probabilities(state, actions) if actions else {None: 1.0}
        listed += [probabilities.get(action, 0.0) for action in actions or [None]]
    shares = np.array(listed, dtype=float)
    totals = np.bincount(model.owners, abs(shares))
    is_wrong = ~(abs(totals - 1) < 1e-6) | (np.bincount(model.owners, shares < 0) > 0)
    for state in model.named(is_wrong):
        raise ValueError(
            f"in state {state!r}, the policy's action_probabilities must be from 0 to 1 and sum "
            "to 1 over the actions offered"
        )
    one_each, pairs = np.arange(model.nb_states + 1), np.arange(len(shares))
    return model.mixing(one_each, model.owners, pairs, shares / totals[model.owners])


def _describes_itself(policy: object) -> bool:
    """Return False if `action_from_state` was overridden after `action_probabilities`."""
    for namespace in (getattr(policy, "__dict__", {}), *map(vars, type(policy).__mro__)):
        if "action_probabilities" in namespace:
            return True
        if "action_from_state" in namespace:
            return False
    return False
