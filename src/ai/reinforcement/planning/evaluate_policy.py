"""Policy evaluation, by solving the linear system

V(s) = sum of pi(a | s) * Q(s, a)        Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')

The plain version of its nearest kin is `corrections/value_iteration.py`.
"""

from typing import Any

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem, Policy
from ai.reinforcement.planning.errors import UnboundedError
from ai.reinforcement.planning.exact.chains import exact_values
from ai.reinforcement.planning.exact.graph import can_reach, reachable
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.results import Evaluation, in_range, named_qualities, named_values
from ai.reinforcement.tabular_mdp import TabularMDP, tabulate


@arguments.checks_keywords
def evaluate_policy(mdp: MDPProblem, policy: Policy, discount: float = 1.0) -> Evaluation:
    """What the policy earns from each state, and after each action."""
    model = Model.of(table := tabulate(mdp), discount)
    values = in_range(exact_values(_chain(table, model, policy)))
    with np.errstate(over="ignore"):
        qualities = in_range(model.qualities(values))
    return Evaluation(named_values(table, values), named_qualities(table, qualities))


@arguments.checks_keywords
def value_from_starts(
    mdp: MDPProblem, policy: Policy, discount: float = 1.0
) -> tuple[float | None, bool]:
    """What the policy earns from the starts on average, and whether it is sure to arrive.

    States that it never meets do not count. The value is None if it has no finite limit.
    """
    chain = _chain_from_starts(table := tabulate(mdp), policy, discount)
    arrives = bool(can_reach(chain, chain.is_end).all())
    try:
        return table.mean_of_starts(in_range(exact_values(chain))), arrives
    except UnboundedError:
        return None, arrives


def chance_of_arriving(mdp: MDPProblem, policy: Policy) -> float:
    """The probability that an episode ever reaches an end state, on average over the starts."""
    chain = _chain_from_starts(table := tabulate(mdp), policy, 1.0)
    is_lost = ~can_reach(chain, chain.is_end)
    if not is_lost.any():
        return 1.0
    arrivals = chain.mean_by_pair(chain.is_end[chain.next_states]) * ~chain.is_end
    chances = exact_values(chain.paying(arrivals)) + table.is_end
    return min(table.mean_of_starts(chances), 1.0)


def _chain_from_starts(table: TabularMDP, policy: Policy, discount: float) -> Model:
    """States that the policy never meets become end states."""
    chain = _chain(table, Model.of(table, discount), policy)
    is_met = reachable(chain, np.isin(np.arange(chain.nb_states), table.start_numbers))
    return chain.ending_at(~is_met)


def require_probabilities(policy: object) -> None:
    if not _describes_itself(policy):
        raise TypeError(
            f"cannot tell how often a {type(policy).__name__} plays each action. Pass a "
            "RandomPolicy, PolicyFromMapping or EpsilonGreedyPolicy, or give your class the "
            "method action_probabilities(state, actions)"
        )


def _chain(table: TabularMDP, model: Model, policy: Any) -> Model:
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
    """Not so if `action_from_state` was overridden after `action_probabilities` was written."""
    for namespace in (getattr(policy, "__dict__", {}), *map(vars, type(policy).__mro__)):
        if "action_probabilities" in namespace:
            return True
        if "action_from_state" in namespace:
            return False
    return False
