"""Value iteration: apply the Bellman backup to every state, until no value changes.

Q(s, a) = r(s, a) + gamma * sum(P(s' | s, a) * V(s') for each next state s')
V(s) = max(Q(s, a) for a in actions(s))

Here the tables are arrays. `corrections/value_iteration.py` has the same loop on dicts.
"""

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.exact.optimum import solve, solve_around_traps
from ai.reinforcement.planning.exact.verification import proven_qualities, sweep_budget
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.results import LazySolution, Optimum, Solution
from ai.reinforcement.tabular_mdp import tabulate


@arguments.checks_keywords
@np.errstate(all="ignore")
def value_iteration(
    mdp: MDPProblem, discount: float = 1.0, tolerance: float = 1e-9, *, allow_traps: bool = False
) -> Solution:
    """Return the optimal values to within `tolerance`, and a policy that earns them.

    With `allow_traps`, a state that cannot avoid endless costs has the value `-inf`. That is an
    error only in a start state.
    """
    tolerance = arguments.positive("tolerance", tolerance)
    table = tabulate(mdp)
    model = Model.of(table, discount)

    values = np.zeros(model.nb_states)
    for _ in range(sweep_budget(model)):
        new_values = model.highest(model.qualities(values))
        if (new_values == values).all():
            break
        values = new_values

    qualities = proven_qualities(model, values, tolerance)
    if qualities is not None:
        return LazySolution(table, Optimum(model.greedy(qualities), qualities))
    if allow_traps:
        return LazySolution(table, solve_around_traps(model, table.start_numbers, tolerance))
    return LazySolution(table, solve(model, tolerance))
