"""Maps of values and qualities on a grid."""

from math import ceil, inf
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ai.reinforcement.experiments.display.numbers import short
from ai.reinforcement.experiments.display.style import SCALE, as_label
from ai.reinforcement.grid_layout import DIRECTIONS, Cell, GridLayout
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.planning.results import best_actions

Limits = tuple[float, float]
NO_NUMBER = "#E6E6E6"  # a terminal state, or something not yet tried
NO_STATE = "#555555"  # a wall or a cliff
MAX_SHAPES = 4_000  # cells: a larger map is drawn as pixels
ARROW_POINTS = 11  # where cells are smaller, only every other one gets its arrows, or every third
MAX_SYMBOLS = 40  # of one kind, on a map whose cells are too small for them

# The parts of a cell: a triangle for each direction, and then the whole. Corners are (x, y).
WHOLE = len(DIRECTIONS)
PARTS = np.array(
    [
        [(0, 0), (x + y, y + x), (x - y, y - x), (0, 0)]
        for y, x in np.array(list(DIRECTIONS.values())) / 2
    ]
    + [[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]]
)
PART_OF_PIXEL = np.array([[3, 0, 0, 0], [3, 3, 0, 2], [3, 1, 2, 2], [1, 1, 1, 2]])


def panel_size(layout: GridLayout, cell_inches: float = 0.8) -> tuple[float, float]:
    nb_rows, nb_columns = layout.shape
    inches = min(max(cell_inches, 3.0 / max(layout.shape)), 12 * cell_inches / max(layout.shape))
    if nb_rows * nb_columns > MAX_SHAPES:  # no cell could be read at any size
        inches = 6 / max(layout.shape)
    return nb_columns * inches + 1.8, max(nb_rows * inches, 1.2) + 1.0


class Map:
    """The background, the axes and the colour scale, on which numbers are then painted."""

    def __init__(self, ax: Axes, layout: GridLayout, limits: Limits, name: str) -> None:
        self._ax, self._layout = ax, layout
        low, high = limits
        self._scale = ScalarMappable(
            Normalize(low, high if high > low else low + 1), colormaps[SCALE]
        )
        self._bright_from = low + 0.55 * (high - low or 1)
        nb_rows, nb_columns = layout.shape
        is_state = np.zeros(layout.shape, dtype=int)
        is_state[tuple(np.array(list(layout.states)).T)] = 1
        cells = np.argwhere(is_state >= 0)
        self._paint(cells, WHOLE, to_rgba_array([NO_STATE, NO_NUMBER])[is_state.ravel()])
        ax.set(xlim=(-0.5, nb_columns - 0.5), ylim=(nb_rows - 0.5, -0.5), aspect="equal")
        ax.set(xlabel="column", ylabel="row")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(MaxNLocator(nbins=12, integer=True, min_n_ticks=1))
        if layout.wind and nb_columns <= MAX_SYMBOLS:
            top = ax.secondary_xaxis("top")
            top.set_xticks(range(nb_columns), [str(wind) for wind in layout.wind])
            top.set_xlabel("wind")
        bar = ax.inset_axes((1 + 0.12 / nb_columns + 0.01, 0, 0.04, 1))
        ax.figure.colorbar(self._scale, cax=bar, label=name)
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        self._points = 72 / ax.figure.dpi * min(box.width / nb_columns, box.height / nb_rows)
        """The side of a cell."""

    def paint_values(self, qualities: QualitiesMapping[Any]) -> None:
        layout, best = self._layout, best_actions(qualities)
        values = {
            cell: qualities[state, best[state][0]]
            for cell, state in layout.states.items()
            if state in best
        }
        doomed = [cell for cell, value in values.items() if value == -inf]
        values = {cell: value for cell, value in values.items() if value > -inf}
        self._fill(list(values), WHOLE, list(values.values()))
        has_numbers, gap = self._points >= 30, ceil(ARROW_POINTS / self._points)
        lift, length = (0.12, 0.3) if has_numbers else (0.0, 0.42 * gap)
        arrows, inks = [], []
        for (row, column), value in values.items():
            if has_numbers:
                self._write(column, row + 0.33, short(value), self._ink(value), 0.2)
            if row % gap == column % gap == 0:
                for action in best[layout.states[row, column]]:
                    if action in layout.compass:
                        down, right = DIRECTIONS[layout.compass[action]]
                        arrows.append((column, row - lift, right * length, down * length))
                        inks.append(self._ink(value))
        if has_numbers:
            for row, column in doomed:
                self._write(column, row, "no way\nout", "black", 0.2)
        if arrows:
            sizes: dict[str, Any] = {
                "width": 0.045 * gap,
                "headwidth": 4,
                "headlength": 3.5,
                "headaxislength": 3,
            }
            in_cells: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "units": "xy"}
            self._ax.quiver(*np.array(arrows).T, color=inks, scale=1, **sizes, **in_cells)
        self._mark_symbols(values)

    def paint_qualities(self, qualities: QualitiesMapping[Any]) -> None:
        layout = self._layout
        cell_of = {state: cell for cell, state in layout.states.items()}
        part_of = {action: list(DIRECTIONS).index(way) for action, way in layout.compass.items()}
        shown = {pair: q for pair, q in qualities.items() if q > -inf and pair[0] in cell_of}
        cells = [cell_of[state] for state, _ in shown]
        self._fill(cells, [part_of.get(action, WHOLE) for _, action in shown], [*shown.values()])
        if self._points >= 48:
            best = best_actions(shown)
            for ((state, action), quality), (row, column) in zip(shown.items(), cells, strict=True):
                down, right = DIRECTIONS.get(layout.compass.get(action, ""), (0, 0))
                x, y, ink = column + 0.29 * right, row + 0.35 * down, self._ink(quality)
                self._write(x, y, short(quality, 2), ink, 0.125, action in best[state])
        self._mark_symbols(dict.fromkeys(cells, 0.0), centred=True)

    def _fill(self, cells: list[Cell], parts: list[int] | int, numbers: list[float]) -> None:
        if cells:
            self._paint(np.array(cells), parts, self._scale.to_rgba(np.array(numbers)))

    def _ink(self, number: float) -> str:
        return "black" if number > self._bright_from else "white"

    def _write(
        self, x: float, y: float, text: str, ink: str, size: float, bold: bool = False
    ) -> None:
        """`size` is a share of the side of a cell."""
        points = min(max(size * self._points, 5), 13)
        font = {"fontsize": points, "fontweight": "bold" if bold else "normal"}
        self._ax.text(x, y, text, color=ink, ha="center", va="center", in_layout=False, **font)  # type: ignore[arg-type]

    def _mark_symbols(self, painted: dict[Cell, float], centred: bool = False) -> None:
        layout, everything = self._layout, [symbol for row in self._layout.rows for symbol in row]
        # An exit that is drawn as a number shows it as its value.
        for symbol in sorted(symbol for symbol in set(everything) - set(".#") if len(symbol) == 1):
            if self._points < 14 and everything.count(symbol) > MAX_SYMBOLS:
                continue
            label = as_label(symbol)
            for place in (place for place, found in enumerate(everything) if found == symbol):
                cell = row, column = divmod(place, layout.shape[1])
                if cell not in painted:
                    ink = "black" if cell in layout.states else "white"
                    self._write(column, row, label, ink, 0.55, bold=True)
                elif not centred:
                    ink = self._ink(painted[cell])
                    self._write(column - 0.33, row - 0.32, label, ink, 0.3, bold=True)

    def _paint(self, cells: NDArray[Any], parts: list[int] | int, colours: NDArray[Any]) -> None:
        nb_rows, nb_columns = self._layout.shape
        if nb_rows * nb_columns <= MAX_SHAPES:
            shapes = cells[:, None, ::-1] + PARTS[parts]
            edge = 0.6 if max(nb_rows, nb_columns) <= 15 else 0.2
            self._ax.add_collection(
                PolyCollection(shapes, facecolors=colours, edgecolors="white", linewidths=edge)
            )
            return
        painted = np.zeros((nb_rows, nb_columns, WHOLE + 1, 4), dtype=np.uint8)
        painted[cells[:, 0], cells[:, 1], parts] = 255 * colours
        pixels = painted[:, :, WHOLE]
        if not isinstance(parts, int):
            pixels = np.maximum(painted[:, :, PART_OF_PIXEL], pixels[:, :, None, None])
            pixels = pixels.swapaxes(1, 2).reshape(4 * nb_rows, 4 * nb_columns, 4)
        extent = -0.5, nb_columns - 0.5, nb_rows - 0.5, -0.5
        self._ax.imshow(pixels, extent=extent, interpolation="none")
