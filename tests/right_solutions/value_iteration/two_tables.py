"""Builds a new table at each sweep, and breaks ties at random."""

import random

from ai.reinforcement import Solution


def quality(mdp, values, state, action, discount):
    outcomes = mdp.outcomes_from_state_and_action(state, action)
    return sum(p * (r + discount * values[t]) for t, (p, r) in outcomes.items())


def greedy_policy(mdp, values, discount):
    mapping = {}
    for s in mdp.states:
        row = {a: quality(mdp, values, s, a, discount) for a in mdp.actions_from_state(s)}
        if row:
            mapping[s] = random.choice([a for a in row if row[a] == max(row.values())])
    return mapping


def value_iteration(mdp, discount=1.0, tolerance=1e-9):
    actions = {s: mdp.actions_from_state(s) for s in mdp.states}
    values = dict.fromkeys(actions, 0)
    while True:
        q = {(s, a): quality(mdp, values, s, a, discount) for s in actions for a in actions[s]}
        old, values = values, {s: max((q[s, a] for a in actions[s]), default=0) for s in actions}
        if all(abs(values[s] - old[s]) < tolerance for s in values):
            return Solution(values, q, greedy_policy(mdp, values, discount))
