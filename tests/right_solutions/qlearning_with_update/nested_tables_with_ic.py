"""Keeps a table for each state, keeps the mapped action on a tie, and calls ic()."""

from collections import Counter

from icecream import ic


def qlearning_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    mapping, visits = policy.policy_mapping, Counter()
    q = {s: dict.fromkeys(environment.actions_from_state(s), 0.0) for s in (state_, *mapping)}
    for _ in range(nb_episodes_per_state):
        for start in [s for s in q if q[s]]:
            for s, a, reward, t in environment.yield_frame_in_episode(start, policy):
                if t not in q:
                    q[t] = dict.fromkeys(environment.actions_from_state(t), 0.0)
                error = reward + discount * max(q[t].values(), default=0) - q[s][a]
                ic(s, a, error)
                visits[s, a] += 1
                q[s][a] += error / visits[s, a] if learning_rate is None else error * learning_rate
                if s not in mapping or q[s][mapping[s]] < max(q[s].values()):
                    mapping[s] = max(q[s], key=q[s].get)
    return {(s, a): value for s in q for a, value in q[s].items()}
