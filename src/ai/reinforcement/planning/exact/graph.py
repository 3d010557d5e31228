"""Questions about where actions can lead. `allowed` says which pairs may be played."""

import numpy as np

from ai.reinforcement.planning.model import Matrix, Model, sparse
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


def distances_to(model: Model, last_legs: Floats, lengths: Floats) -> Floats:
    """Return the shortest way out from each state: outcomes have `lengths`, and states
    a last leg.
    """
    if model.is_small:
        return _relaxed(last_legs, model.next_states, model.origins, lengths)
    from scipy.sparse.csgraph import dijkstra

    graph = _backwards(model, last_legs, lengths)
    return dijkstra(graph, indices=[model.nb_states], min_only=True)[:-1]


def moves_to(model: Model, targets: Mask) -> Floats:
    """Return the fewest moves that can take each state to a target."""
    last_legs, lengths = np.where(targets, 0, np.inf), np.ones(len(model.next_states))
    if model.is_small:
        return distances_to(model, last_legs, lengths)
    from scipy.sparse.csgraph import breadth_first_order

    root = model.nb_states
    order, parents = breadth_first_order(_backwards(model, last_legs, lengths), root)
    moves: Floats = np.full(root + 1, np.inf)
    moves[order] = 1
    moves[root], parents[parents < 0] = 0, root
    while (parents != root).any():
        moves, parents = moves + moves.take(parents), parents.take(parents)
    return moves[:root] - 1


def reachable(model: Model, sources: Mask) -> Mask:
    lengths = np.ones(len(model.next_states))
    if model.is_small:
        first_legs = np.where(sources, 0, np.inf)
        return np.isfinite(_relaxed(first_legs, model.origins, model.next_states, lengths))
    from scipy.sparse.csgraph import dijkstra

    graph = _graph(model, lengths)
    return np.isfinite(dijkstra(graph, indices=np.flatnonzero(sources), min_only=True))


def can_reach(model: Model, targets: Mask) -> Mask:
    return np.isfinite(moves_to(model, targets))


def heading(model: Model, targets: Mask, losses: Floats) -> tuple[Indices, Mask]:
    """Return a policy that makes for the targets by sure and cheap moves, and where it can reach
    one.

    `losses` has one for each pair. An infinite one forbids it.
    """
    counted = losses[np.isfinite(losses) & (losses > 0)]
    # Within these bounds no move is lost in the rounding of a distance.
    costs = np.clip(losses / (np.median(counted) if counted.size else 1), 1e-3, 1e3)
    costs[losses == np.inf] = np.inf
    probabilities = model.probabilities.astype(float)
    lengths = costs[model.pairs] / np.maximum(probabilities, 1e-3)
    distances = distances_to(model, np.where(targets, 0, np.inf), lengths)
    arrives, ahead = np.isfinite(distances), distances[model.next_states]
    gets_nearer = model.any_by_pair(ahead < distances[model.origins])
    ahead = np.minimum(ahead, distances.max(where=arrives, initial=0) + 1)
    left = costs + np.add.reduceat(probabilities * ahead, model.first_outcome[:-1])
    return model.greedy(np.where(gets_nearer, -left, -np.inf)), arrives


def lasting_pairs(model: Model, allowed: Mask) -> Mask:
    """Return the allowed pairs from which a policy can go on playing allowed pairs for ever."""
    is_dead = np.bincount(model.owners[allowed], minlength=model.nb_states) == 0
    lasting = allowed & ~model.any_by_pair(is_dead[model.next_states])
    nb_left = np.bincount(model.owners[lasting], minlength=model.nb_states)
    dying = np.flatnonzero((nb_left == 0) & ~is_dead).tolist()
    if not dying:
        return lasting
    order = np.argsort(model.next_states, kind="stable")
    firsts = np.searchsorted(model.next_states[order], np.arange(model.nb_states + 1)).data
    arrivals, owners = model.pairs[order].data, model.owners.data
    is_lasting, left = lasting.data, nb_left.data
    for state in dying:
        for pair in arrivals[firsts[state] : firsts[state + 1]]:
            if is_lasting[pair]:
                is_lasting[pair] = False
                left[owners[pair]] -= 1
                if left[owners[pair]] == 0:
                    dying.append(owners[pair])
    return lasting


def traps(chain: Model) -> tuple[Indices, Mask]:
    """Return the `components` of a Markov chain, and which states circle in theirs for ever."""
    never_ends = ~can_reach(chain, chain.is_end)
    labels = components(chain, never_ends)
    is_way_out = labels[chain.next_states] != labels[chain.origins]
    return labels, never_ends & ~np.isin(labels, labels[chain.origins[is_way_out]])


def components(model: Model, allowed: Mask) -> Indices:
    """For each state, return the first of those that it can reach and come back from."""
    is_used = allowed[model.pairs]
    if not is_used.any():
        return np.arange(model.nb_states)
    if not model.is_small:
        from scipy.sparse.csgraph import connected_components

        graph = _graph(model, is_used.astype(float)).copy()
        graph.sum_duplicates()
        graph.eliminate_zeros()
        _, labels = connected_components(graph, connection="strong")
        return np.unique(labels, return_index=True)[1][labels]
    reaches = np.eye(model.nb_states, dtype=bool)
    reaches[model.origins[is_used], model.next_states[is_used]] = True
    for middle in np.unique(model.owners[allowed]):
        reaches[reaches[:, middle]] |= reaches[middle]
    firsts: Indices = (reaches & reaches.T).argmax(axis=1)
    return firsts


def _relaxed(distances: Floats, near: Indices, far: Indices, lengths: Floats) -> Floats:
    """Bellman and Ford's shortest paths, along the links from `near` to `far`."""
    distances = distances.copy()
    while (is_shorter := (through := distances[near] + lengths) < distances[far]).any():
        np.minimum.at(distances, far[is_shorter], through[is_shorter])
    return distances


def _graph(model: Model, lengths: Floats) -> Matrix:
    firsts = model.first_outcome[model.first_pair]
    return sparse(lengths, model.next_states, firsts, (model.nb_states,) * 2)


def _backwards(model: Model, last_legs: Floats, lengths: Floats) -> Matrix:
    """Return every link turned round, and an added root from which the last legs set out."""
    arrivals, exits = _graph(model, lengths).tocsc(), np.flatnonzero(np.isfinite(last_legs))
    sources = np.concatenate([arrivals.indices, exits], dtype=np.int32, casting="same_kind")
    firsts, size = np.append(arrivals.indptr, len(sources)), model.nb_states + 1
    return sparse(np.concatenate([arrivals.data, last_legs[exits]]), sources, firsts, (size, size))
