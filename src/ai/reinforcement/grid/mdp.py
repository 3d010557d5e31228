"""Turn a drawing into an MDP."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ai.reinforcement import arguments
from ai.reinforcement.grid.drawing import START, read_drawing
from ai.reinforcement.grid.layout import DIRECTIONS, Cell, GridLayout
from ai.reinforcement.mdp_types import END, merge_outcomes
from ai.reinforcement.tabular_mdp import Choices, TabularMDP

SIDES = {"N": ("W", "E"), "S": ("E", "W"), "E": ("N", "S"), "W": ("S", "N")}


class MDPGrid(TabularMDP):
    """States are (row, column), and moves are "N", "S", "E" and "W".

    The two probabilities, when given, replace those of the drawing.
    """

    def __init__(
        self,
        drawing: str,
        *,
        slip_probability: float | None = None,
        fail_probability: float | None = None,
    ) -> None:
        self._drawing = read = read_drawing(drawing)
        if slip_probability is not None:
            read.slip = arguments.fraction("slip_probability", slip_probability)
        if fail_probability is not None:
            read.fail = arguments.fraction("fail_probability", fail_probability)
        self.slip_probability, self.fail_probability = read.slip, read.fail
        self._terrain = {
            (row, column): read.legend[symbol]
            for row, symbols in enumerate(read.rows)
            for column, symbol in enumerate(symbols)
            if read.legend[symbol].kind != "wall"
        }
        cells = [cell for cell, terrain in self._terrain.items() if terrain.kind != "cliff"]
        starts = [(row, column) for row, column in cells if read.rows[row][column] == START]
        self.start = starts[0]
        has_exit = any(terrain.kind == "exit" for terrain in self._terrain.values())
        super().__init__([*cells, END] if has_exit else cells, self._choices, starts)
        self.layout = GridLayout(read.rows, {cell: cell for cell in cells}, wind=read.wind)
        for start in starts:
            if not self.actions_from_state(start):
                raise ValueError(f"the start {start} is walled in: it has no move")

    @classmethod
    def from_file(
        cls,
        path: str | PathLike[str],
        *,
        slip_probability: float | None = None,
        fail_probability: float | None = None,
    ) -> Self:
        """Read a drawing saved as UTF-8."""
        try:
            drawing = Path(path).read_text(encoding="utf-8-sig")
            return cls(
                drawing, slip_probability=slip_probability, fail_probability=fail_probability
            )
        except UnicodeDecodeError as error:
            raise ValueError(f"{path}: not UTF-8 text ({error}); save it as UTF-8") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def _choices(self, cell: Any) -> Choices:
        if cell == END or self._terrain[cell].kind == "end":
            return {}
        kind, amount = self._terrain[cell]
        if kind == "exit":
            return {"exit": {END: (1.0, amount)}}
        reward = 0.0 - (amount if kind == "cost" else self._drawing.cost)
        neighbours = {name: self._step(cell, step) for name, step in DIRECTIONS.items()}
        landings = {name: self._land(cell, to, reward) for name, to in neighbours.items()}
        return {
            action: merge_outcomes(self._branches(cell, action, landings, reward))
            for action, neighbour in neighbours.items()
            if self._drawing.bumps or neighbour != cell
        }

    def _branches(
        self, cell: Cell, action: str, landings: dict[str, tuple[Cell, float]], reward: float
    ) -> Iterator[tuple[Cell, float, float]]:
        moves, slip = 1 - self.fail_probability, self.slip_probability
        left, right = SIDES[action]
        for direction, share in (action, 1 - slip), (left, slip / 2), (right, slip / 2):
            yield landings[direction][0], moves * share, landings[direction][1]
        yield cell, self.fail_probability, reward

    def _step(self, cell: Cell, step: Cell) -> Cell:
        neighbour = cell[0] + step[0], cell[1] + step[1]
        return neighbour if neighbour in self._terrain else cell

    def _land(self, origin: Cell, cell: Cell, reward: float) -> tuple[Cell, float]:
        """Where a move to `cell` really ends, and what it pays."""
        if wind := self._drawing.wind and self._drawing.wind[origin[1]]:
            for _ in range(min(abs(wind), len(self._drawing.rows))):
                cell = self._step(cell, DIRECTIONS["N" if wind > 0 else "S"])
        kind, amount = self._terrain[cell]
        if kind == "cliff":
            return self.start, -amount
        return cell, reward + amount if kind == "end" else reward
