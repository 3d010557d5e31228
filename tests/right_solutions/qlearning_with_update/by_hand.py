"""Steps by hand, starts from the mapped states first, and gives a tie to the last action."""

from collections import Counter


def qlearning_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    q, visits = {}, Counter()
    known = dict.fromkeys([*policy.policy_mapping, state_])

    def row(state):
        return {b: q.get((state, b), 0) for b in environment.actions_from_state(state)}

    for _ in range(nb_episodes_per_state):
        for start in list(known):
            s = start
            while not environment.is_end_state(s):
                a = policy.action_from_state(s, environment.actions_from_state(s))
                t, reward = environment.outcome_from_state_and_action(s, a)
                target = reward + discount * max(row(t).values(), default=0)
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] = (1 - alpha) * q.get((s, a), 0) + alpha * target
                options = row(s)
                policy.policy_mapping[s] = sorted(options, key=options.get)[-1]
                known[t] = None
                s = t
    return q
