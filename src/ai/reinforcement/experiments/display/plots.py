"""Pictures of values and qualities, for any problem. Each function takes and returns axes."""

from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.reinforcement._support.ordering import as_sequence
from ai.reinforcement.experiments.display import maps
from ai.reinforcement.experiments.display.diagram import diagram_inches, is_small, plot_diagram
from ai.reinforcement.experiments.display.maps import Limits
from ai.reinforcement.experiments.display.style import (
    COLOURS,
    MARKERS,
    as_label,
    new_figure,
    or_new_axes,
)
from ai.reinforcement.grid_layout import layout_of
from ai.reinforcement.mdp_types import MDPProblem, QualitiesMapping
from ai.reinforcement.planning.results import best_actions, highest_qualities

Qualities = QualitiesMapping[Any]
MAX_LABELS = 40


def plot_values(
    mdp: MDPProblem, qualities: Qualities, ax: Axes | None = None, *, limits: Limits | None = None
) -> Axes:
    """Draw the best quality of each state, and the actions that reach it: a map, or else bars."""
    ax = or_new_axes(ax)
    values_painter(mdp, ax, limits or value_limits(qualities))(qualities)
    return ax


def values_painter(mdp: MDPProblem, ax: Axes, limits: Limits) -> Callable[[Qualities], None]:
    """Draw the axes, and return what paints values on them."""
    if (layout := layout_of(mdp)) is not None:
        return maps.Map(ax, layout, limits, "value").paint_values
    states = _playable(mdp)
    _label(ax, states, "state", "value").set_xlim(-0.6, len(states) - 0.4)
    ax.set_ylim(min(limits[0] * 1.05, 0), max(limits[1] * 1.05, 0) or 1e-9 * abs(limits[0] or 1))

    def paint(qualities: Qualities) -> None:
        best = best_actions(qualities)
        values = [qualities[state, best[state][0]] if state in best else 0 for state in states]
        heights = np.nan_to_num(values, neginf=0)
        if len(states) > MAX_LABELS:  # one shape, since 100,000 bars would take a minute
            ax.fill_between(range(len(states)), heights, step="mid", color=COLOURS[6], linewidth=0)
            return
        actions = [
            as_label(", ".join(map(str, best.get(state, [])))) if value > -inf else "no way out"
            for state, value in zip(states, values, strict=True)
        ]
        bars = ax.bar(range(len(states)), heights, color=COLOURS[6])
        ax.bar_label(bars, actions, label_type="center", rotation=90)

    return paint


def plot_qualities(
    mdp: MDPProblem, qualities: Qualities, ax: Axes | None = None, *, limits: Limits | None = None
) -> Axes:
    """Draw a map with a triangle for each action, or else a mark for each action of each state."""
    ax = or_new_axes(ax)
    if (layout := layout_of(mdp)) is not None:
        limits = limits or _span(qualities.values())
        maps.Map(ax, layout, limits, "quality").paint_qualities(qualities)
        return ax
    places = {state: place for place, state in enumerate(_playable(mdp))}
    points: dict[Any, list[tuple[int, float]]] = {}
    for (state, action), quality in qualities.items():
        points.setdefault(action, []).append((places[state], quality))
    for index, (action, its_points) in enumerate(points.items()):
        ax.plot(*np.array(its_points).T, label=as_label(action), **_mark(index, len(places)))
    if 0 < len(points) <= len(MARKERS):
        ax.legend(title="action")
    return _label(ax, list(places), "state", "quality")


def plot_against_exact(
    estimates: Mapping[str, Qualities], exact: Qualities, ax: Axes | None = None
) -> Axes:
    """Draw each estimate of each pair, next to its exact quality."""
    ax = or_new_axes(ax)
    pairs = list(exact)
    ax.scatter(
        range(len(pairs)),
        list(exact.values()),
        marker="_",
        s=min(4_000 / len(pairs), 400),
        color="black",
        label="exact",
        zorder=3,
    )
    for index, (label, estimate) in enumerate(estimates.items()):
        places = [place for place, pair in enumerate(pairs) if pair in estimate]
        heights = [estimate[pairs[place]] for place in places]
        ax.plot(places, heights, label=as_label(label), **_mark(index, len(pairs)))
    ax.legend()
    return _label(ax, [f"{state}, {action}" for state, action in pairs], "state, action", "quality")


def draw_solution(mdp: MDPProblem, qualities: Qualities) -> Figure:
    """Return a figure with the values and the qualities."""
    if layout_of(mdp) is None and is_small(mdp):
        side = diagram_inches(mdp)
        figure = Figure(figsize=(side + 4.5, side + 0.6), layout="constrained")
        first, second = figure.subplots(1, 2, width_ratios=[side, 3.8])
        second.set_box_aspect(1)
        plot_diagram(mdp, qualities, first)
    else:
        figure, (first, second) = figure_for(mdp, 2, cell_inches=1.05)
        plot_values(mdp, qualities, first)
    first.set_title("Values and best actions")
    plot_qualities(mdp, qualities, second).set_title("Qualities")
    return figure


def draw_beside_exact(mdp: MDPProblem, rows: Mapping[str, tuple[Qualities, Qualities]]) -> Figure:
    """Return a figure that shows each labelled (estimate, exact qualities) side by side."""
    if (layout := layout_of(mdp)) is None:
        figure, axes = new_figure(len(rows), 1, (8, 3.2))
        for ax, (label, (estimate, exact)) in zip(axes, rows.items(), strict=True):
            plot_against_exact({"learned": estimate}, exact, ax).set_title(as_label(label))
        return figure
    figure, axes = new_figure(len(rows), 2, maps.panel_size(layout))
    for left, right, (label, (estimate, exact)) in zip(
        axes[::2], axes[1::2], rows.items(), strict=True
    ):
        limits = value_limits(estimate, exact)
        plot_values(mdp, estimate, left, limits=limits).set_title(as_label(label))
        plot_values(mdp, exact, right, limits=limits).set_title("exact")
    return figure


def figure_for(
    mdp: MDPProblem, nb_panels: int, cell_inches: float = 0.8
) -> tuple[Figure, list[Axes]]:
    """Wide grids are stacked, and anything else goes side by side."""
    if (layout := layout_of(mdp)) is None:
        return new_figure(1, nb_panels)
    panel = maps.panel_size(layout, cell_inches)
    is_wide = layout.shape[1] > 1.4 * layout.shape[0] and layout.shape[1] > 6
    return new_figure(nb_panels, 1, panel) if is_wide else new_figure(1, nb_panels, panel)


def value_limits(*tables: Qualities) -> Limits:
    """Return the lowest and the highest value of any state, so that maps can share a
    colour scale.
    """
    return _span(value for table in tables for value in highest_qualities(table).values())


def _span(numbers: Iterable[float]) -> Limits:
    finite = [number for number in numbers if number > -inf]
    return min(finite, default=0), max(finite, default=0)


def _playable(mdp: MDPProblem) -> list[Any]:
    return [state for state in as_sequence(mdp.states) if mdp.actions_from_state(state)]


def _mark(index: int, nb_places: int) -> dict[str, Any]:
    return {
        "marker": MARKERS[index % len(MARKERS)],
        "markersize": 6.7 if nb_places <= MAX_LABELS else 2.8,
        "color": COLOURS[index % len(COLOURS)],
        "fillstyle": "none",
        "markeredgewidth": 1.5,
        "linestyle": "none",
    }


def _label(ax: Axes, names: list[Any], across: str, up: str) -> Axes:
    places = range(0, len(names), 1 if len(names) <= MAX_LABELS else len(names) // 10)
    labels = [as_label(names[place]) for place in places]
    ax.set_xticks(places, labels, rotation=90 if sum(map(len, labels)) > 45 else 0)
    ax.set(xlabel=across, ylabel=up)
    return ax
