"""Value iteration against QuantEcon's modified policy iteration."""

from functools import partial

import numpy as np

import ai.reinforcement as rl

from . import peers, problems
from .timing import race, row, table

DISCOUNT, ERROR = 0.99, 1e-6
PROBLEMS = {
    "lake 100x100": partial(problems.lake, 100),
    "lake 300x300": partial(problems.lake, 300),
    "costs 100x100, slip 2/3": partial(problems.cost_grid, 100, "2/3"),
    "costs 300x300, slip 2/3": partial(problems.cost_grid, 300, "2/3"),
    "costs 100x100, slip 0.2": partial(problems.cost_grid, 100, 0.2),
    "costs 300x300, slip 0.2": partial(problems.cost_grid, 300, 0.2),
    "random costs 100x100, fail 0.2": partial(problems.random_cost_grid, 100, "fail = 0.2"),
    "random costs 300x300, fail 0.2": partial(problems.random_cost_grid, 300, "fail = 0.2"),
    "random costs 100x100, slip 0.2": partial(problems.random_cost_grid, 100, "slip = 0.2"),
    "random costs 300x300, slip 0.2": partial(problems.random_cost_grid, 300, "slip = 0.2"),
    "random 10,000 x 8 x 10": partial(problems.random_mdp, 10_000, 8, 10),
}


def against_quantecon(label, mapping):
    (their_build, peer), (our_build, mdp) = race(
        lambda: peers.quantecon_problem(mapping, DISCOUNT),
        lambda: rl.MDPFromMapping(mapping),
        repeats=1,
    )
    (their_time, theirs), (our_time, _), (with_dict, values) = race(
        lambda: peer.solve("modified_policy_iteration", epsilon=ERROR, max_iter=10**6),
        lambda: rl.value_iteration(mdp, DISCOUNT, ERROR),
        lambda: rl.value_iteration(mdp, DISCOUNT, ERROR).values,
        repeats=3 if len(mapping) > 20_000 else 15,
    )
    assert abs(np.array(list(values.values())) - theirs.v).max() < 2 * ERROR, label
    row(
        label,
        their_build,
        our_build,
        their_time,
        our_time,
        their_time / our_time,
        their_time / with_dict,
    )


def main():
    headers = "build: QuantEcon", "build: ours", "solve: QuantEcon", "solve: ours", "ratio"
    table("Planning, in seconds", "problem", *headers, "ratio with `.values` read")
    for label, make in PROBLEMS.items():
        against_quantecon(label, make())
