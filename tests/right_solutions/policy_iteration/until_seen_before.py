"""Starts from a random policy, and stops when a policy comes back."""

import random

from ai.reinforcement import PolicyFromMapping, Solution, evaluate_policy


def policy_iteration(mdp, discount=1.0):
    actions = {s: list(mdp.actions_from_state(s)) for s in mdp.states if mdp.actions_from_state(s)}
    mapping, seen = {s: random.choice(actions[s]) for s in actions}, []
    while mapping not in seen:
        seen.append(mapping)
        result = evaluate_policy(mdp, PolicyFromMapping(mapping), discount)
        q = result.qualities
        mapping = {s: max(((s, a) for a in actions[s]), key=q.get)[1] for s in actions}
    return Solution(result.values, q, seen[-1])
