"""A table of qualities in text: as a map if the problem is a grid, and else as rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, TypeVar

from ai.reinforcement.course.player.recording import Moment, Recording, label, number
from ai.reinforcement.experiments.display.text_grid import (
    CellText,
    Line,
    arrows,
    grid_lines,
    scale_of,
)
from ai.reinforcement.grid_layout import GridLayout

T = TypeVar("T")
CELL, GAP = 6, 4


@dataclass
class Board:
    recording: Recording
    title: str
    table: Mapping[Any, float] | None
    """None shows the bare problem."""
    here: list[Any]
    moment: Moment | None = None
    is_ascii: bool = False

    def row(self, state: Any) -> dict[Any, float]:
        table, initial = self.table or {}, self.recording.initial_quality
        return {a: table.get((state, a), initial) for a in self.recording.actions[state]}

    def row_text(self, state: Any) -> str:
        if self.table is None:
            return ", ".join(map(label, self.recording.actions[state])) or "(end)"
        texts = (f"{label(action)} {number(each)}" for action, each in self.row(state).items())
        return "   ".join(texts) or "(end)"

    def lines(self, width: int, height: int) -> list[Line]:
        layout = self.recording.layout
        body = self._map(layout, width, height - 1) if layout else self._rows(width, height - 1)
        return [[("bold", self.title)], *body]

    def _rows(self, width: int, height: int) -> list[Line]:
        states = list(self.recording.actions)
        shown = window(states, states.index(self.here[0]) if self.here else 0, height)
        left = min(max(len(label(state)) for state in shown), width // 3)
        lines = []
        for state in shown:
            is_here, values = state in self.here, self.moment and self.moment.values
            value = f"V = {number(values.get(state, 0)):7}" if values else ""
            text = f"{'@' if is_here else ' '} {label(state):{left}}  {value}{self.row_text(state)}"
            if len(text) > width:  # a number cut short would be another number
                text = f"{text[: width - 3].rpartition('   ')[0]} ..."
            lines.append([("reverse" if is_here else "", text)])
        return lines

    def _map(self, layout: GridLayout, width: int, height: int) -> list[Line]:
        cells = (cell for cell, state in layout.states.items() if state in self.here)
        at, (nb_rows, nb_columns) = next(cells, (0, 0)), layout.shape
        columns = window(range(nb_columns), at[1], width // CELL)
        rows = window(range(nb_rows), at[0], height - 1 if layout.wind else height)
        pad = methodcaller("center", min(width // len(columns), CELL + 2))
        texts = [[self._cell(layout, (row, column)) for column in columns] for row in rows]
        is_spaced = 2 * len(rows) < height
        return grid_lines(layout, texts, columns, pad, scale_of(texts), is_spaced=is_spaced)

    def _cell(self, layout: GridLayout, cell: tuple[int, int]) -> CellText:
        symbol = label(layout.rows[cell[0]][cell[1]])[:CELL]
        if cell not in layout.states:
            return CellText(((symbol * 4)[:4],))
        state = layout.states[cell]
        is_here, row = state in self.here, self.row(state)
        table, moment = self.table or {}, self.moment or Moment()
        if not any((state, action) in table for action in row):
            return CellText(("@" + symbol.removeprefix(".") if is_here else symbol,), None, is_here)

        value = max(row.values())
        best = [action for action in row if row[action] >= value - 1e-9]
        if moment.policy and state in moment.policy:
            best = [moment.policy[state]]
        elif len(best) == len(row) > 1:
            best = []
        if moment.values:
            value = moment.values.get(state, 0.0)
        mark = symbol if len(symbol) == 1 and symbol != "." else " "
        arrow = arrows(layout, best[:1], is_ascii=self.is_ascii)
        return CellText((f"{'@' if is_here else mark}{arrow:1}{_brief(value):4}",), value, is_here)


def side_by_side(boards: list[Board], width: int, height: int) -> list[Line]:
    """Put the boards side by side, or one above the other if that shows more of a grid."""
    layout, share = boards[0].recording.layout, (width + GAP) // len(boards) - GAP
    if layout and layout.shape[1] * CELL > share and layout.shape[0] <= height:
        return [line for board in boards for line in board.lines(width, height // len(boards))]
    last = boards[-1].lines(share, height)
    if len(boards) == 1:
        return last
    share = max(share, width - GAP - max(map(_length, last))) if not layout else share
    first = boards[0].lines(share, height)
    left = max(map(_length, first)) + GAP
    return [[*a, ("", " " * (left - _length(a))), *b] for a, b in zip(first, last, strict=True)]


def _length(line: Line) -> int:
    return sum(len(text) for _, text in line)


def window(items: Sequence[T], centre: int, size: int) -> Sequence[T]:
    first = max(min(centre - size // 2, len(items) - size), 0)
    return items[first : first + max(size, 1)]


def _brief(value: float) -> str:
    """Write the value in four characters."""
    if abs(value) < 5e-3:
        return "0" if not value else "~0"
    texts = (f"{value:.{places}f}" for places in (2, 1, 0))
    trimmed = (text.rstrip("0").rstrip(".") if "." in text else text for text in texts)
    fitting = (text for each in trimmed if len(text := each.replace("-0.", "-.")) <= 4)
    return next(fitting, f"{value:.0e}".replace("e+0", "e")[:4])
