"""Maps of values and qualities on a grid."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from ai.reinforcement.display.numbers import short
from ai.reinforcement.display.style import SCALE, as_label
from ai.reinforcement.grid.layout import DIRECTIONS, Cell, GridLayout
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.planning.results import best_actions

Limits = tuple[float, float]
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
NO_NUMBER = "#E6E6E6"  # an end state, or something not yet tried
NO_STATE = "#555555"  # a wall or a cliff


def panel_size(layout: GridLayout, cell_inches: float = 0.8) -> tuple[float, float]:
    nb_rows, nb_columns = layout.shape
    inches = min(max(cell_inches, 3.0 / max(layout.shape)), 12 * cell_inches / max(layout.shape))
    return nb_columns * inches + 1.8, max(nb_rows * inches, 1.2) + 1.0


def value_map(
    ax: Axes, layout: GridLayout, qualities: QualitiesMapping[Any], limits: Limits | None
) -> None:
    best = best_actions(qualities)
    values = {
        cell: qualities[state, best[state][0]]
        for cell, state in layout.states.items()
        if state in best
    }
    painter = _Painter(ax, layout, values.values(), limits, "value")
    painter.fill([SQUARE + cell[::-1] for cell in values], values.values())
    has_numbers = painter.points >= 30
    lift, length = (0.12, 0.3) if has_numbers else (0.0, 0.42)
    arrows, inks = [], []
    for (row, column), value in values.items():
        if has_numbers:
            painter.write(column, row + 0.33, short(value), painter.ink(value), 0.2)
        for action in best[layout.states[row, column]]:
            if action in layout.compass:
                down, right = DIRECTIONS[layout.compass[action]]
                arrows.append((column, row - lift, right * length, down * length))
                inks.append(painter.ink(value))
    if arrows:
        in_cells: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "xy"}
        ax.quiver(
            *np.array(arrows).T,
            color=inks,
            width=0.045,
            headwidth=4,
            headlength=3.5,
            headaxislength=3,
            **in_cells,
        )
    painter.mark_symbols(values)


def quality_map(
    ax: Axes, layout: GridLayout, qualities: QualitiesMapping[Any], limits: Limits | None
) -> None:
    cell_of = {state: cell for cell, state in layout.states.items()}
    shown = {pair: quality for pair, quality in qualities.items() if pair[0] in cell_of}
    painter = _Painter(ax, layout, shown.values(), limits, "quality")
    best, shapes = best_actions(shown), []
    for (state, action), quality in shown.items():
        centre = np.array(cell_of[state][::-1])
        towards = np.array(DIRECTIONS.get(layout.compass.get(action, ""), (0, 0))[::-1])
        corners = [(0, 0), (towards + towards[::-1]) / 2, (towards - towards[::-1]) / 2]
        shapes.append(centre + (np.array(corners) if towards.any() else SQUARE))
        if painter.points >= 48:
            x, y = centre + towards * (0.29, 0.35)
            is_best = action in best[state]
            painter.write(x, y, short(quality, 2), painter.ink(quality), 0.125, is_best)
    painter.fill(shapes, shown.values())
    painter.mark_symbols({cell_of[state]: 0.0 for state in best}, centred=True)


class _Painter:
    """The background, the axes and the colour scale of one map."""

    def __init__(
        self,
        ax: Axes,
        layout: GridLayout,
        numbers: Iterable[float],
        limits: Limits | None,
        name: str,
    ) -> None:
        self._ax, self._layout = ax, layout
        listed = list(numbers) or [0.0]
        low, high = limits or (min(listed), max(listed))
        self._scale = ScalarMappable(
            Normalize(low, high if high > low else low + 1), colormaps[SCALE]
        )
        self._bright_from = low + 0.55 * (high - low or 1)
        nb_rows, nb_columns = layout.shape
        cells = [(row, column) for row in range(nb_rows) for column in range(nb_columns)]
        self._paint(
            [SQUARE + cell[::-1] for cell in cells],
            [NO_NUMBER if cell in layout.states else NO_STATE for cell in cells],
        )
        ax.set(xlim=(-0.5, nb_columns - 0.5), ylim=(nb_rows - 0.5, -0.5), aspect="equal")
        ax.set(xlabel="column", ylabel="row")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(MaxNLocator(nbins=12, integer=True, min_n_ticks=1))
        if layout.wind:
            top = ax.secondary_xaxis("top")
            top.set_xticks(range(nb_columns), [str(wind) for wind in layout.wind])
            top.set_xlabel("wind")
        bar = ax.inset_axes((1 + 0.12 / nb_columns + 0.01, 0, 0.04, 1))
        ax.figure.colorbar(self._scale, cax=bar, label=name)
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        self.points = 72 / ax.figure.dpi * min(box.width / nb_columns, box.height / nb_rows)
        """The side of a cell."""

    def fill(self, shapes: list[Any], numbers: Iterable[float]) -> None:
        self._paint(shapes, self._scale.to_rgba(np.array(list(numbers))))

    def ink(self, number: float) -> str:
        return "black" if number > self._bright_from else "white"

    def write(
        self, x: float, y: float, text: str, ink: str, size: float, bold: bool = False
    ) -> None:
        """`size` is a share of the side of a cell."""
        font = {"fontsize": min(size * self.points, 13), "fontweight": "bold" if bold else "normal"}
        self._ax.text(x, y, text, color=ink, ha="center", va="center", in_layout=False, **font)  # type: ignore[arg-type]

    def mark_symbols(self, painted: dict[Cell, float], centred: bool = False) -> None:
        for row, symbols in enumerate(self._layout.rows):
            for column, symbol in enumerate(symbols):
                cell, label = (row, column), as_label(symbol)
                if symbol in ".#":
                    continue
                if cell not in painted:
                    ink = "black" if cell in self._layout.states else "white"
                    self.write(column, row, label, ink, 0.55, bold=True)
                elif not centred:
                    self.write(column - 0.33, row - 0.32, label, self.ink(painted[cell]), 0.3, True)

    def _paint(self, shapes: list[Any], colours: Any) -> None:
        edge = 0.6 if max(self._layout.shape) <= 15 else 0.2
        self._ax.add_collection(
            PolyCollection(shapes, facecolors=colours, edgecolors="white", linewidths=edge)
        )
