"""Random numbers that plain Python and compiled code can take turns to draw.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Its number at a position is a function
of that position alone, so its whole state is one integer.
"""

import random
from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain
from operator import length_hint
from typing import Any, Self

import numpy as np

from ai.reinforcement._support import arguments


def uniform_at(position: Any) -> Any:
    """The number in [0, 1) at one unsigned 64-bit position, or at each of an array of them."""
    bits = position * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = bits ^ (bits >> np.uint64(31))
    return (bits >> np.uint64(11)) * 2.0**-53


class RandomStream:
    """`next(stream.draws)` is uniform in [0, 1)."""

    def __init__(self, position: int) -> None:
        self.move_to(position)

    @classmethod
    def from_seed(cls, seed: int | None, owner: str) -> Self:
        """Different owners draw independently, even from the same seed."""
        seed = random.getrandbits(64) if seed is None else arguments.whole("seed", seed, least=None)
        digest = blake2b(f"{owner} {seed}".encode(), digest_size=8).digest()
        return cls(int.from_bytes(digest) >> 1)

    @property
    def position(self) -> int:
        return self._block_end - length_hint(self._block)

    def move_to(self, position: int) -> None:
        self._block: Iterator[float] = iter(())
        self._block_end = position
        self.draws: Iterator[float] = chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[Iterator[float]]:
        size = 128
        while True:
            positions = np.arange(size, dtype=np.uint64) + np.uint64(self._block_end)
            self._block = iter(uniform_at(positions).tolist())
            self._block_end += size
            yield self._block
            size = min(2 * size, 4096)

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.position,)
