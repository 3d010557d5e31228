"""Sweeps with one product of a NumPy matrix, and returns NumPy floats."""

import numpy as np

from ai.reinforcement import Solution


def quality(mdp, values, state, action, discount):
    outcomes = mdp.outcomes_from_state_and_action(state, action)
    p, r = np.array(list(outcomes.values())).T
    return p @ (r + discount * np.array([values[t] for t in outcomes]))


def greedy_policy(mdp, values, discount):
    return {
        s: actions[np.argmax([quality(mdp, values, s, a, discount) for a in actions])]
        for s in mdp.states
        if (actions := list(mdp.actions_from_state(s)))
    }


def value_iteration(mdp, discount=1.0, tolerance=1e-9):
    index = {s: i for i, s in enumerate(mdp.states)}
    pairs = [(s, a) for s in index for a in mdp.actions_from_state(s)]
    moves, rewards = np.zeros((len(pairs), len(index))), np.zeros(len(pairs))
    for row, pair in enumerate(pairs):
        for t, (p, r) in mdp.outcomes_from_state_and_action(*pair).items():
            moves[row, index[t]] = p
            rewards[row] += p * r
    owners = np.array([index[s] for s, _ in pairs], dtype=int)
    v = np.zeros(len(index))
    while True:
        q = rewards + discount * moves @ v
        old, v = v, np.zeros(len(index))
        v[owners] = -np.inf
        np.maximum.at(v, owners, q)
        if np.abs(v - old).max() < tolerance:
            break
    values = dict(zip(index, v, strict=True))
    return Solution(values, dict(zip(pairs, q, strict=True)), greedy_policy(mdp, values, discount))
