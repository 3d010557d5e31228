"""A stock environment and policy, played straight from their tables.

It draws the same numbers as their methods would, and touches neither object until `hand_back`.
"""

from bisect import bisect
from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ai.reinforcement._support.choosing import UNMAPPED, drawn_index
from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import is_stock
from ai.reinforcement.engine.storage import Storage
from ai.reinforcement.engine.tally import Tally
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP, follows_its_table
from ai.reinforcement.mdp_types import RandomPolicy
from ai.reinforcement.policies import EpsilonGreedyPolicy, PolicyFromMapping

UNPLAYABLE = -2


class UnplayableError(Exception):
    """The policy has no valid action for a state that was reached."""


def has_tables(environment: object, policy: object) -> bool:
    return (
        any(is_stock(policy, cls) for cls in (EpsilonGreedyPolicy, RandomPolicy, PolicyFromMapping))
        and type(getattr(policy, "policy_mapping", {})) is dict
        and follows_its_table(environment)
    )


@dataclass
class TablePolicy:
    mapped: MutableSequence[int]
    epsilon: MutableSequence[float]  # of one item, because it may change
    draws: Iterator[float]
    tie_draws: Iterator[float]

    def get_epsilon(self) -> float:
        return self.epsilon[0]

    def set_epsilon(self, epsilon: float) -> None:
        self.epsilon[0] = epsilon


@dataclass
class TableWorld:
    is_end: Sequence[bool]
    first_pair: Sequence[int]
    nb_actions: Sequence[int]
    first_outcome: Sequence[int]
    last_outcome: Sequence[int]
    thresholds: Sequence[float]
    next_states: Sequence[int]
    rewards: Sequence[float]
    draws: Iterator[float]
    policy: TablePolicy
    stuck_at: MutableSequence[int]
    is_counting: bool
    seen: MutableSequence[int]  # how often each outcome has come, if it is counting

    def begin(self, start: int) -> tuple[int, int]:
        return start, self.choose(start)

    def move(self, state: int, action: int) -> tuple[int, float]:
        pair = self.first_pair[state] + action
        outcome, last = self.first_outcome[pair], self.last_outcome[pair]
        if outcome != last:
            outcome = bisect(self.thresholds, next(self.draws), outcome, last)
        if self.is_counting:
            self.seen[outcome] += 1
        return self.next_states[outcome], self.rewards[outcome]

    def choose(self, state: int) -> int:
        policy = self.policy
        mapped, nb_actions = policy.mapped[state], self.nb_actions[state]
        if not UNMAPPED <= mapped < nb_actions:
            self.stuck_at[0] = state
            raise UnplayableError
        if nb_actions == 1:
            return 0
        return drawn_index(next(policy.draws), nb_actions, mapped, policy.epsilon[0])

    imagine = choose


class TableBinding:
    """Ties a `TableWorld` to the objects that it stands for."""

    def __init__(
        self,
        environment: EnvironmentFromMDP[Any],
        policy: Any,
        storage: Storage,
        *,
        is_counting: bool,
    ) -> None:
        self._environment, self._policy, self.storage = environment, policy, storage
        self.numbering = table = environment.table
        self.states, self.actions = table.states, table.actions
        self._stream = policy_stream(policy)
        self._mapped_before = self._number_mapping()
        draws = storage.draws(self._stream.position)
        self.policy = TablePolicy(
            storage.vector(self._mapped_before.copy()),
            storage.vector(np.array([getattr(policy, "epsilon", 0.0)])),
            draws,
            tie_draws=draws if hasattr(policy, "random_stream") else storage.zero_draws(),
        )
        self.world = TableWorld(
            is_end=storage.sequence(table.is_end),
            first_pair=storage.sequence(table.first_pair),
            nb_actions=storage.sequence(table.first_pair[1:] - table.first_pair[:-1]),
            first_outcome=storage.sequence(table.first_outcome),
            last_outcome=storage.sequence(table.first_outcome[1:] - 1),
            thresholds=storage.thresholds(table),
            next_states=storage.sequence(table.next_states),
            rewards=storage.sequence(table.rewards),
            draws=storage.draws(environment.random_stream.position),
            policy=self.policy,
            stuck_at=storage.sequence(np.zeros(1, dtype=np.int32)),
            is_counting=is_counting,
            seen=storage.sequence(np.zeros(len(table.rewards) if is_counting else 0, np.int64)),
        )

    def number(self, state: Any) -> int:
        return self.numbering.number_of[state]

    def tally(self) -> Tally:
        """The table only names the outcomes that came. Its probabilities are not read."""
        table, counts = self.numbering, np.asarray(self.world.seen, dtype=float)
        seen = np.flatnonzero(counts)
        pairs = np.searchsorted(table.first_outcome, seen, side="right") - 1
        # Outcomes that differ only in their reward make one row.
        keys = pairs * len(table.states) + table.next_states[seen]
        keys, rows = np.unique(keys, return_inverse=True)
        counts, rewards = counts[seen], table.rewards[seen]
        lowest, highest = np.full(len(keys), np.inf), np.full(len(keys), -np.inf)
        np.minimum.at(lowest, rows, rewards)
        np.maximum.at(highest, rows, rewards)
        totals = np.bincount(rows, counts).astype(float)
        means = lowest + np.bincount(rows, counts * (rewards - lowest[rows])) / totals
        variances = np.bincount(rows, counts * (rewards - means[rows]) ** 2) / totals
        pairs, next_states = np.divmod(keys, len(table.states))
        states = np.searchsorted(table.first_pair, pairs, side="right") - 1
        actions = pairs - table.first_pair[states]
        return Tally(states, actions, next_states, totals, means, variances, lowest, highest)

    def hand_back(self) -> None:
        """Leave the environment and the policy as if their own methods had played."""
        self._environment.random_stream.move_to(self.storage.position(self.world.draws))
        self._stream.move_to(self.storage.position(self.policy.draws))
        mapped = np.asarray(getattr(self.policy.mapped, "values", self.policy.mapped))
        changed = np.flatnonzero(mapped != self._mapped_before)
        for state, action in zip(changed.tolist(), mapped[changed].tolist(), strict=True):
            if 0 <= action < len(self.actions[state]):
                self._policy.policy_mapping[self.states[state]] = self.actions[state][action]
        if hasattr(self._policy, "epsilon"):
            self._policy.epsilon = float(self.policy.get_epsilon())

    def let_policy_complain(self) -> None:
        state = self.world.stuck_at[0]
        self._policy.action_from_state(self.states[state], self.actions[state])
        raise IndexError(
            f"the learner's rule mapped state {self.states[state]!r} to action number "
            f"{self.policy.mapped[state]}, but it has {len(self.actions[state])} actions"
        )

    def _number_mapping(self) -> Any:
        draws_at_random = isinstance(self._policy, RandomPolicy | EpsilonGreedyPolicy)
        mapped = np.full(len(self.states), UNMAPPED if draws_at_random else UNPLAYABLE, np.int32)
        if isinstance(self._policy, PolicyFromMapping):
            for state, action in self._policy.policy_mapping.items():
                if (number := self.numbering.number_of.get(state)) is not None:
                    actions, wanted = self.actions[number], plain(action)
                    mapped[number] = actions.index(wanted) if wanted in actions else UNPLAYABLE
        return mapped


def policy_stream(policy: object) -> RandomStream:
    """The policy's generator. Rules that need draws get a fixed one if it has none."""
    stream = getattr(policy, "random_stream", None)
    return stream if isinstance(stream, RandomStream) else RandomStream.from_seed(0, "learner")
