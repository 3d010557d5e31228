"""What the rest of the library needs to know of a learner. Each says it once, in its own file."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any, Literal, TypeVar, cast

from ai.reinforcement import learners
from ai.reinforcement._support.arguments import checks_keywords
from ai.reinforcement.engine.agent import Agent

Aim = Literal["model", "random policy", "optimal", "epsilon-greedy"]
"""What a learner converges to, if it plays at random or else steers."""

Function = TypeVar("Function", bound=Callable[..., Any])
SHARED = "environment", "state_", "policy", "discount", "nb_episodes_per_state", "options"


@dataclass(frozen=True)
class Description:
    function: Callable[..., Any]
    agent: type[Agent]
    aim: Aim

    @property
    def defaults(self) -> dict[str, Any]:
        """Of the learner's own parameters, such as `learning_rate`."""
        parameters = signature(self.function).parameters
        return {name: parameters[name].default for name in parameters if name not in SHARED}


_described: dict[str, Description] = {}


def learner(agent: type[Agent], *, aim: Aim) -> Callable[[Function], Function]:
    def describe(function: Function) -> Function:
        checked = checks_keywords(function)
        _described[function.__name__] = Description(checked, agent, aim)
        return cast(Function, checked)

    return describe


@cache
def all_learners() -> dict[str, Description]:
    """By the name of their function."""
    for module in pkgutil.iter_modules(learners.__path__):
        import_module(f"{learners.__name__}.{module.name}")
    return _described
