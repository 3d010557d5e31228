"""Compile the loop for one kind of agent, and keep the result on disk."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from hashlib import sha256
from inspect import getmembers, isfunction
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba

from ai.reinforcement.engine import structs
from ai.reinforcement.engine.arrays import bisect_without_branches
from ai.reinforcement.engine.loop import advance

_BRIDGE_SOURCE = Path(structs.__file__).read_bytes() + Path(__file__).read_bytes()


def compile_loop(*arguments: Any) -> Callable[..., Any]:
    """`advance`, compiled for arguments of the same kinds as these."""
    signature = tuple(map(structs.type_of, arguments))
    code = _Code()
    for root in (advance, bisect_without_branches, *arguments):
        code.add(root)

    # Numba's cache is keyed on one function's name and file, and would not notice an edit to a
    # rule. So the name carries a digest of all the code that the loop can reach.
    loop = FunctionType(advance.__code__, advance.__globals__)
    loop.__qualname__ = f"advance_{code.digest.hexdigest()[:24]}"
    compiler = numba.njit(error_model="numpy", no_cfunc_wrapper=True, nogil=True)
    dispatcher = compiler(loop)
    with suppress(RuntimeError):  # no folder is writable
        dispatcher.enable_caching()
    compiled: Callable[..., Any] = dispatcher.compile(signature)
    return compiled


class _Code:
    """Walks the code as it is loaded, opens it to Numba, and digests it."""

    def __init__(self) -> None:
        self.digest = sha256(_BRIDGE_SOURCE + sys.version.encode())
        self._seen: set[object] = set()

    def add(self, value: Any) -> None:
        if isinstance(value, bool | int | float | str):
            return
        if isfunction(value):
            structs.allow_function(value)
            self._add_function(value)
        elif is_dataclass(value) and isinstance(value, type):
            self._add_class(value)
        elif is_dataclass(value):
            self._add_class(type(value))
            for field in fields(value):
                self.add(getattr(value, field.name))

    def _add_class(self, cls: type) -> None:
        if self._is_new(cls):
            self._note(cls.__module__, cls.__qualname__, [field.name for field in fields(cls)])
            for name, member in getmembers(cls):
                is_public = not name.startswith("_")
                if isfunction(member) and (is_public or name in structs.OPERATIONS):
                    structs.allow_method(name, member)
                    self._note(name, member.__qualname__)
                    self._add_function(member)
                elif is_public and isinstance(member, bool):
                    self._note(name, member)

    def _add_function(self, function: Any) -> None:
        if self._is_new(function):
            self._note(function.__qualname__, function.__defaults__)
            for name in self._add_bytecode(function.__code__):
                value = function.__globals__.get(name)
                if isinstance(value, bool | int | float | str | tuple):
                    self._note(name, value)
                self.add(value)

    def _add_bytecode(self, code: CodeType) -> Iterator[str]:
        self._note(code.co_code, code.co_names)
        yield from code.co_names
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from self._add_bytecode(constant)
            else:
                self._note(constant)

    def _is_new(self, value: object) -> bool:
        is_new = value not in self._seen
        self._seen.add(value)
        return is_new

    def _note(self, *facts: object) -> None:
        self.digest.update(repr(facts).encode())
