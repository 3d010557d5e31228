"""Fast ways to solve (I - gamma * P) x = b in floating point. None is trusted: see `chains.py`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.exact.graph import moves_to
from ai.reinforcement.planning.model import SMALL, Matrix, Model
from ai.reinforcement.tabular_mdp import Floats, Mask

BLOCK = 48
HUB_LINKS = 30  # a state with more is a hub: a few of them add little to the factors


class Solver(NamedTuple):
    solve: Callable[[Floats], Floats]
    is_direct: bool = True
    """Whether small entries of x are as precise as large ones."""


def solvers(chain: Model, is_over: Mask) -> Iterator[Solver]:
    """Yield the solvers worth trying, the likeliest first. Where it `is_over`, x is b."""
    size, states = chain.nb_states, np.arange(chain.nb_states, dtype=np.int32)
    shares = chain.discount * chain.probabilities * (chain.next_states != chain.origins)
    leaving = 1 - chain.discount + np.bincount(chain.origins, shares, size)
    moves = (shares > 0) & ~is_over[chain.origins] & ~is_over[chain.next_states]
    entries = np.concatenate([-shares[moves], np.where(is_over, 1, leaving)])
    rows = np.concatenate([chain.origins[moves], states])
    columns = np.concatenate([chain.next_states[moves].astype(np.int32), states])
    if chain.is_small:
        dense = np.bincount(rows * size + columns, entries, size**2).reshape(size, size)
        with suppress(np.linalg.LinAlgError):
            yield Solver(_by_blocks(dense.astype(float, copy=False)))
        return

    from scipy.sparse import csr_array

    system = csr_array((entries, (rows, columns)), (size, size))
    if not _has_sparse_factors(system):
        yield _iterative(system, moves_to(chain, is_over if is_over.any() else states == 0))
    with suppress(RuntimeError):  # singular, to floating point
        yield Solver(_factorised(system, "COLAMD"))


def _by_blocks(system: Floats) -> Callable[[Floats], Floats]:
    """Gauss's elimination, a block of states at a time, skipping the zeros. It needs only NumPy."""
    steps = []
    for first in range(0, len(system), BLOCK):
        own, rest = slice(first, first + BLOCK), first + BLOCK
        # Transposed, the diagonal leads each column, and LAPACK swaps no rows.
        inverse = np.linalg.inv(system[own, own].T).T
        below = rest + np.flatnonzero(system[rest:, own].any(axis=1))
        right = rest + np.flatnonzero(system[own, rest:].any(axis=0))
        down, across = system[below, own], inverse @ system[own, right]
        system[np.ix_(below, right)] -= down @ across
        steps.append((own, inverse, below, down, right, across))

    def solve(rights: Floats) -> Floats:
        solution = rights.astype(float)
        for own, inverse, below, down, _, _ in steps:
            solution[own] = inverse @ solution[own]
            solution[below] -= down @ solution[own]
        for own, _, _, _, right, across in reversed(steps):
            solution[own] -= across @ solution[right]
        return solution

    return solve


def _has_sparse_factors(system: Matrix) -> bool:
    """Chains and flat grids do. Anything better linked is shallow, and is quick to iterate."""
    from scipy.sparse.csgraph import connected_components, dijkstra

    size, links = system.shape[0], abs(system) + abs(system.T)
    is_hub = np.diff(links.indptr) > HUB_LINKS
    if system.nnz <= 2 * size or is_hub.sum() ** 2 > 4 * size:
        return bool(system.nnz <= 2 * size or size < 3 * SMALL)
    links = links[~is_hub][:, ~is_hub]
    _, labels = connected_components(links, directed=False)
    members = np.flatnonzero(labels == np.bincount(labels).argmax())
    depth = dijkstra(links, indices=members[0], unweighted=True)[members].max()
    return bool(len(members) < 3 * SMALL or depth**2 >= len(members) / 2)


def _factorised(system: Matrix, ordering: str) -> Callable[[Floats], Floats]:
    from scipy.sparse.linalg import splu

    factors = splu(system.T, ordering, diag_pivot_thresh=0, relax=1, panel_size=4)  # type: ignore[call-overload]
    return lambda rights: factors.solve(rights, "T")


def _iterative(system: Matrix, distances: Floats) -> Solver:
    """BiCGSTAB, helped by a sweep that begins at the states nearest to the end."""
    from scipy.sparse import tril
    from scipy.sparse.linalg import LinearOperator, bicgstab

    order = np.argsort(distances, kind="stable")
    nb_iterations = 100 + 5 * int(distances.max(where=np.isfinite(distances), initial=0))
    system = system[order][:, order]
    sweep = _factorised(tril(system, format="csr"), "NATURAL")
    helper = LinearOperator(system.shape, sweep, dtype=np.float64)

    def solve(rights: Floats) -> Floats:
        scale, solution = abs(rights).max() or 1, np.empty_like(rights)
        solution[order], _ = bicgstab(
            system, rights[order] / scale, rtol=1e-8, maxiter=nb_iterations, M=helper
        )
        return scale * solution

    return Solver(solve, is_direct=False)
