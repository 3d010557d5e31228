"""Steps by hand from state_ only, and the policy is the last best of the actions tried."""

from collections import Counter


def qlearning(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    q, visits = {}, Counter()
    for _ in range(nb_episodes_per_state):
        s = state_
        while not environment.is_end_state(s):
            a = policy.action_from_state(s, environment.actions_from_state(s))
            t, reward = environment.outcome_from_state_and_action(s, a)
            best = max((q.get((t, b), 0) for b in environment.actions_from_state(t)), default=0)
            visits[s, a] += 1
            alpha = 1 / visits[s, a]
            q[s, a] = (1 - alpha) * q.get((s, a), 0) + alpha * (reward + discount * best)
            s = t
    return q, dict(sorted(q, key=q.get))
