"""Check that a result has the right shape, and strip it of what makes no difference."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ai.reinforcement.testing.verdicts import WrongType

Function = Callable[..., Any]


def as_qualities(function: Function, result: Any, part: str = "") -> dict[tuple[Any, Any], float]:
    if not isinstance(result, Mapping) or not all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(quality, Real)
        for pair, quality in result.items()
    ):
        raise WrongType(function, f"{part}a dict {{(state, action): number}}", result)
    return {pair: _plain(quality) for pair, quality in result.items()}


def as_values(function: Function, result: Any) -> dict[Any, float]:
    """Zeros are left out, so that it makes no difference whether terminal states are listed."""
    if not isinstance(result, Mapping) or not all(isinstance(v, Real) for v in result.values()):
        raise WrongType(function, "a dict {state: number}", result)
    return {state: _plain(value) for state, value in result.items() if value != 0}


def as_policy(function: Function, result: Any, part: str = "") -> dict[Any, Any]:
    """Entries that map a state to None are left out."""
    if not isinstance(result, Mapping):
        raise WrongType(function, f"{part}a dict {{state: action}}", result)
    return {state: action for state, action in result.items() if action is not None}


def as_qualities_and_policy(function: Function, result: Any) -> tuple[Any, Any]:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise WrongType(function, "a pair (qualities, policy mapping)", result)
    return as_qualities(function, result[0], "first "), as_policy(function, result[1], "second ")


def as_model(function: Function, result: Any) -> dict[Any, dict[Any, dict[Any, Any]]]:
    """Outcomes of probability 0 are left out, and so are actions with no outcome."""
    try:
        return {
            state: {
                action: outcomes
                for action, listed in choices.items()
                if (
                    outcomes := {
                        to: (_plain(p), _plain(r)) for to, (p, r) in listed.items() if p != 0
                    }
                )
            }
            for state, choices in result.items()
        }
    except (AttributeError, TypeError, ValueError):
        wanted = "{state: {action: {next_state: (probability, reward)}}}"
        raise WrongType(function, wanted, result) from None


def as_number(function: Function, result: Any) -> float:
    if not isinstance(result, Real):
        raise WrongType(function, "a number", result)
    return _plain(result)


def with_fields(function: Function, result: Any, kind: str, *names: str) -> Any:
    if isinstance(result, Mapping) or not all(hasattr(result, name) for name in names):
        raise WrongType(function, f"a {kind}({', '.join(names)})", result)
    return result


def _plain(number: Any) -> float:
    """A subclass of float is kept, because the checker's own numbers record their arithmetic."""
    if isinstance(number, float) and type(number) not in (float, np.float64):
        return number
    return float(number + 0.0)
