"""Checks on arguments. Each returns a clean value, or raises an error that names the argument."""

from numbers import Integral, Real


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
