"""The gambler's problem (example 4.3): reach 100 by betting on a coin that wins 4 times in 10."""

from typing import NamedTuple

from matplotlib.figure import Figure

import ai.reinforcement as rl

GOAL, HEADS = 100, 0.4
CAPITALS = range(1, GOAL)


class Result(NamedTuple):
    sweeps: dict[str, list[float]]
    solution: rl.Solution


def run() -> Result:
    mapping: rl.MDPMapping = {0: {}, GOAL: {}}
    for capital in CAPITALS:
        mapping[capital] = {
            stake: {
                capital + stake: (HEADS, capital + stake == GOAL),
                capital - stake: (1 - HEADS, 0),
            }
            for stake in range(1, min(capital, GOAL - capital) + 1)
        }
    mdp = rl.MDPFromMapping(mapping)
    sweeps = {
        label: [
            max(qualities[capital, stake] for stake in mapping[capital]) for capital in CAPITALS
        ]
        for label, qualities in rl.qualities_by_sweep(mdp, nb_sweeps=3).items()
    }
    return Result(sweeps, rl.value_iteration(mdp))


def draw(result: Result) -> Figure:
    figure, (left, right) = rl.new_figure(1, 2)
    curves = {"final": [result.solution.values[capital] for capital in CAPITALS], **result.sweeps}
    for style, (label, values) in enumerate(curves.items()):
        rl.plot_band(CAPITALS, [values], left, label=label, style=style)
    left.set(xlabel="capital", ylabel="probability of reaching 100", title="Value iteration")
    left.legend()

    stakes = rl.best_actions(result.solution.qualities)
    tied = [(capital, stake) for capital in CAPITALS for stake in stakes[capital]]
    right.bar(CAPITALS, [min(stakes[c]) for c in CAPITALS], label="the smallest, as in the book")
    right.plot(
        *zip(*tied, strict=True), ".", markersize=4, color="black", label="every optimal stake"
    )
    right.set(xlabel="capital", ylabel="stake", title="Optimal policies")
    right.legend(loc="upper left", fontsize="small")
    return figure
