"""Has NumPy floats, shuffles the starts, and breaks ties at random."""

from collections import defaultdict

import numpy as np


def qlearning_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    rng = np.random.default_rng()
    q, visits = defaultdict(np.float64), defaultdict(int)
    known = {state_, *policy.policy_mapping}
    for _ in range(nb_episodes_per_state):
        starts = list(known)
        rng.shuffle(starts)
        for start in starts:
            for s, a, reward, t in environment.yield_frame_in_episode(start, policy):
                known.add(t)
                best = np.max([q[t, b] for b in environment.actions_from_state(t)] or [0])
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] += alpha * (reward + discount * best - q[s, a])
                actions = list(environment.actions_from_state(s))
                row = np.array([q[s, b] for b in actions])
                policy.policy_mapping[s] = actions[rng.choice(np.flatnonzero(row == row.max()))]
    return q
