"""Policy evaluation: apply the policy's Bellman backup to every state, until no value changes.

Q(s, a) = r(s, a) + gamma * sum(P(s' | s, a) * V(s') for each next state s')
V(s) = sum(pi(a | s) * Q(s, a) for a in actions(s))
"""

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem, Policy
from ai.reinforcement.planning.exact.chains import exact_values
from ai.reinforcement.planning.exact.verification import proven_qualities, sweep_budget
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.policy_chain import chain_of
from ai.reinforcement.planning.results import Evaluation, in_range, named_qualities, named_values
from ai.reinforcement.tabular_mdp import tabulate


@arguments.checks_keywords
@np.errstate(all="ignore")
def evaluate_policy(mdp: MDPProblem, policy: Policy, discount: float = 1.0) -> Evaluation:
    """Return the value of each state under the policy, and the Q-value of each action."""
    table = tabulate(mdp)
    model = Model.of(table, discount)
    chain = chain_of(table, model, policy)  # its one action in each state is to follow the policy

    values = np.zeros(chain.nb_states)
    for _ in range(sweep_budget(chain)):
        new_values = chain.qualities(values)
        if (new_values == values).all():
            break
        values = new_values

    proven = proven_qualities(chain, values)
    values = in_range(exact_values(chain)) if proven is None else proven
    qualities = in_range(model.qualities(values))
    return Evaluation(named_values(table, values), named_qualities(table, qualities))
