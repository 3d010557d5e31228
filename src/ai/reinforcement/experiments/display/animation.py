"""Animations of values spreading."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from math import ceil, sqrt
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.experiments.display.maps import Limits, panel_size
from ai.reinforcement.experiments.display.plots import (
    Qualities,
    figure_for,
    value_limits,
    values_painter,
)
from ai.reinforcement.experiments.display.style import as_label, check_picture_path, new_figure
from ai.reinforcement.experiments.stages import stages_of
from ai.reinforcement.grid_layout import layout_of
from ai.reinforcement.mdp_types import MDPProblem

FRAME_MILLISECONDS = 400
LAST_FRAME_MILLISECONDS = 2_500


def animate_comparison(comparison: Comparison, path: str | PathLike[str]) -> None:
    """Write a GIF of every learner, round by round, and of each exact target."""
    check_picture_path(Path(path), (".gif",))
    mdp, finished = comparison.mdp, [each for each in comparison.performances if not each.failure]
    if mdp is None or not finished:
        raise ValueError("an animation needs a problem with a table, and a learner that finished")
    stages = stages_of(comparison, mdp)
    by_target: dict[str, list[int]] = {}
    for index, performance in enumerate(finished):
        setting = performance.setting
        name = {"model": "optimal", "epsilon-greedy": f"best at epsilon {setting.epsilon}"}
        by_target.setdefault(name.get(setting.target, setting.target), []).append(index)

    panels: list[tuple[str, list[Qualities], Limits]] = []
    for target, indices in by_target.items():
        exact = finished[indices[0]].exact_qualities
        runs = [[stage[index] for stage in stages.values()] for index in indices]
        limits = value_limits(exact, *(qualities for run in runs for qualities in run))
        labels = [finished[index].setting.label.replace(" (", "\n(") for index in indices]
        panels += [(label, run, limits) for label, run in zip(labels, runs, strict=True)]
        panels.append((f"exact: {target}", [exact], limits))
    layout = layout_of(mdp)
    size = panel_size(layout, 0.7) if layout else (4.6, 3.4)
    nb_columns = min(ceil(sqrt(len(panels) * 1.4 * size[1] / size[0])), len(panels))
    figure, axes = new_figure(ceil(len(panels) / nb_columns), nb_columns, size)
    _write_gif(mdp, figure, axes, panels, list(stages), path)


def animate_values(
    mdp: MDPProblem, stages: Mapping[str, Qualities], exact: Qualities, path: str | PathLike[str]
) -> None:
    """Write a GIF that shows each labelled stage in turn, next to the exact answer."""
    check_picture_path(Path(path), (".gif",))
    limits = value_limits(exact, *stages.values())
    panels = [("estimate", list(stages.values()), limits), ("exact", [exact], limits)]
    _write_gif(mdp, *figure_for(mdp, 2), panels, list(stages), path)


def _write_gif(
    mdp: MDPProblem,
    figure: Figure,
    axes: list[Axes],
    panels: Sequence[tuple[str, list[Qualities], Limits]],
    labels: list[str],
    path: str | PathLike[str],
) -> None:
    """Each panel has a title, its Q-values at each stage or for all, and its limits."""
    figure.set_dpi(80)
    canvas: Any = FigureCanvasAgg(figure)
    heading, moving = figure.suptitle(as_label(labels[0]), fontsize="x-large"), []
    for ax in axes[len(panels) :]:
        ax.set_visible(False)
    for ax, (title, stages, limits) in zip(axes, panels, strict=False):
        paint = values_painter(mdp, ax, limits)
        ax.set_title(as_label(title))
        if len(stages) == 1:
            paint(stages[0])
        else:
            moving.append((ax, paint, stages))
    # Whatever does not move is drawn once.
    heading.set_alpha(0)
    canvas.draw()
    heading.set_alpha(1)
    background, frames = canvas.copy_from_bbox(figure.bbox), []
    for index, label in enumerate(labels):
        canvas.restore_region(background)
        heading.set_text(as_label(label))
        figure.draw_artist(heading)
        for ax, paint, stages in moving:
            still = set(ax.get_children())
            paint(stages[index])
            for artist in [child for child in ax.get_children() if child not in still]:
                ax.draw_artist(artist)
                artist.remove()
        frames.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    picture = BytesIO()
    frames[0].save(
        picture, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    write_file(Path(path), picture.getvalue())
