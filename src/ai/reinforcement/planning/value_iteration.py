"""Value iteration: apply the Bellman backup until the values are provably right.

    V(s) <- max over a of Q(s, a)        Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')

Where sweeps would crawl or can prove nothing, and on small problems, policy iteration finishes the
work exactly.

The plain version is `corrections/value_iteration.py`.
"""

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.exact.graph import can_reach
from ai.reinforcement.planning.exact.undiscounted import without_traps
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.policy_iteration import solve
from ai.reinforcement.planning.results import LazySolution, Optimum, Solution
from ai.reinforcement.tabular_mdp import tabulate


@arguments.checks_keywords
def value_iteration(
    mdp: MDPProblem, discount: float = 1.0, tolerance: float = 1e-9, *, allow_traps: bool = False
) -> Solution:
    """The optimal values to within `tolerance`, and a policy that earns them.

    With `allow_traps`, a state that cannot escape paying for ever is worth `-inf`, and is an
    error only if it is a start.
    """
    tolerance = arguments.positive("tolerance", tolerance)
    model = Model.of(table := tabulate(mdp), discount)
    if allow_traps and discount == 1 and not can_reach(model, model.is_end).all():
        safe, pairs, is_doomed = without_traps(model)
        if not is_doomed[table.start_numbers].any():
            optimum, qualities = solve(safe, tolerance), np.empty(len(model.rewards))
            qualities.fill(-np.inf)
            qualities[pairs] = np.where(is_doomed[safe.owners], -np.inf, optimum.qualities)
            return LazySolution(table, Optimum(pairs[optimum.policy], qualities))
    return LazySolution(table, solve(model, tolerance))
