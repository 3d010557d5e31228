"""A small problem as its state diagram, with the values and the best actions."""

from collections import defaultdict
from math import inf
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from ai.reinforcement._support.ordering import as_sequence, in_fixed_order
from ai.reinforcement.experiments.display.numbers import short
from ai.reinforcement.experiments.display.style import COLOURS, SCALE, as_label, or_new_axes
from ai.reinforcement.mdp_types import MDPProblem, QualitiesMapping
from ai.reinforcement.planning.results import best_actions, highest_qualities
from ai.reinforcement.tabular_mdp import tabulate

MAX_STATES, MAX_LABELS = 16, 30
RADIUS = 0.42  # of a state, in inches
BEST, OTHER, END = "#222222", "#A8A8A8", "#E6E6E6"


def is_small(mdp: MDPProblem) -> bool:
    return len(as_sequence(mdp.states)) <= MAX_STATES


def diagram_inches(mdp: MDPProblem) -> float:
    return 2 * (_ring_radius(len(as_sequence(mdp.states))) + 1.45)


def plot_diagram(mdp: MDPProblem, qualities: QualitiesMapping[Any], ax: Axes | None = None) -> Axes:
    """Draw the states on a ring, from the left.

    Dark arrows are the outcomes of the best actions.
    """
    ax, table = or_new_axes(ax), tabulate(mdp)
    values, best = highest_qualities(qualities), best_actions(qualities)
    turns = np.exp(1j * np.pi * (1 - 2 * np.arange(len(table.states)) / len(table.states)))
    places = dict(zip(table.states, _ring_radius(len(turns)) * turns, strict=True))
    edges: defaultdict[tuple[Any, Any], list[tuple[bool, str]]] = defaultdict(list)
    for state in table.states:
        for action in in_fixed_order(table.actions_from_state(state)):
            for to, (p, reward) in table.outcomes_from_state_and_action(state, action).items():
                if p:
                    chance = "" if p == 1 else f" ({short(p, 2)})"
                    sign = "+" if reward > 0 else ""
                    is_dark = action in best.get(state, ()) or not best
                    label = f"{_name(action)}{chance}: {sign}{short(reward)}"
                    edges[state, to].append((is_dark, label))
    is_crowded = sum(map(len, edges.values())) > MAX_LABELS
    is_packed = (
        is_crowded and sum(is_best for ways in edges.values() for is_best, _ in ways) > MAX_STATES
    )
    for (state, to), ways in edges.items():
        labels = [way for way in ways if (way[0] or not is_crowded) and not is_packed]
        if ways and (max(ways)[0] or not is_crowded):
            _draw_arrow(
                ax, places[state], places[to], max(ways)[0], sorted(labels, reverse=True)[:4]
            )
    finite = [value for value in values.values() if value > -inf] or [0.0]
    for state, place in places.items():
        value = values.get(state, -inf)
        share = (value - min(finite)) / (np.ptp(finite) or 1) if value > -inf else None
        last = f"V = {short(value)}" if value > -inf else "no way out" if state in values else ""
        last = last if table.actions_from_state(state) else "end"
        actions = ", ".join(map(_name, best.get(state, []))) if share is not None else ""
        _draw_state(
            ax,
            place,
            [_name(state), last, actions and shorten(f"do {actions}", 16, placeholder="...")],
            share,
            state in table.starts,
        )
    reach = diagram_inches(table) / 2
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    reading = "" if is_packed else "An arrow reads action (probability): reward. "
    which = "Only the best actions are drawn." if is_crowded else "The best are dark."
    if best:
        reading += which
    ax.set_xlabel(f"{reading} A start has a thick ring.", fontsize=8)
    return ax


def _ring_radius(nb_states: int) -> float:
    return max(1.4, 0.3 * nb_states)


def _name(value: Any) -> str:
    text = as_label(value).replace("\n", " ")
    return text if len(text) <= 12 else f"{text[:10].rstrip(chr(92))}..."


def _draw_state(
    ax: Axes, place: complex, lines: list[str], share: float | None, is_start: bool
) -> None:
    colour = END if share is None else colormaps[SCALE](share)
    ring: dict[str, Any] = {
        "edgecolor": COLOURS[1] if is_start else BEST,
        "linewidth": 3.5 if is_start else 0.6,
    }
    ax.add_patch(Circle((place.real, place.imag), RADIUS, facecolor=colour, zorder=3, **ring))
    ink = "white" if share is not None and share < 0.55 else "black"
    for text, lift, weight in zip(
        lines, (0.19, 0, -0.19), ("bold", "normal", "normal"), strict=True
    ):
        font: dict[str, Any] = {
            "fontsize": 9 if len(text) < 10 else 7,
            "fontweight": weight,
            "color": ink,
        }
        ax.text(place.real, place.imag + lift, text, ha="center", va="center", zorder=4, **font)


def _draw_arrow(
    ax: Axes, start: complex, end: complex, is_best: bool, labels: list[tuple[bool, str]]
) -> None:
    if start == end:  # a loop, outside the ring
        out = start / abs(start)
        points = [
            start + out * z
            for z in (RADIUS * np.exp(0.5j), 1.05 + 0.6j, 1.05 - 0.6j, RADIUS * np.exp(-0.5j))
        ]
        label_at = start + 1.1 * out if abs(out.imag) > 0.3 else start + 0.9 * out + 0.55j
    else:  # bent to its left, so that the way back is another arrow
        bend = (start + end) / 2 + 0.4j * (end - start) / abs(end - start)
        if 0.75 < abs(start + end) / 2 / abs(start) < 0.93 and abs(start) > 2:
            bend *= 0.78  # inwards, clear of the state in between
        first, last = (tip + RADIUS * (bend - tip) / abs(bend - tip) for tip in (start, end))
        points = [first, (first + 2 * bend) / 3, (last + 2 * bend) / 3, last]
        label_at = 0.3 * first + 0.5 * bend + 0.2 * last
    path = Path([(z.real, z.imag) for z in points], [Path.MOVETO, *[Path.CURVE4] * 3])
    look: dict[str, Any] = {
        "color": BEST if is_best else OTHER,
        "linewidth": 1.5 if is_best else 0.9,
    }
    ax.add_patch(
        FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=13, zorder=1 + is_best, **look)
    )
    box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none", "alpha": 0.9}
    for line, (is_dark, text) in enumerate(labels):
        y, ink = (
            label_at.imag + 0.15 * ((len(labels) - 1) / 2 - line),
            BEST if is_dark else "#6E6E6E",
        )
        ax.text(
            label_at.real,
            y,
            text,
            ha="center",
            va="center",
            fontsize=7.5,
            color=ink,
            bbox=box,
            zorder=5,
        )
