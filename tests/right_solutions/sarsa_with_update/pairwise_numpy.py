"""Pairs the frames lazily, shuffles the starts, and breaks ties at random with NumPy."""

from collections import defaultdict
from itertools import chain, pairwise

import numpy as np


def sarsa_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    rng = np.random.default_rng()
    q, visits = defaultdict(np.float64), defaultdict(int)
    known = {state_, *policy.policy_mapping}
    for _ in range(nb_episodes_per_state):
        for start in sorted(known, key=lambda _: rng.random()):
            frames = chain(environment.yield_frame_in_episode(start, policy), [None])
            for (s, a, reward, t), after in pairwise(frames):
                known.add(t)
                rest = 0 if after is None else q[t, after.action]
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] += alpha * (reward + discount * rest - q[s, a])
                ranks = {b: (q[s, b], rng.random()) for b in environment.actions_from_state(s)}
                policy.policy_mapping[s] = max(ranks, key=ranks.get)
    return q
