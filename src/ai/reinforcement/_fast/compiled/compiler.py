"""Compile the loop for one kind of agent, and keep the result on disk."""

import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any

import numba

from ai.reinforcement._fast.compiled import structs
from ai.reinforcement._fast.compiled.tables import bisect_without_branches
from ai.reinforcement._fast.compiled.vetting import Code
from ai.reinforcement._fast.loop import advance

_BRIDGE_SOURCE = Path(structs.__file__).read_bytes() + Path(__file__).read_bytes()


def compile_loop(*arguments: Any) -> tuple[Callable[..., Any], Code]:
    """`advance`, compiled for arguments of the same kinds as these, and all that it can reach."""
    code = Code((advance, bisect_without_branches, *arguments), structs.OPERATIONS)
    for function in code.functions:
        structs.allow_function(function)
    for name, method in code.methods:
        structs.allow_method(name, method)

    # Numba's cache is keyed on one function's name and file, and would not notice an edit to a
    # rule. So the name carries a digest of all the code that the loop can reach.
    digest = sha256(_BRIDGE_SOURCE + repr((sys.version, code.facts)).encode())
    loop = FunctionType(advance.__code__, advance.__globals__)
    loop.__qualname__ = f"advance_{digest.hexdigest()[:24]}"
    dispatcher = numba.njit(no_cfunc_wrapper=True, nogil=True)(loop)
    with suppress(RuntimeError):  # no folder is writable
        dispatcher.enable_caching()
    return dispatcher.compile(tuple(map(structs.type_of, arguments))), code
