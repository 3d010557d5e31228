"""Averages lists of returns with NumPy at the end, and starts from the newest state first."""

import numpy as np


def model_free_Monte_Carlo(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    known, returns = {state_: True}, {}
    for _ in range(nb_episodes_per_state):
        for start in list(known)[::-1]:
            frames = list(environment.yield_frame_in_episode(start, policy))
            pairs = [(f.state, f.action) for f in frames]
            rewards = np.array([f.reward for f in frames], dtype=float)
            for pair in set(pairs):
                rest = rewards[pairs.index(pair) :]
                returns.setdefault(pair, []).append(rest @ discount ** np.arange(len(rest)))
            known.update((f.next_state, True) for f in frames)
    return {pair: np.mean(seen) for pair, seen in returns.items()}
