"""The Dyna maze (example 8.1): replaying remembered steps saves real ones."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import ai.reinforcement as rl
from ai.reinforcement.experiments.figures.book import play_many

NB_EPISODES, DISCOUNT = 50, 0.95
MAZE = rl.MDPGrid("""
    edges = bump
    cost = 0
    G = end 1
    . . . . . . . # G
    . . # . . . . # .
    S . # . . . . # .
    . . # . . . . . .
    . . . . . # . . .
    . . . . . . . . .
""")

Result = dict[int, NDArray[np.float64]]  # by planning steps: the length of each episode of each run


def run(nb_runs: int = 30, compiled: bool = True) -> Result:
    options = {"discount": DISCOUNT, "learning_rate": 0.1, "compiled": compiled}
    return {
        n: play_many(rl.dyna_q, MAZE, NB_EPISODES, nb_runs, nb_planning_steps=n, **options).lengths
        for n in (0, 5, 50)
    }


def draw(result: Result) -> Figure:
    figure, (left, right) = rl.new_figure(1, 2, (6.0, 4.2))
    for style, (n, lengths) in enumerate(result.items()):
        # The first episode is a blind search, whatever the planning.
        rl.plot_band(
            range(2, NB_EPISODES + 1),
            lengths[:, 1:],
            left,
            label=f"{n} planning steps",
            style=style,
        )
    left.set(xlabel="episodes", ylabel="steps in the episode", ylim=(0, 800), title="Dyna-Q")
    left.legend()
    exact = rl.value_iteration(MAZE, DISCOUNT).qualities
    rl.plot_values(MAZE, exact, right).set_title("The maze, and its exact values")
    return figure
