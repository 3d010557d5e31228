"""An animation of values spreading."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from ai.reinforcement.display.plots import Qualities, figure_for, plot_values, value_limits
from ai.reinforcement.display.style import as_label, check_picture_path
from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.experiments.stages import qualities_by_round
from ai.reinforcement.mdp_types import MDPProblem

FRAME_MILLISECONDS = 400
LAST_FRAME_MILLISECONDS = 2_500


def animate_comparison(comparison: Comparison, path: str | PathLike[str]) -> None:
    """Write a GIF of the last of the library's learners of qualities, round by round."""
    candidates = [
        performance
        for performance in comparison.performances
        if performance.exact_qualities
        and performance.setting.target != "model"
        and performance.setting.function is None
    ]
    if comparison.mdp is None or not candidates:
        raise ValueError("an animation needs a problem with a table, and a learner of qualities")
    stages = qualities_by_round(
        comparison.mdp,
        candidates[-1].setting,
        comparison.discount,
        comparison.rounds,
        from_start=comparison.from_start,
        max_steps=comparison.max_steps,
        seed=comparison.seeds[0],
    )
    labelled = {
        f"{candidates[-1].setting.label}\n{label}": stage for label, stage in stages.items()
    }
    animate_values(comparison.mdp, labelled, candidates[-1].exact_qualities, path)


def animate_values(
    mdp: MDPProblem, stages: Mapping[str, Qualities], exact: Qualities, path: str | PathLike[str]
) -> None:
    """Write a GIF that shows each labelled stage in turn, next to the exact answer."""
    check_picture_path(Path(path), (".gif",))
    figure, (moving, still) = figure_for(mdp, 2)
    figure.set_dpi(80)
    canvas: Any = FigureCanvasAgg(figure)
    limits = value_limits(exact, *stages.values())
    plot_values(mdp, exact, still, limits=limits).set_title("exact")
    # Whatever does not move is drawn once, around a first frame that fixes the layout.
    first_label, first = next(iter(stages.items()))
    plot_values(mdp, first, moving, limits=limits).set_title(as_label(first_label))
    canvas.draw()
    figure.set_layout_engine("none")
    moving.set_visible(False)
    canvas.draw()
    background, frames = canvas.copy_from_bbox(figure.bbox), []
    for label, qualities in stages.items():
        moving.clear()
        moving.set_visible(True)
        plot_values(mdp, qualities, moving, limits=limits).set_title(as_label(label))
        canvas.restore_region(background)
        figure.draw_artist(moving)
        frames.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)
