"""Steps by hand, with the time indices of Sutton and Barto."""

import math
from collections import Counter
from itertools import count


def n_step_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2, n=4
):
    q, visits = {}, Counter()
    known = dict.fromkeys([*policy.policy_mapping, state_])

    def choose(state):
        return state, policy.action_from_state(state, environment.actions_from_state(state))

    for _ in range(nb_episodes_per_state):
        for start in [s for s in known if not environment.is_end_state(s)]:
            pairs, rewards, end = [choose(start)], [], math.inf
            for t in count():
                if t < end:
                    state, reward = environment.outcome_from_state_and_action(*pairs[t])
                    rewards.append(reward)
                    known[state] = None
                    if environment.is_end_state(state):
                        end = t + 1
                    else:
                        pairs.append(choose(state))
                tau = t - n + 1
                if tau >= 0:
                    target = sum(discount**i * r for i, r in enumerate(rewards[tau : tau + n]))
                    if tau + n < end:
                        target += discount**n * q.get(pairs[tau + n], 0)
                    s, a = pairs[tau]
                    visits[s, a] += 1
                    alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                    q[s, a] = (1 - alpha) * q.get((s, a), 0) + alpha * target
                    row = {b: q.get((s, b), 0) for b in environment.actions_from_state(s)}
                    policy.policy_mapping[s] = sorted(row, key=row.get)[-1]
                if tau == end - 1:
                    break
    return q
