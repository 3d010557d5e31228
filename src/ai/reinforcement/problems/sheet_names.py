"""Read the names of a sheet's states or actions, which people spell in more than one way."""

import re
from collections.abc import Collection
from typing import Any
from unicodedata import normalize

import numpy as np

from ai.reinforcement._support.spreadsheets import as_text
from ai.reinforcement.problems.sheet_numbers import CellError
from ai.reinforcement.tabular_mdp import Indices

WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}")
# What never tells two names apart: the space in (0, 1), and the decimals of 1.0.
PADDING = re.compile(r" (?=[,;)\]])|(?<=[,;(\[]) |(?<=\d)\.0+(?![\d.])")
# What may or may not: other brackets, quotes, a space in "s 1", and the zero of 01.
DECORATION = re.compile(r"""[()\[\]{}"]|(?<=[^\W\d_])[ _]|(?<![\d.])[+0]+(?=\d)""")


def read_names(columns: dict[str, list[str]]) -> tuple[list[Any], list[Indices]]:
    """Return the names in order of appearance, and for each column the number of each cell's name.

    The names are whole numbers if all of them are. Otherwise each keeps its first spelling.
    """
    spellings: dict[str, str] = {}
    numbers_of_keys: dict[str, int] = {}
    numbers: dict[str, int] = {}
    for column, cells in columns.items():
        for cell in dict.fromkeys(cells):
            if cell in numbers:
                continue
            if not (text := normalize("NFC", " ".join(as_text(cell).split()))):
                raise CellError(cells.index(cell), f"the {column} is blank")
            key = text if text.isalnum() else PADDING.sub("", text)
            spellings.setdefault(key, text)
            numbers[cell] = numbers_of_keys.setdefault(key, len(numbers_of_keys))
    names: list[Any] = list(spellings.values())
    if all(map(WHOLE_NUMBER.fullmatch, spellings)):
        names = list(map(int, spellings))
    return names, [np.fromiter(map(numbers.__getitem__, c), np.int64) for c in columns.values()]


def find_twins(names: list[Any], without_rows: Collection[int]) -> tuple[int, int, str] | None:
    """Find two states that are probably one. Return their numbers, and how they differ.

    A mistyped next state would otherwise become a terminal state.
    """
    if isinstance(names[0], int):
        return None
    by_case: dict[str, int] = {}
    by_letters: dict[str, int] = {}
    for number, name in enumerate(names):
        if (first := by_case.setdefault(name.casefold(), number)) != number:
            return first, number, "letter case"
        first = by_letters.setdefault(_undecorated(name.casefold()), number)
        if (first in without_rows) != (number in without_rows):
            return first, number, "punctuation or zeros"
    return None


def _undecorated(name: str) -> str:
    if len(name) > 2 and name[0] == name[-1] == "'":
        name = name[1:-1]
    return DECORATION.sub("", PADDING.sub("", name))
