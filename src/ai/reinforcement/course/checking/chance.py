"""Take the luck out of a check: whatever a solution draws from, it draws the same on every run."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy.random

SEEDS = range(4)  # for a test in which the solution draws


class Generators:
    def __init__(self, seed: int) -> None:
        self._entropy, self._has_given = random.Random(seed), False
        random.seed(seed)
        numpy.random.seed(seed % 2**32)
        self._at_first = _states()

    @property
    def were_used(self) -> bool:
        return self._has_given or _states() != self._at_first

    def entropy(self, nb_bytes: int) -> bytes:
        self._has_given = True
        return self._entropy.randbytes(nb_bytes)


@contextmanager
def seeded_generators(seed: int) -> Iterator[Generators]:
    """`SystemRandom` and NumPy's unseeded generators all read `random._urandom`."""
    names, seed_method = vars(random), random.Random.seed
    originals = {name: names[name] for name in ("_urandom", "seed")}
    generators = Generators(seed)

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_method(self, generators.entropy(16) if a is None else a, version)

    names.update(_urandom=generators.entropy, seed=seeded.__get__(names["_inst"]))
    random.Random.seed = seeded  # type: ignore[method-assign]
    try:
        yield generators
    finally:
        random.Random.seed = seed_method  # type: ignore[method-assign]
        names.update(originals)


def _states() -> object:
    _, key, position, *_ = numpy.random.get_state()
    return random.getstate(), bytes(key), position  # type: ignore[arg-type]
