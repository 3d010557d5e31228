"""Show solutions and comparisons in a terminal, a pipe or a notebook."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice
from math import inf
from statistics import fmean, median, mode
from textwrap import fill
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.text import counted, printable
from ai.reinforcement.experiments.comparison import Comparison, Performance
from ai.reinforcement.experiments.display.numbers import short
from ai.reinforcement.experiments.display.text_grid import CellText, arrows, grid_lines, scale_of
from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.grid_layout import Cell, GridLayout, layout_of
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.results import Solution, best_actions
from ai.reinforcement.tabular_mdp import TabularMDP, starts_of

NO_WAY_OUT = "-inf"


def show_what_was_read(mdp: TabularMDP) -> None:
    """Print one line, in which a mistyped state or a wrong order of axes would stand out."""
    actions = {action for row in set(mdp.actions) for action in row}
    ends = [state for state, row in zip(mdp.states, mdp.actions, strict=True) if not row]
    terminal = (
        f"{counted(len(ends), 'terminal state')} [{_some(ends)}]" if ends else "no terminal state"
    )
    sizes = f"{counted(len(mdp.states), 'state')}, {counted(len(actions), 'action')}"
    text = f"Read {sizes}, {terminal} and {_the_starts(mdp.starts)}."
    if axes := getattr(mdp, "axes", None):
        text += f"\nThe arrays were read as P[{']['.join(axes)}]. To change that, use --axes."
    _say(Console(), text)


def show_solution(mdp: MDPProblem, solution: Solution, console: Console | None = None) -> None:
    """Show the values and all the best actions: as a grid if the MDP has a layout, else
    as a table.
    """
    console, values = console or Console(), solution.values
    best = best_actions(solution.qualities)
    doomed = [state for state, value in values.items() if value == -inf]
    if (layout := layout_of(mdp)) is not None:
        _show_grid(console, layout, values, best)
        idle = ((cell, state) for cell, state in layout.states.items() if state not in best)
        if walled_in := [state for (row, column), state in idle if layout.rows[row][column] == "."]:
            _say(console, f"Walled in, with no way out and no move: {_some(walled_in)}.")
    else:
        _show_states(console, values, best)
    if doomed:
        _say(console, f"{NO_WAY_OUT}: no way out from {_some(doomed)}, so the costs never end.")
    declared = starts_of(mdp) or list(values)[:1]
    starts = declared if isinstance(declared, Mapping) else dict.fromkeys(declared, 1)
    if len(starts) == 1 and (start := next(iter(starts))) not in best:
        _say(console, f"The start, {plain(start)!r}, is a terminal state.")
    _say_if_sampled(console, mdp)
    mean = fmean([values[start] for start in starts], list(starts.values()))
    average = ", on average" if len(starts) > 1 else ""
    _say(console, f"Value of {_the_starts(starts)}{average}: {mean:.8g}")


def show_comparison(comparison: Comparison, console: Console | None = None) -> None:
    console, mdp = console or Console(), comparison.mdp
    _say(console, _conditions(comparison))
    can_end = mdp is not None and not all(map(mdp.actions_from_state, mdp.states))
    # Learners that play at random all earn the same, so the column would say little about them.
    shows_returns = fmean(each.setting.updates_policy for each in comparison.performances) >= 0.5
    if comparison.optimal_value is None:
        headers = ["learner", "return", "error bound"]
    else:
        headers = ["learner", "its target", "error", "return", "greedy", "arrives"]
        if not shows_returns:
            headers.remove("return")
        if not can_end:
            headers.remove("arrives")
    table = _table(*(h if h in ("learner", "its target") else f">{h}" for h in headers))
    for performance in comparison.performances:
        cells = _verdict(comparison, performance)
        if performance.failure is not None:
            cells[headers[1]] = "failed"
        table.add_row(*_texts(*(cells.get(header, "") for header in headers)))
    console.print(table)
    if "return" in headers:
        _say(console, "return: the mean of an episode while learning, in the last half of the run")
    if comparison.optimal_value is None:
        _say(console, "This problem has no table, so there is no exact answer to compare with.")
        _say(console, "error bound: on the worst pair tried, at 95 %; the median of the seeds")
        _say_assumptions(console, [b for each in comparison.performances for b in each.bounds])
        for each in (each for each in comparison.performances if each.bounds):
            ranked = sorted(each.bounds, key=lambda bound: bound.bound_where_tried)
            _say(console, f"{each.setting.label}, on a middle seed: {ranked[len(ranked) // 2].why}")
    else:
        best = short(comparison.optimal_value, 4)
        _say(console, "error: root mean square against the target; mean +- deviation of the seeds")
        _say(console, f"greedy: that policy's exact value from the start; the best is {best}")
        if can_end:
            _say(console, "arrives: its chance of ever reaching a terminal state")
        if any(None in performance.greedy_values for performance in comparison.performances):
            _say(console, "no limit: it may never terminate, and its costs add up")
        _say_if_sampled(console, mdp)
    for note in comparison.notes:
        _say(
            console,
            fill(f"* {note}", console.width, subsequent_indent="  ", break_on_hyphens=False),
        )
    if comparison.until is not None:
        _show_stops(console, comparison, comparison.until)
    for performance in comparison.performances:
        if performance.failure is not None:
            _say(console, f"\n{performance.setting.label}: {performance.failure}")


def _show_stops(console: Console, comparison: Comparison, until: Precision) -> None:
    goal = f"no error exceeds {until.error:g}, with {100 * until.confidence:g} % confidence"
    _say(console, f"\nUntil {goal}, or {comparison.most_rounds:,} rounds:")
    table = _table("learner", ">reached", ">steps", "held back by")
    for performance in (each for each in comparison.performances if each.stops):
        stops = performance.stops
        steps = median(stop.steps if stop.reached else inf for stop in stops)
        reached = f"{sum(stop.reached for stop in stops)} of {len(stops)}"
        reasons = [stop.reason for stop in stops if stop.reason]
        cells = f"{steps:,.0f}" if steps < inf else "-", mode(reasons) if reasons else ""
        table.add_row(*_texts(performance.setting.label, reached, *cells))
    console.print(table)
    _say(console, "steps: the median of the seeds")
    _say_assumptions(console, [stop for each in comparison.performances for stop in each.stops])


def _say_assumptions(console: Console, results: list[Precision]) -> None:
    for assumption in dict.fromkeys(each.assumption for each in results if each.assumption):
        _say(console, assumption)


def _conditions(comparison: Comparison) -> str:
    if not comparison.starts:
        where = "wherever the environment resets"
    else:
        where = _the_starts(comparison.starts)
        if not comparison.from_start:
            where += " and every state met"
    cut = f", cut at {comparison.max_steps:,} steps" if comparison.max_steps else ""
    if cut and any(each.setting.needs_whole_episodes for each in comparison.performances):
        cut += " (except for Monte Carlo)"
    return (
        f"{comparison.rounds:,} rounds from {where}{cut}, discount {comparison.discount:.10g}, "
        f"{counted(len(comparison.seeds), 'seed')}"
    )


def _the_starts(starts: Collection[Any]) -> str:
    return f"the start {_some(starts)}" if len(starts) == 1 else f"the {len(starts):,} starts"


def _some(states: Collection[Any]) -> str:
    names = ", ".join(repr(plain(state)) for state in islice(states, 4))
    return f"{names} and {len(states) - 4:,} more" if len(states) > 4 else names


def _say_if_sampled(console: Console, mdp: MDPProblem | None) -> None:
    if nb_resets := getattr(mdp, "nb_sampled_starts", 0):
        _say(console, f"The starts and their chances are estimated from {nb_resets:,} resets.")


def _verdict(comparison: Comparison, performance: Performance) -> dict[str, str]:
    """Return the cells of one row, by their headers."""
    cells = {"learner": performance.setting.label}
    if performance.failure is not None:
        return cells
    returns = performance.returns
    late_returns = returns[:, returns.shape[1] // 2 :].mean(axis=1)
    if comparison.optimal_value is None:
        bounds = [each.bound_where_tried for each in performance.bounds]
        bound = short(median(bounds)) if bounds and median(bounds) < inf else "none"
        return cells | {"return": _spread(late_returns), "error bound": bound}
    values = [value for value in performance.greedy_values if value is not None]
    greedy = short(fmean(values), 4) if values else "no limit"
    if values and (nb_others := len(performance.greedy_values) - len(values)):
        greedy += f" in {len(values)},\nno limit in {nb_others}"
    chance = fmean(performance.arrival_chances)
    arrives = f"{chance:.0%}"
    if arrives == "100%" and not all(performance.arrives):
        arrives = ">99%"
    elif arrives == "0%" and chance > 0:
        arrives = "<1%"
    return cells | {
        "its target": performance.setting.target,
        "error": _spread(performance.errors[:, -1]),
        "return": short(late_returns.mean()),
        "greedy": greedy,
        "arrives": arrives,
    }


def _spread(numbers: Any) -> str:
    digits = 3 if abs(numbers.mean()) >= 0.1 else 2  # so that the default table fits 80 columns
    return f"{short(numbers.mean(), digits, 1e-9)} +- {short(numbers.std(), 1, 1e-9)}"


def _show_states(console: Console, values: Mapping[Any, float], best: dict[Any, list[Any]]) -> None:
    """Rich's own tables would take seconds for 100,000 states."""
    rows = [("state", "value", "best actions")]
    for state, value in values.items():
        actions = ", ".join(map(str, best.get(state, ["(end)"]))) if value > -inf else ""
        number = f"{value:.6g}" if value > -inf else NO_WAY_OUT
        rows.append((_on_one_line(plain(state)), number, _on_one_line(actions)))
    left, middle = (min(max(cell_len(row[column]) for row in rows), 50) for column in (0, 1))
    lines = [f"{a}{' ' * (left - cell_len(a))}  {b:>{middle}}  {c}\n" for a, b, c in rows]
    rule = ("-" if console.options.ascii_only else "─") * (len(lines[0]) - 1) + "\n"
    parts = Segment(lines[0], Style(bold=True)), Segment("".join([rule, *lines[1:]]))
    console.print(Segments(parts), crop=False)


def _on_one_line(value: object) -> str:
    return printable(str(value)).replace("\n", "\\n")


def _show_grid(
    console: Console, layout: GridLayout, values: Mapping[Any, float], best: dict[Any, list[Any]]
) -> None:
    is_ascii = console.options.ascii_only

    def text_of(cell: Cell) -> CellText:
        symbol = printable(layout.rows[cell[0]][cell[1]].removeprefix("."))
        if cell not in layout.states:
            return CellText((symbol * 3, symbol * 3))
        if (value := values[state := layout.states[cell]]) == -inf:
            return CellText((symbol, NO_WAY_OUT))
        moves = arrows(layout, best.get(state, []), is_ascii=is_ascii)
        return CellText((symbol + moves, short(value)), value)

    nb_rows, nb_columns = layout.shape
    cells = [[text_of((row, column)) for column in range(nb_columns)] for row in range(nb_rows)]
    width = 1 + max(len(line) for row in cells for cell in row for line in cell.lines)
    nb_fitting, scale = max(console.width // width, 1), scale_of(cells)
    has_colour = console.color_system is not None and not console.no_color
    for first in range(0, nb_columns, nb_fitting):
        columns = range(first, min(first + nb_fitting, nb_columns))
        if nb_fitting < nb_columns:
            _say(console, f"Columns {first} to {columns[-1]}:")
        shown = [row[first : first + nb_fitting] for row in cells]
        pad = f"{{:>{width - 1}}} ".format
        parts: list[Segment] = []
        for line in grid_lines(layout, shown, columns, pad, scale, is_spaced=not has_colour):
            if has_colour:
                parts += [Segment(text, _style(style)) for style, text in line]
            else:
                parts.append(Segment("".join([text for _, text in line])))
            parts.append(Segment("\n"))
        console.print(Segments(parts), crop=False)
    if layout.wind:
        _say(console, "^: the wind of a column pushes you that many cells north.")


@cache
def _style(text: str) -> Style:
    return Style.parse(text.replace("fg:", "").replace("bg:", "on "))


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
