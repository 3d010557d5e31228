"""Walk all the code that the loop can reach, and refuse what Numba would compute differently."""

import builtins
import dis
import math
import sys
from bisect import bisect
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from inspect import getmembers, isfunction, ismodule
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

import numpy as np

# Not `sum`, which rounds differently, nor `random`, which Numba replaces with its own, nor `sqrt`
# and its kin, which would give NaN where Python raises an error.
FAITHFUL = abs, bool, float, int, len, max, min, next, range, bisect, np.uint64, math.floor
UNFAITHFUL_OPERATORS = "**", "**=", "<<", "<<="

_frozen: dict[tuple[object, str], object] = {}  # Numba compiles each function once a process


class UnfaithfulError(Exception):
    """Why a rule must run in plain Python."""


class Code:
    def __init__(self, roots: Iterable[Any], operations: Mapping[str, object]) -> None:
        """`operations` maps each special method of a table to the function that it replaces."""
        self.facts: list[object] = []
        """These facts are enough to tell this code from any other."""
        self.functions: list[FunctionType] = []
        self.methods: list[tuple[str, FunctionType]] = []
        self._operations = operations
        self._seen: set[object] = set()
        self._lookups: list[tuple[Any, str, object]] = []
        for root in roots:
            self._add_object(root)
        distinct = {(id(owner), name): (owner, name, value) for owner, name, value in self._lookups}
        for key, (_, name, value) in distinct.items():
            if _frozen.setdefault(key, value) != value:
                raise UnfaithfulError(f"{name} has changed since it was compiled")
        # Only a rule's own code is patched in practice, and every call pays for this list.
        self._lookups = [each for each in distinct.values() if not _is_machinery(each[0])]

    def is_unchanged(self) -> bool:
        return all(
            (owner.get(name) if type(owner) is dict else getattr(owner, name)) is value
            for owner, name, value in self._lookups
        )

    def _add_object(self, value: Any) -> None:
        if isfunction(value):
            self.functions.append(value)
            self._add_function(value)
        elif is_dataclass(value):
            self._add_class(value if isinstance(value, type) else type(value))
            if not isinstance(value, type):
                for field in fields(value):
                    self._add_object(getattr(value, field.name))

    def _add_class(self, cls: Any) -> None:
        if self._is_new(cls):
            self.facts += cls.__module__, cls.__qualname__, [field.name for field in fields(cls)]
            for name, member in getmembers(cls):
                is_public = not name.startswith("_")
                if isfunction(member) and (is_public or name in self._operations):
                    self.methods.append((name, member))
                    self.facts.append((name, member.__qualname__))
                    self._lookups.append((cls, name, member))
                    self._add_function(member)
                elif is_public and isinstance(member, bool):
                    self.facts.append((name, member))
                    self._lookups.append((cls, name, member))

    def _add_function(self, function: FunctionType) -> None:
        if self._is_new(function):
            if function.__closure__:
                outer = ", ".join(function.__code__.co_freevars).replace("__class__", "super()")
                raise UnfaithfulError(f"{function.__name__} uses {outer}")
            self.facts += function.__qualname__, function.__defaults__
            self._lookups.append((function, "__code__", function.__code__))
            self._add_bytecode(function.__code__, function)

    def _add_bytecode(self, code: CodeType, function: FunctionType) -> None:
        self.facts += code.co_code, code.co_names
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._add_bytecode(constant, function)
            else:
                self.facts.append(constant)
        for step, following in pairwise(dis.get_instructions(code)):
            if step.opname == "BINARY_OP" and step.argrepr in UNFAITHFUL_OPERATORS:
                raise UnfaithfulError(f"{function.__name__} uses {step.argrepr}")
            if step.opname == "LOAD_GLOBAL":
                self._add_global(function, step.argval, str(following.argval))

    def _add_global(self, function: FunctionType, name: str, attribute: str) -> None:
        value = function.__globals__.get(name, getattr(builtins, name, sys))
        if name in function.__globals__:
            self._lookups.append((function.__globals__, name, value))
        if ismodule(value) and hasattr(value, attribute):
            self._lookups.append((value, attribute, getattr(value, attribute)))
            name, value = f"{name}.{attribute}", getattr(value, attribute)
        is_ours = isfunction(value) and not value.__module__.startswith("numpy")
        if _is_constant(value) or any(value is known for known in FAITHFUL):
            self.facts.append((name, value))
        elif any(value is replaced for replaced in self._operations.values()):
            self.facts.append(name)
        elif is_ours or (isinstance(value, type) and is_dataclass(value)):
            self._add_object(value)
        elif not (isinstance(value, type) and issubclass(value, Exception)):
            raise UnfaithfulError(f"{function.__name__} uses {name}")

    def _is_new(self, value: object) -> bool:
        is_new = value not in self._seen
        self._seen.add(value)
        return is_new


def _is_constant(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_constant, value))
    return isinstance(value, bool | int | float | str)


def _is_machinery(owner: Any) -> bool:
    module = owner["__name__"] if type(owner) is dict else getattr(owner, "__module__", "")
    return bool(module.startswith(__package__))
