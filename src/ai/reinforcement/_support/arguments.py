"""Checks on arguments. Each returns a clean value, or raises an error that names the argument."""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from typing import ParamSpec, TypeVar

from ai.reinforcement._support.text import suggestion

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def unknown_keyword(
    function: Callable[..., object], keyword: str, more: Iterable[str] = ()
) -> TypeError:
    """Return an error that suggests the keyword that was probably meant, such as `discount`."""
    parameters = signature(function).parameters.values()
    known = [*(each.name for each in parameters if each.kind is not each.VAR_KEYWORD), *more]
    advice = suggestion(keyword, known) or f" It has: {', '.join(known)}."
    return TypeError(f"{function.__name__} has no argument {keyword!r}.{advice}")


def checks_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    known = signature(function).parameters

    @wraps(function)
    def checked(*values: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for keyword in keywords:
            if keyword not in known:
                raise unknown_keyword(function, keyword)
        return function(*values, **keywords)

    return checked


def fraction(name: str, value: float, *, zero: bool = True) -> float:
    """Return the value if it is a number from 0 to 1."""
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
