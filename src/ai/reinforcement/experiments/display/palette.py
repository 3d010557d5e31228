"""The arrows and colours of a grid in a terminal."""

from functools import cache

import numpy as np

ARROWS = {"W": "←", "N": "↑", "S": "↓", "E": "→"}
ASCII_ARROWS = {"W": "<", "N": "^", "S": "v", "E": ">"}
# Five stops of the viridis scale, which colour-blind readers can follow.
SCALE = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])


@cache
def colours_of(share: float) -> tuple[str, str]:
    """The ink and the background, for a share of the scale from 0 to 1."""
    stops = np.linspace(0, 1, len(SCALE))
    background = bytes(round(np.interp(share, stops, channel)) for channel in SCALE.T)
    return "#000000" if share > 0.55 else "#ffffff", f"#{background.hex()}"
