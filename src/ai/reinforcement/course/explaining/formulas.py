"""Set the formula that a student's code computed beside the right one.

The right one is the student's own, with the smallest part replaced that makes it right.
"""

import linecache
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby, product
from math import isclose
from typing import NamedTuple

from ai.reinforcement.course.explaining.explanation import Formula, Quote, variables_of
from ai.reinforcement.course.explaining.traced import Traced, remade, renamed, traced
from ai.reinforcement.testing.verdicts import same, show

MAX_PARTS = 60  # nobody would read a longer formula
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "**": 4}

Names = Callable[[Traced], str | None]
"""The name to show in place of a part, if it has one."""


class _Token(NamedTuple):
    text: str
    maker: Traced | None


class _TooLongError(Exception):
    pass


def own_formula(
    what: str,
    yours: object,
    rights: Iterable[float],
    names: Names = lambda _: None,
    count: int | None = None,
) -> Formula | None:
    """`rights` are forms of the right formula. A division by `count` is shown as one by N.

    There is none if the number is right, or has lost its history, as it does in a NumPy array.
    """
    if not (isinstance(yours, Traced) and yours.label):
        return None
    try:
        yours = _folded(yours, names, count)
        forms = [_folded(traced(right), names, count) for right in rights]
    except _TooLongError:
        return None
    if same(yours, forms[0]):
        return None
    # Terms that add nothing may hide the bug, or be the bug.
    yours, your_tokens, right_tokens = max(
        (
            (version, _tokens(version), _tokens(repaired))
            for version in (yours, _tidied(yours))
            for repaired in (_smallest_repairs(version, forms) if forms[0].operands else [])
            or forms
        ),
        key=lambda each: _matcher(*each[1:]).ratio(),
    )
    changes = [op for op in _matcher(your_tokens, right_tokens).get_opcodes() if op[0] != "equal"]
    touched = [
        t for _, i, end, _, _ in changes for t in your_tokens[i:end] or your_tokens[i - 1 : i + 1]
    ]
    shown = {token.text for token in your_tokens + right_tokens}
    parts = (part for formula in (yours, *forms) for part in formula.parts())
    symbols = {
        part.label: show(part) for part in parts if not part.operands and part.label in shown
    }
    if symbols:
        what += ",\n  with " + ", ".join(f"{name} = {value}" for name, value in symbols.items())
    return Formula(
        what,
        f"{_text(your_tokens)} = {show(yours)}",
        _marks(your_tokens, [range(*change[1:3]) for change in changes]),
        f"{_text(right_tokens)} = {show(forms[0])}",
        _marks(right_tokens, [range(*change[3:]) for change in changes]),
        float(yours),
        nb_zeros=sum(token.text == "0" for token in your_tokens),
        is_opaque=any(re.fullmatch(r"\(?-?\d+\.\d+\)?", token.text) for token in touched),
        quotes=_quotes(touched + your_tokens),
    )


def _quotes(tokens: list[_Token]) -> list[Quote]:
    quotes: dict[tuple[str, int], Quote] = {}
    for _, maker in tokens:
        if maker is not None and maker.place and (place := maker.place[:2]) not in quotes:
            # Tables have changed since, and symbols are shown with the formula.
            plain = {n: v for n, v in maker.variables.items() if type(v) in (int, str, tuple, bool)}
            where = ", ".join(variables_of(linecache.getline(*place), plain, small=True))
            quotes[place] = Quote(*place, where and f"where {where}")
    return list(quotes.values())[:2]


def _folded(formula: Traced, names: Names, count: int | None) -> Traced:
    room = iter(range(MAX_PARTS))

    def fold(part: Traced) -> Traced:
        if next(room, None) is None:
            raise _TooLongError
        if (part is not formula or not part.operands) and (name := names(part)):
            return renamed(part, name)
        if not part.operands:
            return part
        first, *others = map(fold, part.operands)
        if part.label == "+" and _is_zero(first) and not any(map(_takes_zero, others[0].parts())):
            return others[0]  # the 0 that a sum begins with
        if part.label == "/" and not others[0].label and same(others[0], count):
            others = [renamed(others[0], "N")]
        return remade(part, first, *others)

    return fold(formula)


def _tidied(part: Traced) -> Traced:
    """`gamma ** 0 * r + gamma * 0` becomes `r`."""
    if not part.operands:
        return part
    first, *others = map(_tidied, part.operands)
    if part.label == "**" and not others[0].label and same(others[0], 1):
        return first
    if part.label == "*" and any(map(_is_power_0, (first, *others))):
        return others[0] if _is_power_0(first) else first
    if part.label == "+" and others[0].label == "*" and any(map(_is_zero, others[0].operands)):
        return first
    return remade(part, first, *others)


def _is_power_0(part: Traced) -> bool:
    return part.label == "**" and _is_zero(part.operands[1])


def _is_zero(part: Traced) -> bool:
    return not part.label and not part


def _takes_zero(part: Traced) -> bool:
    return part.label == "-" and _is_zero(part.operands[1])


def _smallest_repairs(yours: Traced, forms: list[Traced]) -> list[Traced]:
    spares = {
        _text(_tokens(part)): part
        for form in [*forms, traced(0), traced(1)]
        for part in form.parts()
    }.values()
    allowed = list(map(_inputs, forms))
    openings = sorted(_openings(yours, lambda whole: whole), key=_size)
    for _, equally_small in groupby(openings, _size):
        repairs = []
        for (part, put_in_its_place), spare in product(equally_small, spares):
            if same(spare.shadow, 1) and (part.label or spare.label):
                continue  # a factor that should go is better shown gone
            with suppress(ArithmeticError, TypeError):
                repaired = put_in_its_place(spare)
                is_right = isclose(repaired.shadow, forms[0].shadow) and same(repaired, forms[0])
                if is_right and any(_inputs(repaired) <= inputs for inputs in allowed):
                    repairs.append(repaired)
        if repairs:
            return repairs
    return []


def _size(opening: tuple[Traced, object]) -> int:
    return len([*opening[0].parts()])


def _text(tokens: list[_Token]) -> str:
    return "".join(token.text for token in tokens)


def _inputs(formula: Traced) -> Counter[str]:
    """A repair that needs more of them than a right form has is right by accident."""
    if formula.operands:
        return sum(map(_inputs, formula.operands), Counter())
    return Counter(
        [formula.label or show(formula)] if formula.label or float(formula) not in (0, 1) else []
    )


Rebuild = Callable[[Traced], Traced]


def _openings(part: Traced, rebuild: Rebuild) -> Iterator[tuple[Traced, Rebuild]]:
    """Return each part of a formula, and a function that gives the whole with another
    in its place.
    """
    yield part, rebuild
    for index, operand in enumerate(part.operands):
        if part.label == "**" and index == 0:
            continue  # only the exponent of a power is worth replacing

        def with_other(other: Traced, index: int = index) -> Traced:
            operands = *part.operands[:index], other, *part.operands[index + 1 :]
            return rebuild(remade(part, *operands))

        yield from _openings(operand, with_other)


def _tokens(part: Traced, maker: Traced | None = None, binding: float = 0) -> list[_Token]:
    """`binding` tells how tightly its surroundings hold the part."""
    maker = part if part.place else maker
    if not part.operands:
        text = part.label or _number(part)
        is_loose = not part.label and binding > (1 if part < 0 else 2 if "/" in text else 9)
        return [_Token(f"({text})" if is_loose else text, maker)]
    opening, closing = _Token("(", maker), _Token(")", maker)
    if part.label == "minus":
        return [_Token("-", maker), *_tokens(part.operands[0], maker, 3)]
    if part.label not in BINDING:
        return [_Token(part.label, maker), opening, *_tokens(part.operands[0], maker), closing]
    (left, right), own = part.operands, BINDING[part.label]
    tokens = [
        *_tokens(left, maker, own + (part.label == "**")),
        _Token(f" {part.label} ", maker),
        *_tokens(right, maker, own + 0.5),
    ]
    return [opening, *tokens, closing] if own < binding else tokens


def _number(value: float) -> str:
    """A step size reads better as 1/3 than as 0.333333."""
    fraction = Fraction(value).limit_denominator(12) if 0 < value < 1 else None
    return str(fraction) if fraction and isclose(fraction, value) else show(value)


def _matcher(first: list[_Token], second: list[_Token]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [t.text for t in first], [t.text for t in second])


def _marks(tokens: list[_Token], marked: list[range]) -> str:
    return "".join(
        token.text.replace(token.text.strip(), "^" * len(token.text.strip()))
        if any(index in span for span in marked)
        else " " * len(token.text)
        for index, token in enumerate(tokens)
    ).rstrip()
