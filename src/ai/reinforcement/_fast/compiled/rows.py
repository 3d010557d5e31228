"""A pair table as one flat array, for compiled code: `rows[state][action]`.

Compiled code would read and write anywhere, so whatever a dict would treat differently raises an
IndexError here, and the run starts again in plain Python.
"""

from dataclasses import dataclass
from math import inf
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Item: TypeAlias = Any  # a number read from an array

LARGEST = 2**48


def checked(index: int, size: int) -> int:
    if np.uint64(index) >= np.uint64(size):
        raise IndexError("it uses an index that is negative or too large")
    return index


def store(values: Array, place: int, value: Item) -> None:
    values[place] = value
    if values[place] != value or abs(value) > LARGEST:  # beyond that, a product may overflow
        raise IndexError("it stores a number that its table cannot hold")


@dataclass
class Row:
    """It stands for the dict `table[state]`."""

    rows: Any
    state: int
    first: int
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, action: int) -> Item:
        return self.rows.numbers[self.first + checked(action, self.size)]

    def __setitem__(self, action: int, value: Item) -> None:
        self.rows.write(self.state, self.first + checked(action, self.size), value)

    def keys(self) -> range:
        return range(self.size)

    def values(self) -> Self:
        """This is only for `max`."""
        return self

    def __max__(self) -> Item:
        return self.rows.highest(self.state)

    def __best_action__(self, draw: float) -> Item:
        return self.rows.leader(self.state, draw)


@dataclass
class Rows:
    numbers: Array
    first_pair: Array
    nb_states: int

    def __getitem__(self, state: int) -> Row:
        first = self.first_pair[checked(state, self.nb_states)]
        return Row(self, state, first, self.first_pair[state + 1] - first)

    def write(self, state: int, pair: int, value: Item) -> None:
        store(self.numbers, pair, value)


@dataclass
class RankedRows(Rows):
    """Rows that can name their best actions."""

    keeps_rank = False

    best: Array
    runner_up: Array  # no value below the best exceeds this
    leaders: Array  # the actions that have the best value, at the front of each row
    nb_leaders: Array

    @classmethod
    def of_level(cls, rows: Rows) -> Self:
        """Rank rows in which all the actions tie."""
        firsts, sizes = rows.first_pair[:-1], rows.first_pair[1:] - rows.first_pair[:-1]
        actions = np.arange(len(rows.numbers), dtype=np.int32) - firsts.repeat(sizes)
        ranking = rows.numbers[firsts], np.full(len(sizes), -inf), actions, sizes
        return cls(rows.numbers, rows.first_pair, rows.nb_states, *ranking)

    def highest(self, state: int) -> Item:
        return self.best[state] if self.keeps_rank else self.scan(state)

    def leader(self, state: int, draw: float) -> Item:
        if not self.keeps_rank:
            self.rank(state)
        nb_leaders = self.nb_leaders[state]
        return self.leaders[self.first_pair[state] + checked(int(draw * nb_leaders), nb_leaders)]

    def scan(self, state: int) -> Item:
        first = self.first_pair[state]
        best = self.numbers[first]
        for pair in range(first + 1, self.first_pair[state + 1]):
            best = self.numbers[pair] if self.numbers[pair] > best else best
        return best

    def write(self, state: int, pair: int, value: Item) -> None:
        old, best, runner_up = self.numbers[pair], self.best[state], self.runner_up[state]
        self.numbers[pair] = value
        if not self.keeps_rank or value == old:
            return
        if old == best and self.nb_leaders[state] == 1 and value > runner_up:
            self.best[state] = value
        elif old < best and value < best:
            self.runner_up[state] = value if value > runner_up else runner_up
        else:
            self.rank(state)

    def rank(self, state: int) -> None:
        first, last = self.first_pair[state], self.first_pair[state + 1]
        best, runner_up, nb_leaders = self.scan(state), -inf, 0
        for pair in range(first, last):
            self.leaders[first + nb_leaders] = pair - first
            nb_leaders += self.numbers[pair] == best
            lower = self.numbers[pair] if self.numbers[pair] < best else -inf
            runner_up = lower if lower > runner_up else runner_up
        self.best[state], self.runner_up[state] = best, runner_up
        self.nb_leaders[state] = nb_leaders


@dataclass
class AlwaysRankedRows(RankedRows):
    """For an agent that asks at every step, the ranking is kept up to date.

    Most updates leave it as it was, and so cost the same however long the row is.
    """

    keeps_rank = True
