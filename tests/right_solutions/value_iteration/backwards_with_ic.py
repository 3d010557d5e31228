"""Sweeps backwards in place, gives a tie to the last action, and calls ic() on each value."""

import math

from icecream import ic

from ai.reinforcement import Solution


def quality(mdp, values, state, action, discount):
    outcomes = mdp.outcomes_from_state_and_action(state, action)
    now = math.fsum(p * r for p, r in outcomes.values())
    return now + discount * math.fsum(p * values[t] for t, (p, _) in outcomes.items())


def greedy_policy(mdp, values, discount):
    mapping = {}
    for s in mdp.states:
        best = -math.inf
        for a in mdp.actions_from_state(s):
            if (q := quality(mdp, values, s, a, discount)) >= best:
                best, mapping[s] = q, a
    return mapping


def value_iteration(mdp, discount=1.0, tolerance=1e-9):
    values, q, change = dict.fromkeys(mdp.states, 0.0), {}, math.inf
    while change >= tolerance:
        change = 0
        for s in reversed(list(values)):
            if actions := mdp.actions_from_state(s):
                q.update({(s, a): quality(mdp, values, s, a, discount) for a in actions})
                new = max(q[s, a] for a in actions)
                change, values[s] = max(change, abs(new - values[s])), new
                ic(s, new)
    return Solution(values, q, greedy_policy(mdp, values, discount))
