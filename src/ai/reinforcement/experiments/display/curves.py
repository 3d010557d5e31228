"""Learning curves, with bands across seeds. Each `plot_` function takes and returns axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.experiments.display.style import as_label, line_style, new_figure, or_new_axes

BAND = "mean of the seeds; the band holds the middle 80 %"


def plot_band(
    across: ArrayLike,
    runs: ArrayLike,
    ax: Axes | None = None,
    *,
    label: str = "",
    style: int | None = 0,
) -> Axes:
    """Draw the mean of the rows of `runs`, in a band from their 10th to their 90th percentile.

    `style` numbers the colour and the dashes. None is grey.
    """
    ax = or_new_axes(ax)
    rows, look = np.asarray(runs, dtype=float), line_style(style)
    ax.plot(
        across,
        rows.mean(axis=0),
        label=as_label(label),
        marker="o" if rows.shape[1] < 8 else "",
        **look,
    )
    low, high = np.percentile(rows, [10, 90], axis=0)
    ax.fill_between(across, low, high, color=look["color"], alpha=0.18, linewidth=0)
    return ax


def plot_errors(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Draw the error of each learner against its own target."""
    ax = or_new_axes(ax)
    for index, performance in enumerate(comparison.performances):
        if performance.errors.size:
            plot_band(
                performance.rounds,
                performance.errors,
                ax,
                label=performance.setting.label,
                style=index,
            )
    # Linear near 0, since an error can vanish altogether.
    largest = (
        max((p.errors.max() for p in comparison.performances if p.errors.size), default=1) or 1
    )
    ax.set_yscale("symlog", linthresh=10.0 ** np.floor(np.log10(largest) - 2), linscale=0.5)
    ax.set(xscale="log", xlabel="rounds", ylabel="root mean square error", ylim=(0, 1.3 * largest))
    ax.set_title("Error against each learner's own exact target")
    return _with_legend(ax)


def plot_returns(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Draw what each learner earns while it learns, exploration included."""
    ax = or_new_axes(ax)
    earners = [(index, p) for index, p in enumerate(comparison.performances) if p.returns.size]
    # On the same seeds, the learners that play at random all play the same episodes.
    at_random = [p for _, p in earners if not (p.setting.updates_policy or p.setting.function)]
    if at_random:
        performance = at_random[0]
        plot_band(
            performance.return_rounds, performance.returns, ax, label="random play", style=None
        )
    for index, performance in earners:
        if performance.setting.updates_policy or performance.setting.function:
            label = performance.setting.label
            plot_band(performance.return_rounds, performance.returns, ax, label=label, style=index)
    if comparison.discount == 1 and comparison.optimal_value is not None:
        ax.axhline(comparison.optimal_value, color="black", dashes=(1, 3), label="optimal")
    ax.set(xlabel="rounds", ylabel="sum of the rewards of an episode")
    ax.set_title("Return from the start while learning")
    return _with_legend(ax)


def draw_comparison(comparison: Comparison) -> Figure:
    """Return a figure with both curves, and one legend."""
    plots = [plot_returns] if comparison.optimal_value is None else [plot_errors, plot_returns]
    figure, axes = new_figure(1, len(plots), (11.2 / len(plots), 4.8))
    entries: dict[str, Any] = {}
    for plot, ax in zip(plots, axes, strict=True):
        handles, labels = plot(comparison, ax).get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if (legend := ax.get_legend()) is not None:
            legend.remove()
    figure.legend(
        entries.values(),
        entries.keys(),
        loc="outside lower center",
        ncols=3,
        title=BAND,
        frameon=False,
    )
    return figure


def draw_curves(across: str, up: str, curves: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> Figure:
    """Return a figure with one named line for each (xs, ys), on axes with those labels."""
    figure, (ax,) = new_figure()
    for index, (name, (xs, ys)) in enumerate(curves.items()):
        plot_band(xs, np.atleast_2d(ys), ax, label=name, style=index)
    _with_legend(ax).set(xlabel=as_label(across), ylabel=as_label(up))
    return figure


def _with_legend(ax: Axes) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small")
    ax.grid(alpha=0.25)
    return ax
