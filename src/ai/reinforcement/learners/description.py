"""What the rest of the library needs to know of a learner. Each says it once, in its own file."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any, Literal, TypeVar

from ai.reinforcement import learners
from ai.reinforcement.learners.agent import Agent

Aim = Literal["model", "random policy", "optimal", "epsilon-greedy"]
"""What a learner converges to: the MDP itself, the Q-values of the policy that it is given (in
`compare`, the random one), the optimal Q-values, or those of the best epsilon-greedy policy."""

Function = TypeVar("Function", bound=Callable[..., Any])
SHARED = "environment", "state_", "policy", "discount", "nb_episodes_per_state", "options"


@dataclass(frozen=True)
class Description:
    function: Callable[..., Any]
    agent: type[Agent]
    aim: Aim

    @property
    def defaults(self) -> dict[str, Any]:
        """Return the defaults of the learner's own parameters, such as `learning_rate`."""
        parameters = signature(self.function).parameters
        return {name: parameters[name].default for name in parameters if name not in SHARED}


_described: dict[str, Description] = {}


def learner(agent: type[Agent], *, aim: Aim) -> Callable[[Function], Function]:
    """Register a learner's function, so that `compare`, `play` and `Precision` know it."""

    def describe(function: Function) -> Function:
        _described[function.__name__] = Description(function, agent, aim)
        return function

    return describe


@cache
def all_learners() -> dict[str, Description]:
    """Return the learners by the name of their function."""
    for module in pkgutil.iter_modules(learners.__path__):
        import_module(f"{learners.__name__}.{module.name}")
    return _described


def description_of(agent_type: type[Agent]) -> Description:
    by_agent = {each.agent: each for each in all_learners().values()}
    for kind in agent_type.__mro__:
        if kind in by_agent:
            return by_agent[kind]
    raise TypeError(f"{agent_type.__name__} is not registered: mark its function with @learner")
