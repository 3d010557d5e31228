"""Keeps lists of rewards, shuffles the starts with NumPy, and returns NumPy floats."""

from collections import Counter, defaultdict

import numpy as np

from ai.reinforcement import StateActionNextStateMetric


def export_to_MDPMapping(states, S_A_NS_metric, counter_state_action):
    def outcomes(state, action):
        total = np.float64(counter_state_action[state, action])
        return {
            t: (m.counter / total, np.divide(m.reward_sum, m.counter))
            for (s, a, t), m in S_A_NS_metric.items()
            if (s, a) == (state, action)
        }

    return {
        state: {a: outcomes(s, a) for s, a in counter_state_action if s == state}
        for state in states
    }


def model_based_Monte_Carlo(environment, state_, policy, nb_episodes_per_state=1_000):
    known, rewards = [state_], defaultdict(list)
    for _ in range(nb_episodes_per_state):
        for index in np.random.default_rng().permutation(len(known)):
            for s, a, reward, t in environment.yield_frame_in_episode(known[index], policy):
                rewards[s, a, t].append(reward)
                if t not in known:
                    known.append(t)
    metrics, counts = {}, Counter()
    for (s, a, t), seen in rewards.items():
        metrics[s, a, t] = StateActionNextStateMetric(counter=len(seen), reward_sum=np.sum(seen))
        counts[s, a] += len(seen)
    return export_to_MDPMapping(known, metrics, counts)
