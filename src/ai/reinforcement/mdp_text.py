"""What printing a problem shows."""

from itertools import islice

from ai.reinforcement._support.ordering import in_fixed_order, plain
from ai.reinforcement._support.text import printable
from ai.reinforcement.grid_layout import GridLayout, layout_of
from ai.reinforcement.mdp_types import MDPProblem

MAX_LINES, MAX_CELLS, MAX_OUTCOMES = 20, 36, 4


def describe(mdp: MDPProblem, starts: tuple[object, ...]) -> str:
    """Return its drawing if it is a grid, and else its first transitions."""
    where = repr(plain(starts[0]))
    if len(starts) > 1:
        where += f" or {len(starts) - 1:,} others"
    head = f"{type(mdp).__name__}: {len(mdp.states):,} states, starting at {where}"
    lines = _drawing(layout) if (layout := layout_of(mdp)) else _transitions(mdp)
    if len(lines) > MAX_LINES:
        lines[MAX_LINES:] = ["  ..."]
    return printable("\n".join([head, *lines]))


def _drawing(layout: GridLayout) -> list[str]:
    rows = [list(row[:MAX_CELLS]) for row in layout.rows[: MAX_LINES + 1]]
    width = max(len(cell) for row in rows for cell in row)
    more = " ..." if layout.shape[1] > MAX_CELLS else ""
    lines = ["  " + " ".join(cell.rjust(width) for cell in row) + more for row in rows]
    if layout.wind:
        lines.append(f"  {' '.join(map(str, layout.wind[:MAX_CELLS]))}  wind")
    return lines


def _transitions(mdp: MDPProblem) -> list[str]:
    lines = []
    for state in map(plain, islice(mdp.states, MAX_LINES + 1)):
        actions = in_fixed_order(mdp.actions_from_state(state))[: MAX_LINES + 1]
        if not actions:
            lines.append(f"  {state!r} is a terminal state")
        for action in actions:
            outcomes = mdp.outcomes_from_state_and_action(state, action)
            texts = []
            for to, (probability, reward) in islice(outcomes.items(), MAX_OUTCOMES):
                chance = "" if probability == 1 else f" ({probability:.3g})"
                texts.append(f"{plain(to)!r} with reward {reward:g}{chance}")
            more = ", ..." if len(outcomes) > MAX_OUTCOMES else ""
            lines.append(f"  {state!r}, {action!r} -> {', or '.join(texts)}{more}")
    return lines
