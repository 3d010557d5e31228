"""Where a problem's states lie on a grid, so that it can be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Cell: TypeAlias = tuple[int, int]  # (row, column)

DIRECTIONS: dict[str, Cell] = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}


@dataclass(frozen=True)
class GridLayout:
    """An MDP that has one of these as its `layout` attribute is shown as a grid."""

    rows: Sequence[str]
    """One symbol for each cell. `.` is plain floor."""
    states: Mapping[Cell, Any]
    """The state at each cell. A wall or a cliff has none."""
    compass: Mapping[Any, str] = field(default_factory=lambda: {name: name for name in DIRECTIONS})
    """Which of N, S, E and W each moving action is."""
    wind: Sequence[int] = ()

    @property
    def shape(self) -> Cell:
        return len(self.rows), len(self.rows[0])
