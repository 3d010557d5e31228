"""The compiled loops of this process. A rule that cannot have one runs in plain Python."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from threading import Lock
from typing import Any, NamedTuple

from ai.reinforcement._fast.compiled.vetting import Code, UnfaithfulError
from ai.reinforcement._fast.run import NumberedRun
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.options import Decay

REHEARSED_STEPS = 2_000


class _Compiled(NamedTuple):
    loop: Callable[..., Any]
    code: Code
    kinds: list[type]  # of the agent's own settings


_compiling = Lock()
_compiled: dict[type[Agent], _Compiled] = {}
_given_up: set[type[Agent]] = set()


@cache
def can_compile() -> bool:
    """This imports Numba, which takes half a second."""
    try:
        return _is_installed() and not import_module("numba").config.DISABLE_JIT
    except Exception as error:  # a broken install can raise anything
        _notify(f"Learning in plain Python, since Numba cannot be imported: {error}")
        return False


def may_compile(agent_type: type[Agent]) -> bool:
    return _is_installed() and agent_type not in _given_up


def is_compiled(agent_type: type[Agent]) -> bool:
    return agent_type in _compiled


def loop_for(
    run: NumberedRun, make_plain: Callable[[], NumberedRun], make_fast: Callable[[], NumberedRun]
) -> Callable[..., Any] | None:
    """A plain and a fast run of the same job are rehearsed first, and must begin alike."""
    agent_type = run.job.agent_type
    kinds = [type(setting) for _, setting in sorted(run.job.settings.items())]
    with _compiling:
        if not (may_compile(agent_type) and can_compile()):
            return None
        try:
            if unusual := set(kinds) - {bool, int, float, Decay}:
                raise UnfaithfulError(f"it keeps a {unusual.pop().__name__}")
            if agent_type not in _compiled:
                _compiled[agent_type] = _Compiled(*_compile(make_plain, make_fast), kinds)
            compiled = _compiled[agent_type]
            if compiled.kinds != kinds or not compiled.code.is_unchanged():
                raise UnfaithfulError("it has changed since it was compiled")
        except UnfaithfulError as error:
            give_up(agent_type, str(error))
            return None
    return compiled.loop


def give_up(agent_type: type[Agent], reason: str) -> None:
    if agent_type not in _given_up:
        _given_up.add(agent_type)
        _notify(f"{agent_type.__name__} runs in plain Python, which is slower: {reason}")


def _compile(
    make_plain: Callable[[], NumberedRun], make_fast: Callable[[], NumberedRun]
) -> tuple[Callable[..., Any], Code]:
    fast = make_fast()
    try:
        from ai.reinforcement._fast.compiled.compiler import compile_loop

        fast.advance, code = compile_loop(
            fast.binding.world, fast.agent, fast.rounds, fast.cursor, 0, 0
        )
    except UnfaithfulError:
        raise
    except Exception as error:
        raise UnfaithfulError(f"Numba cannot compile it ({type(error).__name__})") from error
    seen = fast.rehearse(REHEARSED_STEPS)
    if seen is not None and seen != make_plain().rehearse(REHEARSED_STEPS):
        raise UnfaithfulError("compiled, it gives other numbers")
    return fast.advance, code


@cache
def _is_installed() -> bool:
    return find_spec("numba") is not None


def _notify(text: str) -> None:
    print(text.splitlines()[0], file=sys.stderr)
