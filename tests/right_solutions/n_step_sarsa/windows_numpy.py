"""Slides a window in a generator, with NumPy floats, shuffled starts and random ties."""

from collections import defaultdict

import numpy as np


def windows(frames, size):
    window = []
    for frame in frames:
        window.append(frame)
        if len(window) == size:
            yield window
            window = window[1:]
    for i in range(len(window)):
        yield window[i:]


def n_step_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2, n=4
):
    rng = np.random.default_rng()
    q, visits = defaultdict(np.float64), defaultdict(int)
    known = {state_, *policy.policy_mapping}
    for _ in range(nb_episodes_per_state):
        for start in sorted(known, key=lambda _: rng.random()):
            for window in windows(environment.yield_frame_in_episode(start, policy), n + 1):
                s, a, _, t = window[0]
                known.add(t)
                terms = [f.reward for f in window[:n]] + [q[f.state, f.action] for f in window[n:]]
                target = np.dot(terms, discount ** np.arange(len(terms)))
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] += alpha * (target - q[s, a])
                ranks = {b: (q[s, b], rng.random()) for b in environment.actions_from_state(s)}
                policy.policy_mapping[s] = max(ranks, key=ranks.get)
    return q
