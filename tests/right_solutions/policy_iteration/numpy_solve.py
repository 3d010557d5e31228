"""Evaluates each policy itself, with NumPy's linear solver."""

import numpy as np

from ai.reinforcement import Solution


def evaluate(mdp, mapping, discount):
    index = {s: i for i, s in enumerate(mdp.states)}
    matrix, rewards = np.eye(len(index)), np.zeros(len(index))
    for s, a in mapping.items():
        for t, (p, r) in mdp.outcomes_from_state_and_action(s, a).items():
            matrix[index[s], index[t]] -= discount * p
            rewards[index[s]] += p * r
    return dict(zip(index, np.linalg.solve(matrix, rewards), strict=True))


def policy_iteration(mdp, discount=1.0):
    mapping = {s: next(iter(row)) for s in mdp.states if (row := mdp.actions_from_state(s))}
    while True:
        values, q, better = evaluate(mdp, mapping, discount), {}, {}
        for s in mapping:
            best = values[s] + 1e-10
            for a in mdp.actions_from_state(s):
                outcomes = mdp.outcomes_from_state_and_action(s, a).items()
                q[s, a] = sum(p * (r + discount * values[t]) for t, (p, r) in outcomes)
                if q[s, a] > best:
                    best, better[s] = q[s, a], a
        if not better:
            return Solution(values, q, mapping)
        mapping |= better
