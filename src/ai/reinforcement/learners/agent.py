"""What the update rule of a learner works on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import count
from math import floor, inf, isfinite
from typing import Any, TypeAlias

from ai.reinforcement.learners.errors import DIVERGED
from ai.reinforcement.learners.options import Decay
from ai.reinforcement.mdp_types import Action, QualitiesMapping, State

PairTable: TypeAlias = dict[Any, dict[Any, Any]]
"""table[state][action]. A terminal state has the row {None: 0.0}, so it needs no special case."""
TransitionTable: TypeAlias = dict[tuple[Any, Any, Any], Any]  # table[state, action, next_state]
Frames: TypeAlias = list[tuple[Any, Any, float, Any]]  # (state, action, reward, next_state)


def quality_table() -> Any:
    """Declare a `PairTable` whose entries start at the run's `initial_quality`."""
    return field(default_factory=dict, metadata={"kind": "qualities"})


def per_pair(first: float) -> Any:
    """Declare a `PairTable` whose entries start at `first`."""
    return field(default_factory=dict, metadata={"kind": "pairs", "first": first})


def per_transition(number_type: type[float]) -> Any:
    """Declare a `TransitionTable` whose entries start at 0."""
    metadata = {"kind": "transitions", "number_type": number_type}
    return field(default_factory=partial(defaultdict, number_type), metadata=metadata)


def frames() -> Any:
    """Declare a list of `Frames`. A rule may append at most one frame for each step."""
    return field(default_factory=list, metadata={"kind": "frames"})


@dataclass(kw_only=True)
class Agent:
    """A learner subclasses this, writes `learn`, and declares any other table as a field."""

    uses_next_action = False
    """If this is true, `learn` is called after the next action has been chosen."""
    updates_policy = False
    """If this is true, each update makes the policy greedy in that state."""
    needs_whole_episodes = False

    discount: float
    step_size: Decay
    policy: Any
    draws: Iterator[float]
    """Random numbers in [0, 1), from the policy's generator."""
    tie_draws: Iterator[float]
    """The same numbers, or always 0 if the policy has no generator."""
    qualities: PairTable = quality_table()
    counts: PairTable = per_pair(0.0)  # the updates of each pair

    def learn(
        self, state: State, action: Action, reward: float, next_state: State, next_action: Action
    ) -> None:
        """Learn from one transition. `next_action` is known only if `uses_next_action` is true."""

    def finish_episode(self, last_state: State, last_action: Action) -> None:
        """Learn what had to wait. After a truncation, `last_state` is not terminal."""

    def move_towards(self, state: State, action: Action, target: float) -> None:
        """Q(s, a) += alpha * (target - Q(s, a))"""
        row, counts = self.qualities[state], self.counts[state]
        row[action] += self.step_size.at(counts[action]) * (target - row[action])
        counts[action] += 1.0
        if self.updates_policy:
            self.policy.policy_mapping[state] = best_action(row, next(self.tie_draws))

    def expected_quality(self, state: State) -> float:
        """Return the mean Q-value of the state's actions, under the epsilon-greedy policy."""
        row, mapping = self.qualities[state], self.policy.policy_mapping
        epsilon, nb_actions, expected = epsilon_of(self.policy), len(row), 0.0
        is_uniform = nb_actions == 1 or state not in mapping
        for action in row.keys():
            if is_uniform:
                probability = 1 / nb_actions
            elif action == mapping[state]:
                probability = 1 - epsilon
            else:
                probability = epsilon / (nb_actions - 1)
            expected += probability * row[action]
        return expected

    def make_greedy(self, state: State) -> None:
        self.policy.policy_mapping[state] = best_action(self.qualities[state], next(self.tie_draws))


def best_action(row: dict[Any, float], draw: float) -> Any:
    """Return the action with the highest Q-value. `draw` chooses among the actions that tie."""
    best, highest, is_tied = None, -inf, False
    for action, quality in row.items():
        if quality >= highest:
            is_tied = quality == highest
            best, highest = action, quality
    return _drawn_among(row, highest, draw) if is_tied else best


def _drawn_among(row: dict[Any, float], highest: float, draw: float) -> Any:
    tied = []
    for action, quality in row.items():
        if quality == highest:
            tied.append(action)
    return tied[floor(draw * len(tied))]


def tried_qualities(
    agent: Agent, state_numbers: Mapping[Any, int] | None
) -> tuple[QualitiesMapping[Any], dict[str, TransitionTable]]:
    """Return the Q-values of the pairs that were tried, and any tables of transitions by name."""
    numbers = state_numbers or dict(zip(agent.qualities, count()))
    qualities, transitions = {}, {}
    for state in sorted(agent.qualities, key=numbers.__getitem__):
        for action, quality in agent.qualities[state].items():
            if not isfinite(quality):
                raise ValueError(DIVERGED)
            if agent.counts[state][action]:
                qualities[state, action] = quality
    for table in fields(agent):
        if table.metadata.get("kind") == "transitions":
            entries, ranks = getattr(agent, table.name), dict(zip(qualities, count()))
            keys = sorted(entries, key=lambda key: (ranks.get(key[:2], -1), numbers[key[2]]))
            transitions[table.name] = {key: entries[key] for key in keys}
    return qualities, transitions


def epsilon_of(policy: Any) -> float:
    return getattr(policy, "epsilon", 0.0)
