"""The tables of a run as flat arrays, for compiled code.

Each class offers the few operations that rules use on the list or dict that it stands for.
Compiled code sees an array as a bare pointer, and cannot assign to a field: so sizes are kept
beside the arrays, and a number that changes lives in an array of one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ai.reinforcement._fast.compiled.rows import (
    AlwaysRankedRows,
    Array,
    Item,
    RankedRows,
    Rows,
    checked,
    store,
)
from ai.reinforcement._support.choosing import UNMAPPED
from ai.reinforcement._support.ragged import owners_of
from ai.reinforcement._support.random_stream import uniform_at
from ai.reinforcement.tabular_mdp import TabularMDP


def bisect_without_branches(sorted_values: Array, value: float, low: int, high: int) -> int:
    """`bisect.bisect`, for a value that is below `sorted_values[high]`.

    A processor cannot predict a branch on a random draw, so this one counts instead.
    """
    size = high - low
    if size == 0:
        return low
    while size > 2:
        half = size // 2
        low += half * (sorted_values[low + half - 1] <= value)
        size -= half
    return low + int(sorted_values[low] <= value) + int(sorted_values[low + 1] <= value)


@dataclass
class Thresholds:
    """It also holds the arrays that are read next, so that they are fetched during the search."""

    numbers: Array
    next_states: Array
    rewards: Array


@dataclass
class MappedActions:
    """It stands for the dict `policy_mapping`."""

    numbers: Array
    size: int

    def get(self, state: int, unmapped: int) -> Item:
        return self.numbers[checked(state, self.size)]

    def __contains__(self, state: int) -> bool:
        return bool(self.numbers[checked(state, self.size)] != UNMAPPED)

    def __getitem__(self, state: int) -> Item:
        action = self.numbers[checked(state, self.size)]
        if action == UNMAPPED:
            raise IndexError("it looks up a state that is not mapped")
        return action

    def __setitem__(self, state: int, action: int) -> None:
        store(self.numbers, checked(state, self.size), action)


@dataclass
class TransitionArray:
    numbers: Array
    first_pair: Array
    first_outcome: Array
    next_states: Array  # sorted within each pair
    nb_states: int

    def place(self, key: tuple[int, int, int]) -> int:
        state, action, next_state = key
        first_pair = self.first_pair[checked(state, self.nb_states)]
        pair = first_pair + checked(action, self.first_pair[state + 1] - first_pair)
        first, last = self.first_outcome[pair], self.first_outcome[pair + 1] - 1
        place = bisect_without_branches(self.next_states, next_state - 1, first, last)
        if place > last or self.next_states[place] != next_state:
            raise IndexError("it looks up a transition that cannot happen")
        return place

    def __getitem__(self, key: tuple[int, int, int]) -> Item:
        return self.numbers[self.place(key)]

    def __setitem__(self, key: tuple[int, int, int], value: Item) -> None:
        store(self.numbers, self.place(key), value)


@dataclass
class FrameList:
    size: Array  # and then the room
    numbers: Array  # four for each frame; a float holds any state or action number exactly

    def __len__(self) -> Item:
        return self.size[0]

    def __getitem__(self, index: int) -> tuple[int, int, float, int]:
        numbers, at = self.numbers, 4 * checked(index, len(self))
        return int(numbers[at]), int(numbers[at + 1]), numbers[at + 2], int(numbers[at + 3])

    def __setitem__(self, index: int, frame: tuple[int, int, float, int]) -> None:
        numbers, at = self.numbers, 4 * checked(index, len(self))
        numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3] = frame
        if self[index] != frame:
            raise IndexError("it stores something else than a frame")

    def append(self, frame: tuple[int, int, float, int]) -> None:
        if len(self) == self.size[1]:
            raise IndexError("it appends more than one frame a step")
        self.size[0] += 1
        self[len(self) - 1] = frame

    def pop(self, index: int) -> tuple[int, int, float, int]:
        frame = self[index]
        self.size[0] -= 1
        for at in range(4 * index, 4 * len(self)):
            self.numbers[at] = self.numbers[at + 4]
        return frame

    def clear(self) -> None:
        self.size[0] = 0


@dataclass
class Draws:
    position: Array
    stride: np.uint64  # 0 stays at position 0, whose number is 0

    def __next__(self) -> Item:
        position = self.position[0]
        self.position[0] = position + self.stride
        return uniform_at(position)


class ArrayStorage:
    def __init__(self, table: TabularMDP, rank_qualities: bool) -> None:
        self._table, self._rank_qualities = table, rank_qualities
        self._frame_lists: list[FrameList] = []

    def per_pair(self, first: float) -> Rows:
        first_pair = self._table.first_pair
        values = np.full(first_pair[-1], first)
        values[first_pair[:-1][self._table.is_end]] = 0
        return Rows(values, first_pair, len(self._table.states))

    def qualities(self, first: float) -> Rows:
        return (AlwaysRankedRows if self._rank_qualities else RankedRows).of_level(
            self.per_pair(first)
        )

    def per_transition(self, number_type: type[float]) -> TransitionArray:
        table = self._table
        values = np.zeros(len(table.next_states), dtype=number_type)
        in_order = np.lexsort((table.next_states, owners_of(table.first_outcome)))
        return TransitionArray(
            values,
            table.first_pair,
            table.first_outcome,
            table.next_states[in_order],
            len(table.states),
        )

    def frames(self) -> FrameList:
        self._frame_lists.append(FrameList(np.zeros(2, dtype=np.int64), np.empty(0)))
        return self._frame_lists[-1]

    def sequence(self, values: Array) -> Array:
        return values.view(np.uint8) if values.dtype == bool else values

    def thresholds(self) -> Thresholds:
        return Thresholds(self._table.thresholds, self._table.next_states, self._table.rewards)

    def policy_mapping(self, mapped: Array) -> MappedActions:
        return MappedActions(mapped, len(mapped))

    def mapped_actions(self, policy_mapping: MappedActions) -> Array:
        return policy_mapping.numbers

    def draws(self, position: int) -> Draws:
        return Draws(np.array([position], dtype=np.uint64), np.uint64(1))

    def zero_draws(self) -> Draws:
        return Draws(np.zeros(1, dtype=np.uint64), np.uint64(0))

    def position(self, draws: Draws) -> int:
        return int(draws.position[0])

    def make_room(self, nb_steps: int) -> None:
        for frames in self._frame_lists:
            used = 4 * len(frames)
            if len(frames.numbers) < used + 4 * nb_steps:
                larger = np.empty(2 * (used + 4 * nb_steps))
                larger[:used] = frames.numbers[:used]
                frames.numbers, frames.size[1] = larger, len(larger) // 4

    def copy_pairs(self, table: Rows) -> Array:
        return table.numbers.copy()

    def copy_transitions(self, table: TransitionArray) -> Callable[[], Any]:
        return partial(_as_dict, replace(table, numbers=table.numbers.copy()))


def _as_dict(table: TransitionArray) -> dict[tuple[int, int, int], Any]:
    seen = np.flatnonzero(table.numbers)
    pairs = owners_of(table.first_outcome)[seen]
    states = owners_of(table.first_pair)[pairs]
    columns = states, pairs - table.first_pair[states], table.next_states[seen]
    keys = zip(*(column.tolist() for column in columns), strict=True)
    return dict(zip(keys, table.numbers[seen].tolist(), strict=True))
