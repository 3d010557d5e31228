"""The exact values of a Markov chain, which is what an MDP becomes once its policy is fixed.

V = r + gamma * P V
"""

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import bicgstab, splu

from ai.reinforcement.planning.model import ROUNDING, Matrix
from ai.reinforcement.tabular_mdp import Floats, Indices, TabularMDP

ALWAYS_FACTORISED = 1_000  # states


class UnboundedError(ValueError):
    """At discount 1, a cycle that never ends keeps paying or costing."""

    @staticmethod
    def on(table: TabularMDP, cycle: Indices, what_happens: str) -> "UnboundedError":
        names = ", ".join(repr(table.states[state]) for state in cycle[:10])
        return UnboundedError(
            f"at discount 1 the total reward has no finite limit: {what_happens} through "
            f"{names}{' and others' if len(cycle) > 10 else ''}. Use a discount below 1"
        )


def chain_values(
    table: TabularMDP, chain: Matrix, rewards: Floats, discount: float, complaint: str
) -> Floats:
    """`complaint` says in the error what an endless cycle with rewards would mean."""
    solved = ~table.is_end
    if discount == 1:
        traps = trap_numbers(chain)
        for state in np.flatnonzero((traps >= 0) & (rewards != 0)):
            raise UnboundedError.on(table, np.flatnonzero(traps == traps[state]), complaint)
        solved = traps < 0
    values = np.zeros(len(rewards))
    if rewards[solved].any():
        system = eye_array(solved.sum()) - discount * chain[solved][:, solved]
        values[solved] = _solve(system, rewards[solved]) + 0.0
    return values


def trap_numbers(chain: Matrix) -> Indices:
    """Number the sets of states that circle for ever once entered. Other states get -1."""
    chain = chain.copy()
    chain.sum_duplicates()
    _, components = connected_components(chain, connection="strong")
    sources, targets = chain.nonzero()
    leaky = components[sources[components[sources] != components[targets]]]
    return np.where(np.isin(components, leaky), -1, components)


def _solve(system: Matrix, rewards: Floats) -> Floats:
    # Where states are richly linked, the factors of the matrix are dense and take minutes.
    # Those are the very chains on which iterating reaches the limit of floating point at once.
    if len(rewards) > ALWAYS_FACTORISED:
        values = np.zeros(len(rewards))
        with np.errstate(all="ignore"):
            for _ in range(3):
                residual = rewards - system @ values
                scale = abs(residual).max()
                if scale <= 4 * ROUNDING * abs(values).max():
                    return values
                step, failed = bicgstab(system, residual / scale, rtol=1e-9, maxiter=100)
                if failed:
                    break
                values += scale * step
    factors = splu(system.tocsc())
    values = factors.solve(rewards)
    return values + factors.solve(rewards - system @ values)  # wins back digits lost on long chains
