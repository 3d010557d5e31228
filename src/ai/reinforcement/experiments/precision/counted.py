"""The MDP that the frames of a run suggest."""

from typing import Any

import numpy as np

from ai.reinforcement.learners.history import Tally
from ai.reinforcement.tabular_mdp import Arrays, Floats, TabularMDP


class Counted:
    """Its pairs are those that were tried. A state with none is taken for a terminal state."""

    def __init__(self, tally: Tally) -> None:
        met, numbers = np.unique(np.append(tally.states, tally.next_states), return_inverse=True)
        origins, next_states = np.split(numbers, 2)
        idle = np.setdiff1d(np.arange(len(met)), origins)  # each gets a pair that stays put
        order = np.argsort(np.append(origins, idle), kind="stable")

        def column(seen: Any, for_idle: Any) -> Any:
            return np.append(seen, np.broadcast_to(for_idle, len(idle)))[order]

        origins, actions = column(origins, idle), column(tally.actions, -1)
        counts = column(tally.counts, 1.0)
        is_first = (np.diff(origins, prepend=-1) != 0) | (np.diff(actions, prepend=-2) != 0)
        first_outcome = np.append(np.flatnonzero(is_first), len(origins))
        owners, self.is_tried = origins[is_first], actions[is_first] >= 0
        self.tries: Floats = np.add.reduceat(counts, first_outcome[:-1])
        self.reward_variances: Floats = column(tally.variances, 0.0)
        self.lowest_rewards: Floats = column(tally.lowest_rewards, 0.0)
        self.highest_rewards: Floats = column(tally.highest_rewards, 0.0)

        self.offered = [tally.action_names[state] for state in met.tolist()]
        tried: list[list[Any]] = [[] for _ in self.offered]
        for owner, action in zip(owners.tolist(), actions[is_first].tolist(), strict=True):
            if action >= 0:
                tried[owner].append(self.offered[owner][action])
        arrays = Arrays(
            list(map(tuple, tried)),
            np.searchsorted(owners, np.arange(len(met) + 1)),
            first_outcome,
            column(next_states, idle),
            counts / np.repeat(self.tries, np.diff(first_outcome)),
            column(tally.rewards, 0.0),
        )
        self.mdp = TabularMDP([tally.state_names[state] for state in met.tolist()], arrays)

    def untried(self) -> list[tuple[Any, Any]]:
        rows = zip(self.mdp.states, self.offered, self.mdp.actions, strict=True)
        return [
            (state, action)
            for state, offered, tried in rows
            if len(tried) < len(offered)
            for action in offered
            if action not in tried
        ]
