"""Where each move on a drawn grid leads, worked out for all the cells at once.

A cell has five landings: one for each direction, and itself. Cells whose landings coincide and pay
alike share one pattern of outcomes, so a million cells need only a few.
"""

from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement._support.ragged import owners_of, spans
from ai.reinforcement.grid_layout import DIRECTIONS
from ai.reinforcement.mdp_types import Branches
from ai.reinforcement.problems.grid.drawing import START, Drawing
from ai.reinforcement.tabular_mdp import Arrays, Floats, Indices, Mask

SIDES = {"N": ("W", "E"), "S": ("E", "W"), "E": ("N", "S"), "W": ("S", "N")}
ITSELF = len(DIRECTIONS)


class _Landings(NamedTuple):
    """A row for each state, and a column for each landing."""

    states: Indices
    rewards: Floats
    is_offered: Mask  # in the last column: whether it is an exit, whose landing is END


def moves_of(drawing: Drawing, has_exit: bool) -> Arrays:
    """The states are the cells that can be stood on, row by row, then END if there is an exit."""
    landings = _landings(drawing, has_exit)
    first_alike = (landings.states[:, :, None] == landings.states[:, None, :]).argmax(axis=2)
    keys = np.hstack([first_alike, landings.rewards, landings.is_offered])
    as_bytes = np.ascontiguousarray(keys).view(f"V{keys.itemsize * keys.shape[1]}").ravel()
    _, examples, pattern_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    patterns = [
        _pattern(drawing, *(table[state].tolist() for table in (first_alike, *landings[1:])))
        for state in examples
    ]

    rows = [outcomes for pattern in patterns for outcomes in pattern.values()]
    pairs, first_pair = spans(np.cumsum([0, *map(len, patterns)]), pattern_of)
    outcomes, first_outcome = spans(np.cumsum([0, *map(len, rows)]), pairs)
    columns = np.array([landing for row in rows for landing, _ in row])[outcomes]
    next_states = landings.states[owners_of(first_outcome[first_pair]), columns]
    probabilities, rewards = np.array([numbers for row in rows for _, numbers in row]).T
    actions = [tuple(filter(None, pattern)) for pattern in patterns]
    return Arrays(
        [actions[pattern] for pattern in pattern_of.tolist()],
        first_pair.astype(np.int32),
        first_outcome.astype(np.int32),
        next_states.astype(np.int32),
        probabilities[outcomes],
        rewards[outcomes],
    )


def _pattern(
    drawing: Drawing, landings: list[int], rewards: list[float], is_offered: list[bool]
) -> dict[Any, Branches]:
    """Return the outcomes of each action, by landing.

    A terminal state stays put, as in any `TabularMDP`.
    """
    if not any(is_offered[:ITSELF]):
        name, reward = ("exit", rewards[ITSELF]) if is_offered[ITSELF] else (None, 0.0)
        return {name: Branches.of([(landings[ITSELF], 1.0, reward)])}
    column = {direction: column for column, direction in enumerate(DIRECTIONS)}
    shares = [(1 - drawing.fail) * s for s in (1 - drawing.slip, *[drawing.slip / 2] * 2)]
    pattern = {}
    for action in sorted(DIRECTIONS):
        if is_offered[column[action]]:
            ways = [*map(column.__getitem__, (action, *SIDES[action])), ITSELF]
            branches = zip(ways, [*shares, drawing.fail], strict=True)
            pattern[action] = Branches.of((landings[w], p, rewards[w]) for w, p in branches)
    return pattern


def _landings(drawing: Drawing, has_exit: bool) -> _Landings:
    """Cells are numbered along a copy of the grid that has a wall all round."""
    symbols = np.array([list(row) for row in drawing.rows])
    known, terrain = np.unique(symbols, return_inverse=True)
    terrain = np.pad(terrain.reshape(symbols.shape), 1, constant_values=len(known))
    legend = [*(drawing.legend[symbol] for symbol in known), ("wall", 0.0)]
    kinds, amounts = (np.array(column)[terrain.ravel()] for column in zip(*legend, strict=True))
    is_wall, is_cliff, is_end, is_exit = (kinds == k for k in ("wall", "cliff", "end", "exit"))
    width, is_state = terrain.shape[1], ~is_wall & ~is_cliff
    cells = np.flatnonzero(is_state)[:, None]

    def step(origins: Indices, offsets: Indices) -> Indices:
        return np.where(is_wall[origins + offsets], origins, origins + offsets)

    ends = step(cells, np.array([down * width + right for down, right in DIRECTIONS.values()]))
    is_offered = ((ends != cells) | drawing.bumps) & ~is_end[cells] & ~is_exit[cells]
    if drawing.wind:
        winds = np.array([max(-len(symbols), min(wind, len(symbols))) for wind in drawing.wind])
        winds = winds[cells % width - 1]
        for gust in range(abs(winds).max()):
            ends = step(ends, -width * np.sign(winds) * (abs(winds) > gust))
    reward = 0.0 - np.where(kinds[cells] == "cost", amounts[cells], drawing.cost)
    rewards = np.where(is_cliff[ends], -amounts[ends], reward + is_end[ends] * amounts[ends])
    start = np.pad(symbols == START, 1).argmax()
    numbers = np.cumsum(is_state) - 1
    itself = np.where(is_exit[cells], len(cells), numbers[cells])
    landings = _Landings(
        np.hstack([numbers[np.where(is_cliff[ends], start, ends)], itself]),
        np.hstack([rewards, np.where(is_exit[cells], amounts[cells], reward)]),
        np.hstack([is_offered, is_exit[cells]]),
    )
    if has_exit:
        last_rows = len(cells), 0.0, False
        return _Landings(
            *(np.vstack([t, [last] * 5]) for t, last in zip(landings, last_rows, strict=True))
        )
    return landings
