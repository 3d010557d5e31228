"""Where a problem's states lie on a grid, so that it can be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, runtime_checkable

Cell: TypeAlias = tuple[int, int]  # (row, column)

DIRECTIONS: dict[str, Cell] = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}


@dataclass(frozen=True)
class GridLayout:
    rows: Sequence[Sequence[str]]
    """One symbol for each cell. `.` is plain floor."""
    states: Mapping[Cell, Any]
    """The state at each cell. A wall or a cliff has none."""
    compass: Mapping[Any, str] = field(default_factory=lambda: {name: name for name in DIRECTIONS})
    """It says which of N, S, E and W each moving action is."""
    wind: Sequence[int] = ()

    @property
    def shape(self) -> Cell:
        return len(self.rows), len(self.rows[0])


@runtime_checkable
class HasLayout(Protocol):
    """An MDP that is shown as a grid."""

    @property
    def layout(self) -> GridLayout | None: ...


def layout_of(mdp: object) -> GridLayout | None:
    return mdp.layout if isinstance(mdp, HasLayout) else None
