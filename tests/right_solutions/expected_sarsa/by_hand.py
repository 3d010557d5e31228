"""Steps by hand, and mixes the mapped quality with the mean of the others."""

from collections import Counter


def expectation(row, policy, state):
    if len(row) < 2 or state not in policy.policy_mapping:
        return sum(row.values()) / max(len(row), 1)
    mapped = row.pop(policy.policy_mapping[state])
    return (1 - policy.epsilon) * mapped + policy.epsilon * sum(row.values()) / len(row)


def expected_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    q, visits = {}, Counter()
    known = dict.fromkeys([*policy.policy_mapping, state_])

    def row(state):
        return {b: q.get((state, b), 0) for b in environment.actions_from_state(state)}

    for _ in range(nb_episodes_per_state):
        for start in list(known):
            s = start
            while actions := environment.actions_from_state(s):
                a = policy.action_from_state(s, actions)
                t, reward = environment.outcome_from_state_and_action(s, a)
                target = reward + discount * expectation(row(t), policy, t)
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] = (1 - alpha) * q.get((s, a), 0) + alpha * target
                options = row(s)
                policy.policy_mapping[s] = sorted(options, key=options.get)[-1]
                known[t] = None
                s = t
    return q
