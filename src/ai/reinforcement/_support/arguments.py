"""Checks on arguments. Each returns a clean value, or raises an error that names the argument."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from typing import ParamSpec, TypeVar, get_args

from ai.reinforcement._support.text import suggestion

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def checks_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Answer an unknown keyword, such as `gamma`, with the one that was probably meant."""
    known: list[str] = []
    for name, parameter in signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:  # annotated as Unpack[a TypedDict]
            known += get_args(parameter.annotation)[0].__annotations__
        else:
            known.append(name)

    @wraps(function)
    def checked(*values: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for keyword in keywords:
            if keyword not in known:
                advice = suggestion(keyword, known) or f" It has: {', '.join(known)}."
                raise TypeError(f"{function.__name__} has no argument {keyword!r}.{advice}")
        return function(*values, **keywords)

    return checked


def fraction(name: str, value: float, *, zero: bool = True) -> float:
    """A number from 0 to 1."""
    if not isinstance(value, Real) or not 0 <= value <= 1 or (value == 0 and not zero):
        allowed = "from 0 to 1" if zero else "above 0 and at most 1"
        raise ValueError(f"{name} must be a number {allowed}, not {value!r}")
    return float(value)


def finite(name: str, value: float) -> float:
    if not isinstance(value, Real) or not abs(value) < float("inf"):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return float(value)


def positive(name: str, value: float) -> float:
    if finite(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {value!r}")
    return float(value)


def whole(name: str, value: int, *, least: int | None = 0) -> int:
    if not isinstance(value, Integral) or (least is not None and value < least):
        bound = "" if least is None else f", at least {least}"
        raise ValueError(f"{name} must be a whole number{bound}, not {value!r}")
    return int(value)
