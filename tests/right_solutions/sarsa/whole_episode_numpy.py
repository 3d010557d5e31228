"""Plays the whole episode before learning it, shuffles the starts, and has NumPy floats."""

from itertools import zip_longest

import numpy as np


def sarsa(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    rng = np.random.default_rng()
    known, q, sums = [state_], {}, {}
    for _ in range(nb_episodes_per_state):
        for index in rng.permutation(len(known)):
            frames = list(environment.yield_frame_in_episode(known[index], policy))
            for (s, a, reward, t), after in zip_longest(frames, frames[1:]):
                rest = 0 if after is None else q.get((t, after.action), 0)
                row = sums.setdefault((s, a), np.zeros(2))
                row += reward + discount * rest, 1
                q[s, a] = row[0] / row[1]
                if t not in known:
                    known.append(t)
    return q
