"""Numbers that remember how they were made, and on which line."""

import operator
import sys
from collections.abc import Callable, Iterator
from math import nan
from numbers import Real
from random import Random
from typing import Any, NamedTuple, Self

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": operator.pow,
    "minus": operator.neg,
    "abs": abs,
    "round": lambda number, digits: round(number, int(digits)),
}


class Instruction(NamedTuple):
    file: str
    line: int
    instruction: int


def _recording(sign: str, *, is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Traced", *others: Any) -> Any:
        operands = (*others, self) if is_reflected else (self, *others)
        if not all(isinstance(other, float | Real) for other in others):
            return OPERATIONS[sign](*(float(each) if each is self else each for each in operands))
        caller = sys._getframe(1)
        place = Instruction(caller.f_code.co_filename, caller.f_lineno, caller.f_lasti)
        result = made_by(sign, *map(traced, operands), place=place)
        result.variables = dict(caller.f_locals)
        return result

    return method


class Traced(float):
    """A symbol, a plain number, or the result of an operation on others.

    Its `shadow` is what it would be if each symbol had an arbitrary value. So two formulas have
    the same shadow when they are the same algebra, and not when they merely agree in one case.
    """

    __array_priority__ = 1  # so that NumPy's scalars leave the operation to us
    label: str
    """The name of a symbol, the sign of an operation, or nothing for a plain number."""
    operands: tuple["Traced", ...]
    shadow: float
    place: Instruction | None
    variables: dict[str, Any]
    """These are the variables of the function that made it, at that time."""

    def __new__(cls, value: float, label: str = "", shadow: float | None = None) -> Self:
        self = super().__new__(cls, value)
        self.label, self.operands, self.place, self.variables = label, (), None, {}
        self.shadow = float(value) if shadow is None else shadow
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __round__(self, digits: Any = None) -> Any:
        return round(float(self)) if digits is None else made_by("round", self, traced(digits))

    __add__, __radd__ = _recording("+"), _recording("+", is_reflected=True)
    __sub__, __rsub__ = _recording("-"), _recording("-", is_reflected=True)
    __mul__, __rmul__ = _recording("*"), _recording("*", is_reflected=True)
    __truediv__, __rtruediv__ = _recording("/"), _recording("/", is_reflected=True)
    __floordiv__, __rfloordiv__ = _recording("//"), _recording("//", is_reflected=True)
    __pow__, __rpow__ = _recording("**"), _recording("**", is_reflected=True)
    __neg__, __abs__ = _recording("minus"), _recording("abs")

    def parts(self, is_closed: Callable[["Traced"], bool] = lambda _: False) -> Iterator["Traced"]:
        """Itself and all that it was made from, without opening the closed ones."""
        waiting, seen = [self], set()
        while waiting:
            if id(part := waiting.pop()) not in seen:
                seen.add(id(part))
                yield part
                if part is self or not is_closed(part):
                    waiting += reversed(part.operands)


def symbol(name: str, value: float) -> Traced:
    """Return a number that is shown by its name in the formulas that it enters."""
    return Traced(value, name, Random(name).uniform(0.3, 0.9))


def traced(number: float) -> Traced:
    return number if isinstance(number, Traced) else Traced(number)


def renamed(number: float, name: str) -> Traced:
    return Traced(number, name, traced(number).shadow)


def made_by(sign: str, *operands: Traced, place: Instruction | None = None) -> Traced:
    result = Traced(OPERATIONS[sign](*map(float, operands)), sign, nan)
    result.operands, result.place = operands, place
    result.shadow = shadow_of(sign, *(operand.shadow for operand in operands))
    return result


def remade(part: Traced, *operands: Traced) -> Traced:
    result = made_by(part.label, *operands, place=part.place)
    result.variables = part.variables
    return result


def shadow_of(sign: str, *shadows: float) -> float:
    try:
        return float(OPERATIONS[sign](*shadows))
    except (ArithmeticError, TypeError):
        return nan
