"""Value iteration: apply the Bellman backup until the values are provably right.

    V(s) <- max over a of Q(s, a)        Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')

If a backup changes the values by d, then both the optimal values and those of the greedy policy
exceed the new ones by between min(d) and max(d), times gamma / (1 - gamma). That is the stop test.
Between these backups come cheaper sweeps.

At discount 1 there is no such bound, so the work goes to policy iteration, which is exact.
"""

import numpy as np

from ai.reinforcement import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.policy_iteration import improve_until_stable
from ai.reinforcement.planning.results import LazySolution, Solution
from ai.reinforcement.planning.sweeps import OrderedSweeps, sweep_policy


def value_iteration(mdp: MDPProblem, discount: float = 1.0, tolerance: float = 1e-9) -> Solution:
    """The optimal values to within `tolerance`, and a policy that earns them."""
    discount = arguments.fraction("discount", discount)
    tolerance = arguments.positive("tolerance", tolerance)
    return solve(Model.of(mdp), discount, tolerance)


def solve(model: Model, discount: float, tolerance: float = 1e-9) -> LazySolution:
    if discount == 1:
        return improve_until_stable(model, discount, None)
    horizon = discount / (1 - discount)
    policy = model.greedy(model.rewards)
    # From below, every sweep raises the values, which guarantees that they converge.
    values = np.where(model.table.is_end, 0.0, model.rewards[policy].min() / (1 - discount))
    sources, ordered = None, None

    for _ in range(min(5 + model.nb_states // 50, 100)):
        qualities = model.qualities(values, discount)
        rounding = ROUNDING * abs(values).max()
        policy = model.improve(policy, qualities, rounding)
        change = qualities[policy] - values
        values, low, high = qualities[policy], change.min(), change.max()
        if (high - low + 2 * rounding) * horizon <= tolerance:
            return LazySolution(model.table, qualities + np.clip(0, low, high) * horizon, policy)
        if high - low <= 4 * rounding:
            break

        if ordered is None:
            sources = change >= (low + high) / 2 if sources is None else sources
            values, settled = sweep_policy(model, policy, values, discount, (high - low) / 100)
            ordered = None if settled else OrderedSweeps(model, discount, sources)
        if ordered is not None:
            values = ordered.sweep(values, goal=tolerance / horizon / 2)

    # The discount is so near 1 that sweeps crawl, or that rounding hides the bound.
    return improve_until_stable(model, discount, policy)
