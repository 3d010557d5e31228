"""Tell whether an object still behaves as the library wrote it.

The library reads the tables of such a *stock* object directly. It must call the methods of any
other, so that a subclass or a patch is never bypassed.
"""

from inspect import getmembers
from typing import TypeGuard, TypeVar

T = TypeVar("T")

_MEMBERS: dict[type, dict[str, object]] = {}


def stock(cls: type[T]) -> type[T]:
    """Class decorator: remember the public methods and properties as they are now."""
    _MEMBERS[cls] = {
        name: member
        for name, member in getmembers(cls)
        if not name.startswith("_") and (callable(member) or isinstance(member, property))
    }
    return cls


def is_stock(candidate: object, cls: type[T]) -> TypeGuard[T]:
    return isinstance(candidate, cls) and all(
        name not in vars(candidate) and getattr(type(candidate), name) is member
        for name, member in _MEMBERS[cls].items()
    )
