"""Keeps a NumPy row for each state, lists untried pairs as 0, and breaks ties at random."""

import numpy as np


def qlearning(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    rng = np.random.default_rng()
    actions, q, visits = {}, {}, {}

    def meet(state):
        if state not in actions:
            actions[state] = list(environment.actions_from_state(state))
            q[state], visits[state] = np.zeros((2, len(actions[state])))

    meet(state_)
    for _ in range(nb_episodes_per_state):
        for start in list(actions)[::-1]:
            for s, a, reward, t in environment.yield_frame_in_episode(start, policy):
                meet(t)
                i = actions[s].index(a)
                target = reward + discount * (q[t].max() if actions[t] else 0)
                visits[s][i] += 1
                q[s][i] += (target - q[s][i]) / visits[s][i]
    qualities = {(s, a): q[s][i] for s in q for i, a in enumerate(actions[s])}
    return qualities, {
        s: actions[s][rng.choice(np.flatnonzero(q[s] == q[s].max()))] for s in q if actions[s]
    }
