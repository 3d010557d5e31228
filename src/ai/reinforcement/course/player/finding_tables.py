"""Read a learner's table while its function is running, whatever it is called and however kept.

A user's function first plays a tiny problem. Its table is whichever of its variables, read in one
of the usual ways, then holds the numbers that it returns.
"""

import sys
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from inspect import getclosurevars, isclass, isfunction, ismodule
from itertools import product
from numbers import Real
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.testing.verdicts import same

Row = Callable[[Any, Collection[Any]], Mapping[Any, float]]
"""Given a state and its actions, it returns the Q-values that are stored."""
Path = tuple[str, ...]  # a function, its variable, and then attributes
Keys = tuple[tuple[str, Path | None], ...]

KEYS: dict[str, Callable[[Any, Any, Collection[Any]], Any]] = {
    "pair": lambda state, action, _: (state, action),
    "state": lambda state, *_: state,
    "action": lambda _, action, __: action,
    "first": lambda *_: 0,
    "second": lambda *_: 1,
    "position": lambda _, action, actions: list(actions).index(action),
    "rank": lambda _, action, actions: in_fixed_order(actions).index(action),
}


def library_rows() -> Row:
    """Call this from within one of the library's learners."""
    agent = next(frame.f_locals["agent"] for frame in _stack() if frame.f_code is train.__code__)
    return lambda state, _: agent.qualities.get(state, {})


class TablePlace(NamedTuple):
    path: Path
    keys: Keys
    """Each subscript has one of KEYS, and the dict or list that turns it into a number."""

    def rows(self, frames: Mapping[str, FrameType] | None = None) -> Row:
        frames = frames or users_frames()
        table = _at(self.path, frames)
        keys = [(KEYS[key], index and [_at(index, frames)]) for key, index in self.keys]

        def row(state: Any, actions: Collection[Any]) -> Mapping[Any, float]:
            found = {}
            for action in actions:
                entry = table
                for key_of, index in keys:
                    key = key_of(state, action, actions)
                    entry = _entry(entry, _number_in(index[0], key) if index else key)
                if isinstance(entry, float | Real):
                    found[action] = float(entry)
            return found

        return row


class Search:
    def __init__(self) -> None:
        self._frames: dict[str, FrameType] = {}
        self._paths: list[Path] = []

    def look(self) -> None:
        """Call this between the steps. What is still empty then is filled too late to be seen."""
        self._frames = users_frames()
        self._paths = [
            path
            for name, frame in self._frames.items()
            for path in _containers((name,), ChainMap(frame.f_locals, frame.f_globals), depth=3)
        ]

    def find(self, result: QualitiesMapping[Any], actions: Collection[Any]) -> TablePlace | None:
        """Call this once the function has returned that result."""
        indices = [None, *self._paths]
        ways: list[Keys] = [(("pair", index),) for index in indices] + [
            (("state", index), (key, other))[::order]
            for index, order in product(indices, (1, -1))
            for key, other in [*product(["action"], indices), ("position", None), ("rank", None)]
        ]
        ways += [(("pair", None), (key, None)) for key in ("first", "second")]
        for keys, path in product(ways, self._paths if any(result.values()) else []):
            row = (place := TablePlace(path, keys)).rows(self._frames)
            if all(same(row(s, actions).get(a, 0), quality) for (s, a), quality in result.items()):
                return place
        return None


def users_frames() -> dict[str, FrameType]:
    """Return the user's frames between the recorder and here, outermost first."""
    frames: list[FrameType] = []
    for frame in _stack():
        if (module := frame.f_globals.get("__name__", "")) == f"{__package__}.learning":
            if frames:
                break
        elif not module.startswith("ai.reinforcement."):
            frames.append(frame)
    return {frame.f_code.co_qualname: frame for frame in reversed(frames)}


def _stack() -> Iterator[FrameType]:
    return (frame for frame, _ in walk_stack(sys._getframe()))


def _containers(path: Path, names: Mapping[str, Any], depth: int) -> Iterator[Path]:
    for name, thing in names.items():
        if name.startswith("__") or type(thing).__module__.startswith("ai.reinforcement."):
            continue
        is_array = isinstance(thing, np.ndarray) and thing.ndim > 0
        if is_array or (isinstance(thing, Mapping | list) and thing):
            yield (*path, name)
        elif depth > 1:
            yield from _containers((*path, name), _members(thing), depth - 1)


def _members(thing: Any) -> Mapping[str, Any]:
    if isfunction(thing):
        return getclosurevars(thing).nonlocals if thing.__closure__ else {}
    if isclass(thing) or ismodule(thing):
        return {}
    slots = (name for name in getattr(thing, "__slots__", ()) if hasattr(thing, name))
    return getattr(thing, "__dict__", None) or {name: getattr(thing, name) for name in slots}


def _at(path: Path, frames: Mapping[str, FrameType]) -> Any:
    if (frame := frames.get(path[0])) is None:
        return None
    thing = frame.f_locals.get(path[1], frame.f_globals.get(path[1]))
    for name in path[2:]:
        thing = _members(thing).get(name)
    return thing


def _entry(container: Any, key: Any) -> Any:
    """Look the key up without adding it to a defaultdict."""
    if isinstance(container, dict | Mapping):
        return container.get(key)
    is_sequence = isinstance(container, list | tuple | np.ndarray) and isinstance(
        key, int | np.integer
    )
    return container[key] if is_sequence and 0 <= key < len(container) else None


def _number_in(index: Any, key: Any) -> Any:
    if isinstance(index, list):
        return next((number for number, each in enumerate(index) if same(each, key)), None)
    number = index.get(key) if isinstance(index, Mapping) else None
    return number if isinstance(number, int | np.integer) else None
