"""The tables that an agent may declare, and their plain Python form."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, fields
from functools import partial
from itertools import chain, repeat
from math import floor
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement.tabular_mdp import TabularMDP

Number = TypeVar("Number", int, float)
PairTable: TypeAlias = list[list[Number]]  # table[state][action]
TransitionTable: TypeAlias = dict[tuple[int, int, int], Number]  # [state, action, next_state]
Frames: TypeAlias = list[tuple[int, int, float, int]]  # (state, action, reward, next_state)


def argmax(row: list[float], draw: float) -> int:
    """The action of highest quality. A uniform draw picks among exact ties."""
    best = max(row)
    action = row.index(best)
    if (nb_tied := row.count(best)) > 1:
        for _ in range(floor(draw * nb_tied)):
            action = row.index(best, action + 1)
    return action


def per_pair(fill: Number) -> Any:
    """Declare a `PairTable`."""
    return _declare(lambda storage, _: storage.per_pair(fill))


def quality_table() -> Any:
    """Declare a `PairTable` that starts at the run's initial quality."""
    return _declare(lambda storage, initial_quality: storage.qualities(initial_quality))


def per_transition(kind: type[Number]) -> Any:
    """Declare a `TransitionTable` that starts at 0."""
    return _declare(lambda storage, _: storage.per_transition(kind), per_transition=True)


def frames() -> Any:
    """Declare a list of `Frames`. A rule may append at most one frame a step."""
    return _declare(lambda storage, _: storage.frames())


def _declare(allocate: Callable[["Storage", float], Any], **marks: bool) -> Any:
    return field(metadata={"allocate": allocate, **marks})


def allocate_tables(agent: type[Any], storage: "Storage", initial_quality: float) -> dict[str, Any]:
    return {
        table.name: table.metadata["allocate"](storage, initial_quality)
        for table in fields(agent)
        if table.metadata
    }


class Storage(Protocol):
    """Makes the tables of one run: lists for plain Python, or arrays for compiled code."""

    def per_state(self, fill: int) -> Any: ...

    def per_pair(self, fill: float) -> Any: ...

    def qualities(self, fill: float) -> Any: ...

    def per_transition(self, kind: type[float]) -> Any: ...

    def frames(self) -> Any: ...

    def sequence(self, values: NDArray[Any]) -> Any: ...

    def thresholds(self, table: TabularMDP) -> Any: ...

    def vector(self, values: NDArray[Any]) -> Any:
        """A sequence that rules may index. It may share `values`."""

    def draws(self, position: int) -> Any: ...

    def zero_draws(self) -> Any: ...

    def position(self, draws: Any) -> int: ...

    def make_room(self, nb_steps: int) -> None:
        """Get ready for that many more steps."""

    def copy_pairs(self, table: Any) -> NDArray[np.float64]:
        """A flat copy of a pair table."""

    def copy_transitions(self, table: Any) -> Callable[[], dict[tuple[int, int, int], Any]]:
        """A copy of a transition table, to be read later."""


class ListStorage:
    """Plain lists and dicts. They grow when a custom environment reveals a new state."""

    def __init__(self, nb_actions: Iterable[int] = ()) -> None:
        self._nb_actions = list(nb_actions)
        self._state_tables: list[tuple[list[int], int]] = []
        self._pair_tables: list[tuple[list[list[float]], float]] = []
        self._streams: dict[Iterator[float], RandomStream] = {}

    def add_state(self, nb_actions: int) -> None:
        self._nb_actions.append(nb_actions)
        for state_table, state_fill in self._state_tables:
            state_table.append(state_fill)
        for pair_table, fill in self._pair_tables:
            pair_table.append([fill] * nb_actions or [0.0])

    def per_state(self, fill: int) -> list[int]:
        table = [fill] * len(self._nb_actions)
        self._state_tables.append((table, fill))
        return table

    def per_pair(self, fill: float) -> list[list[float]]:
        table = [[fill] * nb_actions or [0.0] for nb_actions in self._nb_actions]
        self._pair_tables.append((table, fill))
        return table

    qualities = per_pair

    def per_transition(self, kind: type[float]) -> TransitionTable[float]:
        return defaultdict(kind)

    def frames(self) -> Frames:
        return []

    def sequence(self, values: NDArray[Any]) -> Any:
        return values.tolist()

    vector = sequence

    def thresholds(self, table: TabularMDP) -> Any:
        return table.thresholds.tolist()

    def draws(self, position: int) -> Iterator[float]:
        stream = RandomStream(position)
        self._streams[stream.draws] = stream
        return stream.draws

    def zero_draws(self) -> Iterator[float]:
        return repeat(0.0)

    def position(self, draws: Iterator[float]) -> int:
        return self._streams[draws].position

    def make_room(self, nb_steps: int) -> None:
        """Lists grow by themselves."""

    def copy_pairs(self, table: PairTable[float]) -> NDArray[np.float64]:
        return np.fromiter(chain.from_iterable(table), float)

    def copy_transitions(self, table: TransitionTable[float]) -> Callable[[], Any]:
        return partial(dict, dict(table))
