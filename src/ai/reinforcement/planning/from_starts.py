"""What a policy achieves from the start states. The states that it never reaches do not count."""

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem, Policy
from ai.reinforcement.planning.errors import UnboundedError
from ai.reinforcement.planning.exact.chains import exact_values
from ai.reinforcement.planning.exact.graph import can_reach, reachable
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.policy_chain import chain_of
from ai.reinforcement.planning.results import in_range
from ai.reinforcement.tabular_mdp import TabularMDP, tabulate


@arguments.checks_keywords
def value_from_starts(
    mdp: MDPProblem, policy: Policy, discount: float = 1.0
) -> tuple[float | None, bool]:
    """Return what the policy earns from the starts on average, and whether it is sure to arrive.

    States that it never meets do not count. The value is None if it has no finite limit.
    """
    chain = _chain_from_starts(table := tabulate(mdp), policy, discount)
    arrives = bool(can_reach(chain, chain.is_end).all())
    try:
        return table.mean_of_starts(in_range(exact_values(chain))), arrives
    except UnboundedError:
        return None, arrives


def chance_of_arriving(mdp: MDPProblem, policy: Policy) -> float:
    """Return the probability that an episode ever reaches a terminal state, on average over
    the starts.
    """
    chain = _chain_from_starts(table := tabulate(mdp), policy, 1.0)
    is_lost = ~can_reach(chain, chain.is_end)
    if not is_lost.any():
        return 1.0
    arrivals = chain.mean_by_pair(chain.is_end[chain.next_states]) * ~chain.is_end
    chances = exact_values(chain.with_rewards(arrivals)) + table.is_end
    return min(table.mean_of_starts(chances), 1.0)


def _chain_from_starts(table: TabularMDP, policy: Policy, discount: float) -> Model:
    """States that the policy never meets become terminal states."""
    chain = chain_of(table, Model.of(table, discount), policy)
    is_met = reachable(chain, np.isin(np.arange(chain.nb_states), table.start_numbers))
    return chain.ending_at(~is_met)
