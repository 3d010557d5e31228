"""Read the numbers of a sheet. A cell that could be two different numbers is refused."""

import re

import numpy as np

from ai.reinforcement._support.spreadsheets import as_number, as_text
from ai.reinforcement.tabular_mdp import Floats

MARKS = ".,"
# 1.250 is a number with three decimals in English, and 1250 in German.
THOUSANDS_OR_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")
GROUPED = re.compile(r"\d{1,3}(?:([.,\s])\d{3})(?:\1\d{3})*(?!\1)(?=[.,]\d+\b)|\d{1,3}(?:\s\d{3})+")


class CellError(ValueError):
    """A fault in one row, whose line the caller knows."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = int(row)


def decimal_mark(cells: list[str], separator: str) -> str | None:
    """Return the decimal mark, if these cells use only one, and leave no doubt about it."""
    if separator == ",":
        return "."
    text = THOUSANDS_OR_DECIMALS.sub("", " ".join(set(cells)))
    used = [mark for mark in MARKS if mark in text]
    return used[0] if len(used) == 1 else None


def read_numbers(cells: list[str], column: str, doubtful_marks: str) -> Floats:
    if "." not in doubtful_marks and "_" not in "".join(cells):
        try:
            if np.isfinite(numbers := np.array(cells, dtype=float)).all():
                return numbers
        except ValueError:
            pass  # some cell is a fraction, say, or is no number
    values = {}
    for cell in dict.fromkeys(cells):
        found = THOUSANDS_OR_DECIMALS.search(cell)
        if found and found[1] in doubtful_marks:
            whole, decimal = found[0].replace(found[1], ""), f"{found[0]}0"
            problem = f"the {column} {cell!r} is ambiguous. Write {whole} or {decimal}"
            raise CellError(cells.index(cell), problem)
        if (value := _number(cell)) is None:
            raise CellError(cells.index(cell), f"the {column} {cell!r} is not a number")
        values[cell] = value
    return np.fromiter(map(values.__getitem__, cells), float)


def _number(cell: str) -> float | None:
    """It may be a fraction or a percentage, or have marks between thousands as in 1,250.5."""
    text = GROUPED.sub(lambda found: re.sub(r"\D", "", found[0]), as_text(cell))
    if text.endswith("%"):
        text = f"{text[:-1]}/100"
    top, slash, bottom = text.partition("/")
    numerator, denominator = as_number(top), as_number(bottom) if slash else 1.0
    return numerator / denominator if numerator is not None and denominator else None
