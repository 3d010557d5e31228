"""Show solutions and comparisons in a terminal, a pipe or a notebook."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ai.reinforcement.display.numbers import short
from ai.reinforcement.experiments.comparison import Comparison, Performance
from ai.reinforcement.grid.layout import Cell, GridLayout
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.results import Solution, best_actions
from ai.reinforcement.text import printable

ARROWS = {"W": "←", "N": "↑", "S": "↓", "E": "→"}
ASCII_ARROWS = {"W": "<", "N": "^", "S": "v", "E": ">"}
# Five stops of the viridis scale, which colour-blind readers can follow.
SCALE = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])


def show_solution(mdp: MDPProblem, solution: Solution, console: Console | None = None) -> None:
    """The values and all the best actions: as a grid if the MDP has a layout, else as a table."""
    console = console or Console()
    best = best_actions(solution.qualities)
    if (layout := getattr(mdp, "layout", None)) is not None:
        _show_grid(console, layout, solution.values, best)
    else:
        table = _table("state", ">value", "best actions")
        for state, value in solution.values.items():
            actions = ", ".join(map(str, best[state])) if state in best else "(end)"
            table.add_row(*_texts(state, f"{value:.6g}", actions))
        console.print(table)
    if starts := getattr(mdp, "starts", None):
        where = "the start" if len(starts) == 1 else f"the {len(starts)} starts, on average"
        _say(console, f"Value of {where}: {fmean(solution.values[s] for s in starts):.8g}")


def show_comparison(comparison: Comparison, console: Console | None = None) -> None:
    console = console or Console()
    where = " from the start" * comparison.from_start
    cut = f", cut at {comparison.max_steps:,} steps" if comparison.max_steps else ""
    _say(
        console,
        f"{comparison.rounds:,} rounds{where}{cut}, discount {comparison.discount:g}, "
        f"{len(comparison.seeds)} seeds",
    )
    if comparison.optimal_value is None:
        table = _table("learner", ">return in the last tenth of the rounds")
    else:
        table = _table("learner", "its target", ">error", ">greedy policy")
    for performance in comparison.performances:
        table.add_row(*_texts(performance.setting.label, *_verdict(comparison, performance)))
    console.print(table)
    if comparison.optimal_value is None:
        _say(console, "This problem has no table, so there is no exact answer to compare with.")
    else:
        _say(
            console, "error: root mean square against the target; mean +- deviation over the seeds"
        )
        best = short(comparison.optimal_value, 4)
        _say(console, f"greedy policy: its exact value from the start; the best possible is {best}")
    for performance in comparison.performances:
        if performance.failure is not None:
            _say(console, f"\n{performance.setting.label}: {performance.failure}")


def _verdict(comparison: Comparison, performance: Performance) -> list[str]:
    if performance.failure is not None:
        return ["failed"]
    if comparison.optimal_value is None:
        returns = performance.returns
        return [
            _spread(returns[:, -(returns.shape[1] // 10 or 1) :].mean(axis=1))
            if returns.size
            else ""
        ]
    has_end = comparison.mdp and not all(
        map(comparison.mdp.actions_from_state, comparison.mdp.states)
    )
    nb_lost = performance.arrives.count(False) if has_end else 0
    pairs = zip(performance.greedy_values, performance.arrives, strict=True)
    values = [
        v
        for v, arrives in pairs
        if v is not None and (arrives or comparison.discount < 1 or not has_end)
    ]
    greedy = [short(fmean(values), 4)] if values else []
    if nb_lost:
        share = f"\nin {nb_lost} of {len(performance.arrives)}"
        greedy.append("never arrives" + share * (nb_lost < len(performance.arrives)))
    errors = _spread(performance.errors[:, -1]) if performance.errors.size else ""
    return [performance.setting.target, errors, "\n".join(greedy)]


def _spread(numbers: Any) -> str:
    return f"{short(numbers.mean())} +- {short(numbers.std(), 1)}"


def _show_grid(
    console: Console, layout: GridLayout, values: Mapping[Any, float], best: dict[Any, list[Any]]
) -> None:
    arrows = ASCII_ARROWS if console.options.ascii_only else ARROWS
    shown = [values[state] for state in layout.states.values()]
    low, high = min(shown), max(shown)

    def content(cell: Cell) -> tuple[str, str, str]:
        """Two lines, and their style."""
        symbol, state = layout.rows[cell[0]][cell[1]].strip("."), layout.states.get(cell)
        if cell not in layout.states:
            return symbol * 3, symbol * 3, "dim"
        directions = [layout.compass.get(action, action) for action in best.get(state, [])]
        moves = "".join(arrow for name, arrow in arrows.items() if name in directions)
        share = (values[state] - low) / (high - low or 1)
        return printable(symbol) + moves, short(values[state]), _colour(share)

    nb_rows, nb_columns = layout.shape
    cells = [[content((row, column)) for column in range(nb_columns)] for row in range(nb_rows)]
    width = 1 + max(len(text) for row in cells for *texts, _ in row for text in texts)
    nb_fitting = max(console.width // width, 1)
    for first in range(0, nb_columns, nb_fitting):
        last = min(first + nb_fitting, nb_columns)
        if nb_fitting < nb_columns:
            _say(console, f"Columns {first} to {last - 1}:")
        for row in cells:
            for line in 0, 1:
                parts = [(f"{cell[line]:>{width - 1}} ", cell[2]) for cell in row[first:last]]
                console.print(Text.assemble(*parts), soft_wrap=True)
            if console.no_color or not console.color_system:
                console.print()
        if layout.wind:
            _say(
                console,
                "".join(f"{wind:{width - 1}} " for wind in layout.wind[first:last]) + "wind",
            )


def _colour(share: float) -> str:
    stops = np.linspace(0, 1, len(SCALE))
    red, green, blue = (round(np.interp(share, stops, channel)) for channel in SCALE.T)
    return f"{'black' if share > 0.55 else 'bright_white'} on rgb({red},{green},{blue})"


def _table(*headers: str) -> Table:
    """A header that begins with > is that of a column aligned to the right."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for header in headers:
        is_number = header.startswith(">")
        table.add_column(
            header.lstrip(">"),
            justify="right" if is_number else "left",
            overflow="fold",
            no_wrap=is_number,
        )
    return table


def _texts(*values: object) -> Iterable[Text]:
    return (Text(printable(str(value))) for value in values)


def _say(console: Console, text: str) -> None:
    console.print(Text(printable(text)))
