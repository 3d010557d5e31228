"""Steps by hand as Sutton and Barto do: it learns before the next action's outcome is drawn."""

from collections import Counter


def sarsa_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    q, visits = {}, Counter()
    known = dict.fromkeys([*policy.policy_mapping, state_])

    def choose(state):
        actions = environment.actions_from_state(state)
        return policy.action_from_state(state, actions) if actions else None

    for _ in range(nb_episodes_per_state):
        for start in list(known):
            s, a = start, choose(start)
            while not environment.is_end_state(s):
                t, reward = environment.outcome_from_state_and_action(s, a)
                b = choose(t)
                target = reward + discount * q.get((t, b), 0)
                visits[s, a] += 1
                alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
                q[s, a] = (1 - alpha) * q.get((s, a), 0) + alpha * target
                row = {c: q.get((s, c), 0) for c in environment.actions_from_state(s)}
                policy.policy_mapping[s] = sorted(row, key=row.get)[-1]
                known[t] = None
                s, a = t, b
    return q
