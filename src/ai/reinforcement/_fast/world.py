"""A stock environment and policy, played straight from their tables.

It draws the same numbers as their methods would, and touches neither object until `hand_back`.
"""

from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ai.reinforcement._fast.storage import Storage
from ai.reinforcement._support.choosing import UNMAPPED
from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.stock import is_stock
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP, follows_its_table
from ai.reinforcement.learners.history import Tally
from ai.reinforcement.learners.job import Job
from ai.reinforcement.mdp_types import RandomPolicy
from ai.reinforcement.policies import EpsilonGreedyPolicy, PolicyFromMapping, drawn_index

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
class NumberedPolicy:
    policy_mapping: Any
    epsilons: MutableSequence[float]  # of one item, because it may change

    @property
    def epsilon(self) -> float:
        return self.epsilons[0]

    def __epsilon__(self) -> float:
        """Compiled code cannot read a property, so `epsilon_of` calls this."""
        return self.epsilons[0]


@dataclass
class NumberedWorld:
    is_end: Sequence[bool]
    first_pair: Sequence[int]
    nb_actions: Sequence[int]
    first_outcome: Sequence[int]
    last_outcome: Sequence[int]
    thresholds: Sequence[float]
    next_states: Sequence[int]
    rewards: Sequence[float]
    draws: Iterator[float]
    policy: NumberedPolicy
    policy_draws: Iterator[float]
    lowest_mapped: int  # UNMAPPED, or 0 for a policy that cannot play in a state that it lacks
    stuck_at: MutableSequence[int]
    is_counting: bool
    seen: MutableSequence[int]  # how often each outcome has come, if it is counting

    def choose(self, state: int) -> int:
        policy, nb_actions = self.policy, self.nb_actions[state]
        mapped: int = policy.policy_mapping.get(state, UNMAPPED)
        if not self.lowest_mapped <= mapped < nb_actions:
            self.stuck_at[0] = state
            raise UnplayableError
        if nb_actions == 1:
            return 0
        draw, epsilon = next(self.policy_draws), policy.epsilons[0]
        if mapped != UNMAPPED and draw >= epsilon:  # only for speed: this is the usual case
            return mapped
        return drawn_index(draw, nb_actions, mapped, epsilon)


class Binding:
    """It ties a `NumberedWorld` to the environment and the policy that it stands for."""

    def __init__(self, job: Job, storage: Storage) -> None:
        self._environment = environment = cast(EnvironmentFromMDP[Any], job.environment)
        self._policy, self._stream, self.storage = job.policy, job.stream, storage
        self.table = table = environment.table
        self._mapped_before = self._number_mapping()
        epsilons = storage.sequence(np.array([getattr(job.policy, "epsilon", 0.0)]))
        draws_at_random = isinstance(job.policy, RandomPolicy | EpsilonGreedyPolicy)
        is_counting = job.until is not None
        self.world = NumberedWorld(
            is_end=storage.sequence(table.is_end),
            first_pair=storage.sequence(table.first_pair),
            nb_actions=storage.sequence(table.first_pair[1:] - table.first_pair[:-1]),
            first_outcome=storage.sequence(table.first_outcome),
            last_outcome=storage.sequence(table.first_outcome[1:] - 1),
            thresholds=storage.thresholds(),
            next_states=storage.sequence(table.next_states),
            rewards=storage.sequence(table.rewards),
            draws=storage.draws(environment.random_stream.position),
            policy=NumberedPolicy(storage.policy_mapping(self._mapped_before.copy()), epsilons),
            policy_draws=storage.draws(self._stream.position),
            lowest_mapped=UNMAPPED if draws_at_random else 0,
            stuck_at=storage.sequence(np.zeros(1, dtype=np.int32)),
            is_counting=is_counting,
            seen=storage.sequence(np.zeros(len(table.rewards) if is_counting else 0, np.int64)),
        )

    def tally(self) -> Tally:
        """The table only names the outcomes that came. Its probabilities are not read."""
        table, counts = self.table, np.asarray(self.world.seen, dtype=float)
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
        rewards_seen = means, variances, lowest, highest
        return Tally(
            table.states, table.actions, states, actions, next_states, totals, *rewards_seen
        )

    def hand_back(self) -> None:
        """Leave the environment and the policy as if their own methods had played."""
        table, world = self.table, self.world
        self._environment.random_stream.move_to(self.storage.position(world.draws))
        self._stream.move_to(self.storage.position(world.policy_draws))
        mapped = self.storage.mapped_actions(world.policy.policy_mapping)
        changed = np.flatnonzero(mapped != self._mapped_before)
        for state, action in zip(changed.tolist(), mapped[changed].tolist(), strict=True):
            if 0 <= action < len(table.actions[state]):
                self._policy.policy_mapping[table.states[state]] = table.actions[state][action]
        if hasattr(self._policy, "epsilon"):
            self._policy.epsilon = float(world.policy.epsilon)

    def raise_policys_error(self) -> None:
        state, actions = (
            each[self.world.stuck_at[0]] for each in (self.table.states, self.table.actions)
        )
        self._policy.action_from_state(state, actions)
        raise IndexError(f"the learner's rule mapped state {state!r} to an action that it lacks")

    def _number_mapping(self) -> Any:
        mapped = np.full(len(self.table.states), UNMAPPED, np.int32)
        if isinstance(self._policy, PolicyFromMapping):
            for state, action in self._policy.policy_mapping.items():
                if (number := self.table.number_of.get(state)) is not None:
                    actions, wanted = self.table.actions[number], plain(action)
                    mapped[number] = actions.index(wanted) if wanted in actions else UNPLAYABLE
        return mapped
