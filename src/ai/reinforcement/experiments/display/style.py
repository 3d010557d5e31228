"""What all the pictures share: colours, blank figures and files."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.text import printable
from ai.reinforcement._support.writing import write_file

# Okabe and Ito's palette. Lines and markers differ too, so that colour is never the only cue.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9"]
LINES = ["-", "--", "-.", ":"]
MARKERS = "os^Dv<>"
SCALE = "viridis"
FORMATS = (".png", ".svg", ".pdf")


def line_style(index: int | None) -> dict[str, Any]:
    if index is None:
        return {"color": "grey"}
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": LINES[index % len(LINES)]}


def as_label(value: object) -> str:
    """Matplotlib would read text between dollar signs as a formula."""
    return printable(str(plain(value))).replace("$", r"\$")


def or_new_axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # so that a notebook shows the result

        _, ax = pyplot.subplots(layout="constrained")
    return ax


def new_figure(
    nb_rows: int = 1, nb_columns: int = 1, panel: tuple[float, float] = (5.6, 4.0)
) -> tuple[Figure, list[Axes]]:
    """Return a figure that needs no display, and its axes.

    `panel` is the size of each, in inches.
    """
    figure = Figure(figsize=(panel[0] * nb_columns, panel[1] * nb_rows), layout="constrained")
    return figure, list(figure.subplots(nb_rows, nb_columns, squeeze=False).flat)


def save_figure(figure: Figure, path: str | PathLike[str]) -> None:
    """Write PNG, SVG or PDF, after the file's extension."""
    check_picture_path(Path(path), FORMATS)
    figure.savefig(picture := BytesIO(), format=Path(path).suffix[1:].lower(), dpi=120)
    write_file(Path(path), picture.getvalue())


def check_picture_path(path: Path, formats: tuple[str, ...]) -> None:
    if path.suffix.lower() not in formats:
        raise ValueError(f"{path}: the name of this picture must end in {', '.join(formats)}")
    if not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}")
