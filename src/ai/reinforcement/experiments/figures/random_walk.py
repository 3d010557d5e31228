"""The random walk (example 6.2): temporal difference against Monte Carlo.

With one action in each state, a quality is a value, and SARSA is TD(0).
"""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import ai.reinforcement as rl

NB_EPISODES = 100
LEARNERS = {"TD": rl.sarsa, "Monte Carlo": rl.model_free_Monte_Carlo}
STEP_SIZES = (0.05, 0.1, 0.15)
TRUE_VALUES = {(state, "step"): state / 6 for state in range(1, 6)}
WALK = rl.MDPFromMapping(
    {0: {}, 6: {}} | {s: {"step": {s - 1: (0.5, 0), s + 1: (0.5, s == 5)}} for s in range(1, 6)}
)
START = 3

Result = dict[tuple[str, float], NDArray[np.float64]]  # the error of each run after each episode


def errors(method: str, step_size: float, seed: int) -> list[float]:
    history = rl.History(range(NB_EPISODES + 1))
    LEARNERS[method](
        rl.EnvironmentFromMDP(WALK, seed=seed),
        START,
        rl.RandomPolicy(seed=seed),
        nb_episodes_per_state=NB_EPISODES,
        learning_rate=step_size,
        initial_quality=0.5,
        starts=[START],
        history=history,
    )
    estimates = [[known.get(pair, 0.5) for pair in TRUE_VALUES] for known in history.estimates]
    gaps = np.array(estimates) - list(TRUE_VALUES.values())
    return list(np.sqrt((gaps**2).mean(axis=1)))


def run(nb_runs: int = 100) -> Result:
    return {
        (method, step_size): np.array([errors(method, step_size, seed) for seed in range(nb_runs)])
        for method in LEARNERS
        for step_size in STEP_SIZES
    }


def draw(result: Result) -> Figure:
    figure, (ax,) = rl.new_figure(panel=(7.5, 4.5))
    for (method, step_size), runs in result.items():
        ax.plot(
            runs.mean(axis=0),
            color="#0072B2" if method == "TD" else "#D55E00",
            linestyle=["-", "--", ":"][STEP_SIZES.index(step_size)],
            linewidth=2.2 if method == "TD" else 1.1,
            label=f"{method}, step size {step_size}",
        )
    ax.set(xlabel="episodes", ylabel="root mean square error", ylim=(0, 0.25))
    ax.set_title("Random walk: temporal difference learns sooner")
    ax.legend()
    return figure
