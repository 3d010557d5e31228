"""Pictures of values and qualities, for any problem. Each function takes and returns axes."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.reinforcement.display import maps
from ai.reinforcement.display.maps import Limits
from ai.reinforcement.display.style import COLOURS, MARKERS, as_label, new_figure, or_new_axes
from ai.reinforcement.mdp_types import MDPProblem, QualitiesMapping
from ai.reinforcement.ordering import as_sequence
from ai.reinforcement.planning.results import best_actions

Qualities = QualitiesMapping[Any]
MAX_LABELS = 40


def plot_values(
    mdp: MDPProblem, qualities: Qualities, ax: Axes | None = None, *, limits: Limits | None = None
) -> Axes:
    """The best quality of each state, and the actions that reach it: a map, or else bars."""
    ax = or_new_axes(ax)
    if (layout := getattr(mdp, "layout", None)) is not None:
        maps.value_map(ax, layout, qualities, limits)
        return ax
    best, states = best_actions(qualities), _playable(mdp)
    values = [qualities[state, best[state][0]] if state in best else 0 for state in states]
    bars = ax.bar(range(len(states)), values, color=COLOURS[6])
    if len(states) <= MAX_LABELS:
        actions = [as_label(", ".join(map(str, best.get(state, [])))) for state in states]
        ax.bar_label(bars, actions, label_type="center", rotation=90)
    if limits is not None:
        ax.set_ylim(min(limits[0] * 1.05, 0), max(limits[1] * 1.05, 0) or 1e-9)
    return _label(ax, states, "state", "value")


def plot_qualities(
    mdp: MDPProblem, qualities: Qualities, ax: Axes | None = None, *, limits: Limits | None = None
) -> Axes:
    """A map with a triangle for each action, or else a mark for each action of each state."""
    ax = or_new_axes(ax)
    if (layout := getattr(mdp, "layout", None)) is not None:
        maps.quality_map(ax, layout, qualities, limits)
        return ax
    places = {state: place for place, state in enumerate(_playable(mdp))}
    points: dict[Any, list[tuple[int, float]]] = {}
    for (state, action), quality in qualities.items():
        points.setdefault(action, []).append((places[state], quality))
    for index, (action, its_points) in enumerate(points.items()):
        ax.scatter(
            *zip(*its_points, strict=True), label=as_label(action), **_mark(index, len(places))
        )
    if 0 < len(points) <= len(MARKERS):
        ax.legend(title="action")
    return _label(ax, list(places), "state", "quality")


def plot_against_exact(
    estimates: Mapping[str, Qualities], exact: Qualities, ax: Axes | None = None
) -> Axes:
    """Each estimate of each pair, next to its exact quality."""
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
        ax.scatter(places, heights, label=as_label(label), **_mark(index, len(pairs)))
    ax.legend()
    return _label(ax, [f"{state}, {action}" for state, action in pairs], "state, action", "quality")


def draw_solution(mdp: MDPProblem, qualities: Qualities) -> Figure:
    """A figure with the values and the qualities."""
    figure, (first, second) = figure_for(mdp, 2, cell_inches=1.05)
    plot_values(mdp, qualities, first).set_title("Values and best actions")
    plot_qualities(mdp, qualities, second).set_title("Qualities")
    return figure


def draw_beside_exact(mdp: MDPProblem, rows: Mapping[str, tuple[Qualities, Qualities]]) -> Figure:
    """A figure that shows each labelled (estimate, exact qualities) side by side."""
    if (layout := getattr(mdp, "layout", None)) is None:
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
    if (layout := getattr(mdp, "layout", None)) is None:
        return new_figure(1, nb_panels)
    panel = maps.panel_size(layout, cell_inches)
    is_wide = layout.shape[1] > 1.4 * layout.shape[0] and layout.shape[1] > 6
    return new_figure(nb_panels, 1, panel) if is_wide else new_figure(1, nb_panels, panel)


def value_limits(*tables: Qualities) -> Limits:
    """The lowest and the highest value of any state, so that maps can share a colour scale."""
    values = [
        table[state, best[0]] for table in tables for state, best in best_actions(table).items()
    ]
    return min(values, default=0), max(values, default=0)


def _playable(mdp: MDPProblem) -> list[Any]:
    return [state for state in as_sequence(mdp.states) if mdp.actions_from_state(state)]


def _mark(index: int, nb_places: int) -> dict[str, Any]:
    size = 45 if nb_places <= MAX_LABELS else 8
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    return {
        "marker": marker,
        "s": size,
        "facecolors": "none",
        "edgecolors": colour,
        "linewidths": 1.5,
    }


def _label(ax: Axes, names: list[Any], across: str, up: str) -> Axes:
    places = range(0, len(names), 1 if len(names) <= MAX_LABELS else len(names) // 10)
    labels = [as_label(names[place]) for place in places]
    ax.set_xticks(places, labels, rotation=90 * (sum(map(len, labels)) > 45))
    ax.set(xlabel=across, ylabel=up)
    return ax
