"""One order for states and actions, the same in every process.

A set of strings changes order from one process to the next, so nothing draws from a set as it is.
"""

from collections.abc import Iterable, Set
from enum import Enum
from numbers import Real
from typing import Any, TypeVar

import numpy as np

NUMPY_SCALARS = np.number, np.bool_, np.str_
T = TypeVar("T")


def plain(value: Any) -> Any:
    """NumPy's numbers as Python's. They are equal keys, but NumPy's broadcast over a tuple."""
    if type(value) in (tuple, frozenset):
        return type(value)(map(plain, value))
    return value.item() if isinstance(value, NUMPY_SCALARS) else value


def in_fixed_order(values: Iterable[T]) -> tuple[T, ...]:
    """Sort any hashable values, even of mixed types."""
    listed: list[Any] = list(values)
    if not {str, int}.issuperset(map(type, listed)):
        listed = list(map(plain, listed))
    try:
        return tuple(sorted(listed))
    except (TypeError, ValueError):
        return tuple(sorted(listed, key=_sort_key))


def as_sequence(values: Iterable[T]) -> tuple[T, ...]:
    """Keep the caller's order, unless there is none."""
    unordered = isinstance(values, Set) and not isinstance(values, type({}.keys()))
    return in_fixed_order(values) if unordered else tuple(values)


def _sort_key(value: object) -> tuple[Any, ...]:
    if isinstance(value, Real):
        return (0, value)
    if isinstance(value, str):
        return (1, value)
    if isinstance(value, tuple):
        return (2, [_sort_key(part) for part in value])
    label = value.name if isinstance(value, Enum) else repr(value)
    return (3, type(value).__qualname__, label)
