"""Policy iteration: evaluate the policy, make it greedy, and repeat until it stays the same.

V = the values of the policy pi
pi(s) = the action a with the highest Q(s, a)

Here the tables are arrays. `corrections/policy_iteration.py` has the same loop on dicts.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.errors import UnboundedError, UnsureError
from ai.reinforcement.planning.exact.chains import chain_values
from ai.reinforcement.planning.exact.optimum import solve
from ai.reinforcement.planning.exact.undiscounted import with_finite_values
from ai.reinforcement.planning.exact.verification import proven_qualities, sweep_budget
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.results import LazySolution, Optimum, Solution
from ai.reinforcement.tabular_mdp import tabulate

SWEEPS_IN_AN_EVALUATION = 20  # it takes about as long as that many


@arguments.checks_keywords
@np.errstate(all="ignore")
def policy_iteration(
    mdp: MDPProblem, discount: float = 1.0, policy_mapping: Mapping[Any, Any] | None = None
) -> Solution:
    """Return the optimal values and a policy that earns them. It starts from `policy_mapping`."""
    table = tabulate(mdp)
    model = Model.of(table, discount)
    policy = model.greedy(model.rewards)
    for state, action in (policy_mapping or {}).items():
        if table.actions_from_state(state):
            policy[table.number_of[state]] = table.pair_number(state, action)

    with suppress(UnboundedError, UnsureError):  # `solve` then finds out whether there is an answer
        for _ in range(sweep_budget(model) // SWEEPS_IN_AN_EVALUATION):
            policy = with_finite_values(model, policy)
            values = chain_values(model.keeping(policy)).values
            qualities = model.qualities(values)
            # A state keeps its action in a tie, or the loop might never end.
            can_improve = model.highest(qualities) - values > 4 * ROUNDING * abs(values)
            if not can_improve.any():
                if (proven := proven_qualities(model, values)) is not None:
                    return LazySolution(table, Optimum(policy, proven))
                break
            policy = np.where(can_improve, model.greedy(qualities), policy)

    return LazySolution(table, solve(model, 0.0, policy))
