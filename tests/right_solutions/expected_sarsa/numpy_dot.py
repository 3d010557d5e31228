"""Takes a NumPy dot product, shuffles the starts, and breaks ties at random."""

from collections import defaultdict

import numpy as np


def probabilities(policy, state, actions):
    if len(actions) > 1 and state in policy.policy_mapping:
        mapped = [b == policy.policy_mapping[state] for b in actions]
        return np.where(mapped, 1 - policy.epsilon, policy.epsilon / (len(actions) - 1))
    return np.ones(len(actions)) / max(len(actions), 1)


def expected_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    rng = np.random.default_rng()
    q, visits = defaultdict(np.float64), defaultdict(int)
    known = {state_, *policy.policy_mapping}
    for _ in range(nb_episodes_per_state):
        for start in sorted(known, key=lambda _: rng.random()):
            for s, a, reward, t in environment.yield_frame_in_episode(start, policy):
                known.add(t)
                actions = list(environment.actions_from_state(t))
                rest = np.dot(probabilities(policy, t, actions), [q[t, b] for b in actions])
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] += alpha * (reward + discount * rest - q[s, a])
                ranks = {b: (q[s, b], rng.random()) for b in environment.actions_from_state(s)}
                policy.policy_mapping[s] = max(ranks, key=ranks.get)
    return q
