"""Draw a grid as text, for `ai-rl solve` and for `ai-rl play`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement.grid_layout import GridLayout

ARROWS = {"W": "←", "N": "↑", "S": "↓", "E": "→"}
ASCII_ARROWS = {"W": "<", "N": "^", "S": "v", "E": ">"}
# Five stops of the viridis scale, which colour-blind readers can follow.
SCALE = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])

Line = list[tuple[str, str]]  # (style, text), as prompt_toolkit takes them


class CellText(NamedTuple):
    lines: tuple[str, ...]
    value: float | None = None
    """It gives the colour."""
    is_highlighted: bool = False


def grid_lines(
    layout: GridLayout,
    cells: Sequence[Sequence[CellText]],
    columns: Sequence[int],
    pad: Callable[[str], str],
    scale: tuple[float, float],
    *,
    is_spaced: bool,
) -> list[Line]:
    """Draw `cells`, which are those of `columns`. `pad` gives a text the width of a cell."""
    low, high = scale

    def style(cell: CellText) -> str:
        if cell.is_highlighted:
            return "bold reverse"
        share = -1 if cell.value is None else (cell.value - low) / (high - low or 1)
        return _colours(round(share, 2)) if 0 <= share <= 1 else ""

    lines: list[Line] = []
    for row in cells:
        styles = list(map(style, row))
        for texts in zip(*(cell.lines for cell in row), strict=True):
            lines.append(list(zip(styles, map(pad, texts), strict=True)))
        if is_spaced:
            lines.append([])
    if layout.wind:
        lines.append([("", pad(f"^{layout.wind[column]}")) for column in columns])
    return lines


def scale_of(cells: Sequence[Sequence[CellText]]) -> tuple[float, float]:
    """Return the values that get the first and the last colour."""
    values = [cell.value for row in cells for cell in row if cell.value is not None]
    return min(values, default=0), max(values, default=0)


def arrows(layout: GridLayout, actions: Iterable[Any], *, is_ascii: bool) -> str:
    directions = [layout.compass.get(action, action) for action in actions]
    symbols = ASCII_ARROWS if is_ascii else ARROWS
    return "".join([arrow for direction, arrow in symbols.items() if direction in directions])


@cache
def _colours(share: float) -> str:
    """Return the style for a share of the scale, from 0 to 1."""
    stops = np.linspace(0, 1, len(SCALE))
    background = bytes(round(np.interp(share, stops, channel)) for channel in SCALE.T)
    ink = "#000000" if share > 0.55 else "#ffffff"
    return f"fg:{ink} bg:#{background.hex()}"
