"""Questions about where actions can lead, whatever they pay."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


def distances_to(model: Model, targets: Mask, allowed: Mask | None = None) -> Floats:
    """The fewest moves that can take each state to a target, by the allowed pairs."""
    arrivals = model.arrivals
    if allowed is not None:
        arrivals = arrivals.copy()
        arrivals.data *= allowed[arrivals.indices]
        arrivals.eliminate_zeros()
    sources = model.owners.astype(arrivals.indices.dtype)[arrivals.indices]
    backwards = type(arrivals)((arrivals.data, sources, arrivals.indptr), (model.nb_states,) * 2)
    if not targets.any():
        return np.full(model.nb_states, np.inf)
    return dijkstra(backwards, indices=np.flatnonzero(targets), unweighted=True, min_only=True)


def heading(model: Model, distances: Floats, allowed: Mask | None = None) -> Indices:
    """A policy that can always get nearer, and gets as near as it can on average."""
    transitions = model.transitions
    nearest = np.minimum.reduceat(distances[transitions.indices], transitions.indptr[:-1])
    gets_nearer = nearest < distances[model.owners]
    if allowed is not None:
        gets_nearer &= allowed
    mean_distance = transitions @ np.minimum(distances, model.nb_states)
    return model.greedy(np.where(gets_nearer, -mean_distance, -np.inf))


def lasting_pairs(model: Model, allowed: Mask) -> Mask:
    """The allowed pairs from which a policy can go on playing allowed pairs for ever."""
    lasting = allowed & ~model.table.is_end[model.owners]
    is_dead = np.bincount(model.owners[lasting], minlength=model.nb_states) == 0
    lasting &= model.transitions @ is_dead.astype(float) == 0
    nb_left = np.bincount(model.owners[lasting], minlength=model.nb_states)
    dying = np.flatnonzero((nb_left == 0) & ~is_dead).tolist()
    while dying:
        state = dying.pop()
        first, last = model.arrivals.indptr[state : state + 2]
        for pair in model.arrivals.indices[first:last].tolist():
            if lasting[pair]:
                lasting[pair] = False
                nb_left[owner := model.owners[pair]] -= 1
                if nb_left[owner] == 0:
                    dying.append(owner)
    return lasting
