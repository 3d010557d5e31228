"""Uneven rows in one flat array: row i lies from `firsts[i]` up to `firsts[i + 1]`."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.integer[Any]]


def owners_of(firsts: Indices) -> Indices:
    """Turn [0, 2, 3] into [0, 0, 1]."""
    return np.repeat(np.arange(len(firsts) - 1, dtype=np.int32), np.diff(firsts))


def spans(firsts: Indices, rows: Indices) -> tuple[Indices, Indices]:
    """Return all the places that these rows own, and where each row begins among them."""
    sizes = firsts[rows + 1] - firsts[rows]
    begins = np.concatenate([[0], np.cumsum(sizes)])
    return np.repeat(firsts[rows] - begins[:-1], sizes) + np.arange(begins[-1]), begins
