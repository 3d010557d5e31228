"""Policy evaluation, by solving the linear system

V(s) = sum of pi(a | s) * Q(s, a)        Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ai.reinforcement import arguments
from ai.reinforcement.mdp_types import MDPProblem, Policy
from ai.reinforcement.planning.chains import UnboundedError, chain_values, trap_numbers
from ai.reinforcement.planning.model import Matrix, Model
from ai.reinforcement.planning.results import Evaluation, named_qualities, named_values
from ai.reinforcement.tabular_mdp import TabularMDP


def evaluate_policy(mdp: MDPProblem, policy: Policy, discount: float = 1.0) -> Evaluation:
    """What the policy earns from each state, and after each action."""
    discount = arguments.fraction("discount", discount)
    model = Model.of(mdp)
    choices = _choice_matrix(model.table, policy)
    chain, rewards = choices @ model.transitions, choices @ model.rewards
    values = chain_values(model.table, chain, rewards, discount, "the policy circles for ever")
    qualities = model.qualities(values, discount)
    return Evaluation(named_values(model.table, values), named_qualities(model.table, qualities))


def value_from_starts(
    mdp: MDPProblem, policy: Policy, discount: float = 1.0
) -> tuple[float | None, bool]:
    """What the policy earns from the starts on average, and whether it is sure to arrive.

    States that it never meets do not count. The value is None if it has no finite limit.
    """
    model = Model.of(mdp)
    table, choices = model.table, _choice_matrix(model.table, policy)
    chain, rewards = choices @ model.transitions, choices @ model.rewards
    starts = [table.number_of[start] for start in table.starts]
    is_met = np.isfinite(dijkstra(chain, indices=starts, unweighted=True, min_only=True))
    arrives = not (is_met & ~table.is_end & (trap_numbers(chain) >= 0)).any()
    try:
        values = chain_values(table, chain, rewards * is_met, discount, "")
    except UnboundedError:
        return None, arrives
    return float(values[starts].mean()), arrives


def _choice_matrix(table: TabularMDP, policy: Any) -> Matrix:
    """A row for each state, which holds the probability of each of its pairs."""
    if not _describes_itself(policy):
        raise TypeError(
            f"cannot tell how often a {type(policy).__name__} plays each action. Pass a "
            "RandomPolicy, PolicyFromMapping or EpsilonGreedyPolicy, or give your class the "
            "method action_probabilities(state, actions)"
        )
    shares = []
    for state, actions in zip(table.states, table.actions, strict=True):
        probabilities = policy.action_probabilities(state, actions) if actions else {None: 1.0}
        shares += [probabilities.get(action, 0.0) for action in actions or [None]]
    choices = csr_array((shares, np.arange(len(shares)), table.first_pair.copy()))
    choices.eliminate_zeros()
    return choices


def _describes_itself(policy: object) -> bool:
    """Not so if `action_from_state` was overridden after `action_probabilities` was written."""
    for namespace in (getattr(policy, "__dict__", {}), *map(vars, type(policy).__mro__)):
        if "action_probabilities" in namespace:
            return True
        if "action_from_state" in namespace:
            return False
    return False
