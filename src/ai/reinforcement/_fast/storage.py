"""The tables of a numbered run: dicts and lists for plain Python, or arrays for compiled code."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import Field
from functools import partial
from itertools import chain, repeat
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ai.reinforcement._support.choosing import UNMAPPED
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement.learners.agent import Frames, PairTable, TransitionTable
from ai.reinforcement.tabular_mdp import Indices, TabularMDP


class Storage(Protocol):
    """It makes the tables of one run. States are numbered, and so are the actions of each state."""

    def per_pair(self, first: float) -> Any: ...

    def qualities(self, first: float) -> Any: ...

    def per_transition(self, number_type: type[float]) -> Any: ...

    def frames(self) -> Any: ...

    def sequence(self, values: NDArray[Any]) -> Any: ...

    def thresholds(self) -> Any: ...

    def policy_mapping(self, mapped: Indices) -> Any:
        """`mapped` gives the action of each state, or UNMAPPED."""

    def mapped_actions(self, policy_mapping: Any) -> Indices: ...

    def draws(self, position: int) -> Any: ...

    def zero_draws(self) -> Any: ...

    def position(self, draws: Any) -> int: ...

    def make_room(self, nb_steps: int) -> None:
        """Get ready for that many more steps."""

    def copy_pairs(self, table: Any) -> NDArray[np.float64]:
        """Return a flat copy of a pair table."""

    def copy_transitions(self, table: Any) -> Callable[[], TransitionTable]:
        """Return a copy of a transition table, to be read later."""


def new_table(storage: Storage, declared: Field[Any], initial_quality: float) -> Any:
    match declared.metadata["kind"]:
        case "qualities":
            return storage.qualities(initial_quality)
        case "pairs":
            return storage.per_pair(declared.metadata["first"])
        case "transitions":
            return storage.per_transition(declared.metadata["number_type"])
    return storage.frames()


class DictStorage:
    """It makes the tables that the plain loop has, with numbers for keys."""

    def __init__(self, table: TabularMDP) -> None:
        self._table = table
        self._streams: dict[Iterator[float], RandomStream] = {}

    def per_pair(self, first: float) -> PairTable:
        sizes = list(map(len, self._table.actions))
        rows = {size: dict.fromkeys(range(size), first) or {0: 0.0} for size in set(sizes)}
        return {state: rows[size].copy() for state, size in enumerate(sizes)}

    qualities = per_pair

    def per_transition(self, number_type: type[float]) -> TransitionTable:
        return defaultdict(number_type)

    def frames(self) -> Frames:
        return []

    def sequence(self, values: NDArray[Any]) -> Any:
        return values.tolist()

    def thresholds(self) -> Any:
        return self._table.thresholds.tolist()

    def policy_mapping(self, mapped: Indices) -> dict[int, int]:
        states = np.flatnonzero(mapped != UNMAPPED)
        return dict(zip(states.tolist(), mapped[states].tolist(), strict=True))

    def mapped_actions(self, policy_mapping: dict[int, int]) -> Indices:
        mapped = np.full(len(self._table.states), UNMAPPED)
        mapped[list(policy_mapping)] = list(policy_mapping.values())
        return mapped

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

    def copy_pairs(self, table: PairTable) -> NDArray[np.float64]:
        return np.fromiter(chain.from_iterable(map(dict.values, table.values())), float)

    def copy_transitions(self, table: TransitionTable) -> Callable[[], TransitionTable]:
        return partial(dict, dict(table))
