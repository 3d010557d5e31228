"""Decide whether a rule would learn the same if its states and actions were replaced by numbers.

It would not if it looks at them, as in `state == "goal"`, or keeps anything outside its tables.
"""

import builtins
import dis
import math
from collections.abc import Iterator, Mapping
from dataclasses import fields
from inspect import getmembers, isbuiltin, isfunction
from itertools import cycle
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.options import Decay

NUMBERS = bool, int, float, Decay
_verdicts: dict[type[Agent], bool] = {}


class _Key:
    """A state or an action that can only be a key, or be compared with another one."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, _Key) or other is None):
            raise TypeError
        return self is other

    def __bool__(self) -> bool:
        raise TypeError

    def __repr__(self) -> str:
        raise TypeError


def can_be_numbered(agent_type: type[Agent], settings: Mapping[str, Any]) -> bool:
    if not all(isinstance(setting, NUMBERS) for setting in settings.values()):
        return False
    if agent_type not in _verdicts:
        _verdicts[agent_type] = _keeps_only_tables(agent_type, settings) and _learns_from_keys(
            agent_type, settings
        )
    return _verdicts[agent_type]


def _keeps_only_tables(agent_type: type[Agent], settings: Mapping[str, Any]) -> bool:
    shared = {field.name for field in fields(Agent)} | settings.keys()
    for field in fields(agent_type):
        if not (field.metadata or field.name in shared or isinstance(field.default, NUMBERS)):
            return False
    members = [member for name, member in getmembers(agent_type) if not name.startswith("__")]
    seen = set()
    while members:
        member = members.pop()
        if not _is_pure(member):
            return False
        if isfunction(member) and member not in seen:
            seen.add(member)
            members += [cell.cell_contents for cell in member.__closure__ or ()]
            for step in _instructions(member.__code__):
                if step.opname in ("STORE_ATTR", "STORE_GLOBAL"):
                    return False
                if step.opname == "LOAD_GLOBAL":
                    members.append(
                        member.__globals__.get(step.argval, vars(builtins).get(step.argval))
                    )
    return True


def _is_pure(thing: object) -> bool:
    if isbuiltin(thing):
        return thing.__module__ in ("builtins", "math") and thing not in (print, breakpoint)
    return thing is math or isinstance(thing, (*NUMBERS, type, FunctionType, property))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _learns_from_keys(agent_type: type[Agent], settings: Mapping[str, Any]) -> bool:
    first, second, end, left, right = (_Key() for _ in range(5))
    policy, draws = SimpleNamespace(policy_mapping={}, epsilon=0.1), cycle([0.2, 0.7, 0.4])
    agent = agent_type(policy=policy, draws=draws, tie_draws=draws, **settings)
    for table in fields(agent):
        if table.metadata.get("kind") in ("qualities", "pairs"):
            value = table.metadata.get("first", 0.0)
            rows = {state: {left: value, right: value} for state in (first, second)}
            getattr(agent, table.name).update(rows | {end: {None: 0.0}})
    try:
        for action in left, right, left:
            next_action = action if agent.uses_next_action else None
            agent.learn(first, action, -1.0, second, next_action)
            agent.learn(second, action, 2.0, end, None)
            agent.finish_episode(end, None)
    except Exception:
        return False
    return True
