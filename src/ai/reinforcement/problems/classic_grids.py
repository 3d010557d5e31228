"""The swamp isle and the classic grids."""

from ai.reinforcement.problems.grid.mdp import MDPGrid

SWAMP_ISLE = """
    S . ~ ~
    . ~ ~ .
    . . ~ G
"""

CLIFF = """
    edges = bump
    . . . . . . . . . . . .
    . . . . . . . . . . . .
    . . . . . . . . . . . .
    S C C C C C C C C C C G
"""

WINDY = """
    edges = bump
    wind = 0 0 0 1 1 1 2 2 1 0
           . . . . . . . . . .
           . . . . . . . . . .
           . . . . . . . . . .
           S . . . . . . G . .
           . . . . . . . . . .
           . . . . . . . . . .
           . . . . . . . . . .
"""

FOUR_BY_THREE = """
    edges = bump
    cost = 0.04
    . . . +
    . # . -
    S . . .
"""


class MDPSwampIsle(MDPGrid):
    """A move costs 20 from a swamp and 1 from any other cell. A failed move costs as much."""

    def __init__(self, fail_probability: float = 0.0) -> None:
        super().__init__(SWAMP_ISLE, fail_probability=fail_probability)


class MDPCliff(MDPGrid):
    """Cliff walking (Sutton and Barto, example 6.6): a fall costs 100 and leads to the start."""

    def __init__(self, slip_probability: float = 0.0) -> None:
        super().__init__(CLIFF, slip_probability=slip_probability)


class MDPWindy(MDPGrid):
    """The windy gridworld (Sutton and Barto, example 6.5). Wind pushes north."""

    def __init__(self, slip_probability: float = 0.0) -> None:
        super().__init__(WINDY, slip_probability=slip_probability)


class MDPFourByThree(MDPGrid):
    """Russell and Norvig's 4x3 world. The + and - cells have one action, "exit", for 1 or -1."""

    def __init__(self, slip_probability: float = 0.2) -> None:
        super().__init__(FOUR_BY_THREE, slip_probability=slip_probability)
