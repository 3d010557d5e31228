"""Read the text that draws a grid. `docs/grids.md` describes the format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from math import isfinite
from typing import NamedTuple

from ai.reinforcement.tabular_mdp import check_size

START = "S"
KINDS = {"floor": None, "wall": None, "cost": 20.0, "end": 0.0, "exit": 1.0, "cliff": 100.0}
SETTINGS = ("cost", "slip", "fail", "wind", "edges")


class Terrain(NamedTuple):
    kind: str
    amount: float = 0.0


@dataclass
class Drawing:
    rows: list[Sequence[str]] = field(default_factory=list)
    legend: dict[str, Terrain] = field(
        default_factory=lambda: {
            ".": Terrain("floor"),
            START: Terrain("floor"),
            "#": Terrain("wall"),
            "~": Terrain("cost", 20.0),
            "G": Terrain("end"),
            "H": Terrain("end"),
            "+": Terrain("exit", 1.0),
            "-": Terrain("exit", -1.0),
            "C": Terrain("cliff", 100.0),
        }
    )
    cost: float = 1.0
    slip: float = 0.0
    fail: float = 0.0
    wind: tuple[int, ...] = ()
    bumps: bool = False


class DrawingError(ValueError):
    def __init__(self, line: int, column: int, problem: str) -> None:
        super().__init__(f"line {line}, column {column}: {problem}")


class _Word(NamedTuple):
    text: str
    line: int
    column: int

    def error(self, problem: str) -> DrawingError:
        return DrawingError(self.line, self.column, problem)


def read_drawing(text: str) -> Drawing:
    check_size(_count_cells(text), "cells")
    drawing = Drawing()
    lines: list[list[_Word]] = []
    names: dict[str, _Word] = {}
    for number, whole_line in enumerate(text.splitlines(), start=1):
        line = whole_line.partition("//")[0]
        name, equals, _ = line.partition("=")
        if equals:
            key = _Word(name.strip().lower(), number, len(name) - len(name.lstrip()) + 1)
            if key.text in names:
                raise key.error(f"{name.strip()!r} was already set on line {names[key.text].line}")
            names[key.text] = key
            _read_setting(drawing, key, list(_words(r"\S+", line, number, len(name) + 1)))
        elif line.strip():
            lines.append(list(_words(r"\S+", line, number)))
    symbols = set(drawing.legend)
    rows = [[cell for word in words for cell in _cells(drawing, symbols, word)] for words in lines]
    if not rows:
        raise DrawingError(1, 1, "the drawing has no row of cells")
    drawing.rows = [_read_row(drawing, row, len(rows[0])) for row in rows]
    if drawing.wind and len(drawing.wind) != len(rows[0]):
        counts = f"{len(drawing.wind)} numbers for {len(rows[0])} columns"
        raise names["wind"].error(f"wind has {counts}")
    if not any(START in row for row in drawing.rows):
        raise rows[0][0].error(f"the drawing has no start: mark one cell {START}")
    return drawing


def _count_cells(text: str) -> int:
    """Count them quickly, before each one is given an object."""
    rows = (line.partition("//")[0] for line in text.splitlines())
    return sum(
        len(re.sub(r"\s+|(?<=[\d+-])[\d.]+(?!\S)", "", row)) for row in rows if "=" not in row
    )


def _words(pattern: str, line: str, number: int, begin: int = 0) -> Iterator[_Word]:
    for match in re.compile(pattern).finditer(line, begin):
        yield _Word(match.group(), number, match.start() + 1)


def _cells(drawing: Drawing, symbols: set[str], word: _Word) -> list[_Word]:
    """A number that stands alone is an exit, unless it is made of `symbols`."""
    if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", word.text) and not symbols.issuperset(word.text):
        drawing.legend[word.text] = Terrain("exit", _number(word))
        return [word]
    cells = [
        _Word(symbol, word.line, word.column + index) for index, symbol in enumerate(word.text)
    ]
    for digit in (cell for cell in cells if cell.text.isdigit() and cell.text not in symbols):
        raise digit.error(
            f"unknown character {digit.text!r}; a number is an exit, with spaces round it, and "
            f"written as 10, -10 or 0.5. If it is a wall, add the line '{digit.text} = wall'"
        )
    return cells


def _read_row(drawing: Drawing, cells: list[_Word], width: int) -> Sequence[str]:
    for cell in cells:
        if cell.text.upper() not in drawing.legend:
            known = " ".join(symbol for symbol in drawing.legend if len(symbol) == 1)
            raise cell.error(
                f"unknown character {cell.text!r}; the known ones are {known}. "
                f"If it is a wall, add the line '{cell.text} = wall'. A comment begins with '//'"
            )
    if len(cells) != width:
        column = cells[width].column if len(cells) > width else cells[-1].column + 1
        problem = f"this row has {len(cells)} cells, but the first row has {width}"
        raise DrawingError(cells[0].line, column, problem)
    symbols = [cell.text.upper() for cell in cells]
    return joined if len(joined := "".join(symbols)) == width else tuple(symbols)


def _read_setting(drawing: Drawing, key: _Word, values: list[_Word]) -> None:
    if len(key.text.upper()) != 1 and key.text not in SETTINGS:
        close = get_close_matches(key.text, SETTINGS, n=1)
        advice = f"did you mean {close[0]!r}?" if close else f"use {', '.join(SETTINGS)}"
        raise key.error(f"unknown setting {key.text!r}; {advice}")
    if not values:
        raise key.error(f"{key.text!r} has no value after '='")
    if key.text == "wind":
        drawing.wind = tuple(_whole_number(value) for value in values)
    elif key.text not in SETTINGS:
        drawing.legend[key.text.upper()] = _read_terrain(key, *values)
    elif len(values) > 1:
        raise values[1].error(f"{key.text!r} takes one value")
    elif key.text == "edges":
        if values[0].text.lower() not in ("closed", "bump"):
            raise values[0].error(f"edges must be 'closed' or 'bump', not {values[0].text!r}")
        drawing.bumps = values[0].text.lower() == "bump"
    else:
        number = _number(values[0])
        if key.text != "cost" and not 0 <= number <= 1:
            raise values[0].error(f"{key.text} must be from 0 to 1, not {values[0].text}")
        setattr(drawing, key.text, number)


def _read_terrain(key: _Word, kind: _Word, *amounts: _Word) -> Terrain:
    name = kind.text.lower()
    if name not in KINDS:
        raise kind.error(f"unknown kind of cell {kind.text!r}; use {', '.join(KINDS)}")
    if key.text.upper() == START and name not in ("floor", "cost"):
        raise kind.error(f"the start {START} must be floor or cost")
    takes_amount = KINDS[name] is not None
    if len(amounts) > takes_amount:
        raise amounts[-1].error(f"too many values for a {name} cell")
    return Terrain(name, _number(amounts[0]) if amounts else KINDS[name] or 0.0)


def _number(word: _Word) -> float:
    numerator, _, denominator = word.text.partition("/")
    try:
        number = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        number = float("nan")
    if not isfinite(number):
        raise word.error(f"{word.text!r} is not a number such as 2, -0.04 or 1/3")
    return number


def _whole_number(word: _Word) -> int:
    if not (number := _number(word)).is_integer():
        raise word.error(f"wind is a whole number of cells, not {word.text}")
    return int(number)
