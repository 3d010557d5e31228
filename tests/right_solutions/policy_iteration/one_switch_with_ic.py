"""Switches only the one action that gains most, and calls ic() on each gain."""

from icecream import ic

from ai.reinforcement import PolicyFromMapping, Solution, evaluate_policy


def policy_iteration(mdp, discount=1.0):
    pairs = [(s, a) for s in mdp.states for a in mdp.actions_from_state(s)]
    mapping = dict(pairs)
    while True:
        result = evaluate_policy(mdp, PolicyFromMapping(mapping), discount)
        gains = {
            (s, a): ic(result.qualities[s, a] - result.qualities[s, mapping[s]]) for s, a in pairs
        }
        if max(gains.values(), default=0) < 1e-10:
            return Solution(result.values, result.qualities, mapping)
        state, action = max(gains, key=gains.get)
        mapping[state] = action
