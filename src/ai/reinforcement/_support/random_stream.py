"""Random numbers that plain Python and compiled code can take turns to draw.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Its number at a position is a function
of that position alone, so its whole state is one integer.
"""

import random
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain
from operator import length_hint
from typing import Any, Self

import numpy as np

from ai.reinforcement._support import arguments

FIRST_BLOCK, BLOCK = 128, 1_024  # numbers that NumPy makes at a time


def uniform_at(position: Any) -> Any:
    """Return the number in [0, 1) at one unsigned 64-bit position, or at each of an
    array of them.
    """
    bits = position * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = bits ^ (bits >> np.uint64(31))
    return (bits >> np.uint64(11)) * 2.0**-53


def _numbers_from(position: int, size: int) -> list[float]:
    numbers: list[float] = uniform_at(
        np.arange(size, dtype=np.uint64) + np.uint64(position)
    ).tolist()
    return numbers


class RandomStream:
    """`next(stream.draws)` is uniform in [0, 1)."""

    def __init__(self, position: int, first_draws: Iterable[float] = ()) -> None:
        """`first_draws` are the numbers just before `position`."""
        self._block, self._block_end = iter(first_draws), position
        self.draws: Iterator[float] = chain(
            self._block, chain.from_iterable(iter(self._next_block, None))
        )

    @classmethod
    def from_seed(cls, seed: int | None, owner: str) -> Self:
        """Different owners draw independently, even from the same seed."""
        seed = random.getrandbits(64) if seed is None else arguments.whole("seed", seed, least=None)
        digest = blake2b(f"{owner} {seed}".encode(), digest_size=8).digest()
        position = int.from_bytes(digest) >> 1
        # With its first numbers ready, a short run never steps into this file.
        return cls(position + FIRST_BLOCK, _numbers_from(position, FIRST_BLOCK))

    @property
    def position(self) -> int:
        return self._block_end - length_hint(self._block)

    def move_to(self, position: int) -> None:
        RandomStream.__init__(self, position)

    def _next_block(self) -> Iterator[float]:
        self._block = iter(_numbers_from(self._block_end, BLOCK))
        self._block_end += BLOCK
        return self._block

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.position,)
