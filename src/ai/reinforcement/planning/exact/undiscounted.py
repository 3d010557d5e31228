"""What planning needs at discount 1, where a policy that never ends may have no value at all."""

import numpy as np

from ai.reinforcement.planning.errors import UnboundedError
from ai.reinforcement.planning.exact.circuits import Circuits
from ai.reinforcement.planning.exact.graph import can_reach, heading, lasting_pairs, traps
from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import Indices, Mask


def refuse_rewarding_circuits(model: Model) -> None:
    """Improvement would find them too, unless their rewards are tiny beside the values."""
    goes_on = ~model.any_by_pair(model.is_end[model.next_states])
    if (pays := goes_on & (model.rewards > 0)).any():
        circuits = Circuits(model, goes_on & (model.rewards >= 0))
        for label in circuits.labels[model.owners[pays & circuits.is_inside]]:
            raise UnboundedError.on(
                model.named(circuits.labels == label), "a policy earns for ever"
            )


def waiting(model: Model) -> tuple[Indices, Mask]:
    """Return a policy whose rewards are 0 for ever, and the states from which there is one."""
    is_free = lasting_pairs(model, model.rewards == 0)
    policy = model.greedy(is_free.astype(float))
    return policy, is_free[policy]


def with_finite_values(model: Model, policy: Indices | None) -> Indices:
    """Repair a policy so that it ends, or else loops for free. With a discount, any will do."""
    if model.discount < 1:
        return model.greedy(model.rewards) if policy is None else policy
    if policy is not None and (ends := can_reach(model.keeping(policy), model.is_end)).all():
        return policy
    free_policy, can_wait = waiting(model)
    is_safe = model.is_end | (can_wait & ~can_reach(model, model.is_end))
    costs = np.maximum(-model.rewards.astype(float), 0)
    repaired, arrives = heading(model, is_safe, costs)
    if not arrives.all():
        labels, is_trapped = traps(model.keeping(repaired))
        cycle = labels == labels[is_trapped & ~arrives][0]
        raise UnboundedError.on(model.named(cycle), "no policy escapes the cycle")
    repaired = np.where(is_safe, free_policy, repaired)
    return repaired if policy is None else np.where(ends, policy, repaired)


def arriving(model: Model, policy: Indices, is_tied: Mask) -> Indices:
    """Where an optimal policy loops although ending earns as much, make it end."""
    ends = can_reach(model.keeping(policy), model.is_end)
    if ends.all():
        return policy
    ending, arrives = heading(model, ends, np.where(is_tied, 0, np.inf))
    return np.where(ends | ~arrives, policy, ending)


def without_traps(model: Model) -> tuple[Model, Indices, Mask]:
    """Make terminal states of those from which every policy risks endless costs.

    Return that MDP, in which no pair leads to one of them, the pairs that it keeps, and them.
    """
    _, can_wait = waiting(model)
    is_trapped = ~can_reach(model, can_wait)
    allowed = np.ones(len(model.rewards), dtype=bool)
    # A trap with a positive reward is left for the planner to name.
    if not (is_trapped[model.owners] & (model.rewards > 0)).any():
        while is_trapped[model.owners[allowed]].any():
            allowed = lasting_pairs(model, allowed & ~is_trapped[model.owners])
            is_trapped = ~can_reach(model.keeping(np.flatnonzero(allowed)), can_wait)
    is_doomed = np.bincount(model.owners, allowed) == 0
    allowed[model.first_pair[:-1][is_doomed]] = True
    pairs = np.flatnonzero(allowed)
    return model.keeping(pairs).ending_at(is_doomed), pairs, is_doomed
