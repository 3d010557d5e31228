"""Steps by hand as Sutton and Barto do, and always restarts from state_."""

from collections import defaultdict


def sarsa(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    q, visits = defaultdict(float), defaultdict(int)

    def choose(state):
        actions = environment.actions_from_state(state)
        return policy.action_from_state(state, actions) if actions else None

    for _ in range(nb_episodes_per_state):
        s, a = state_, choose(state_)
        while not environment.is_end_state(s):
            t, reward = environment.outcome_from_state_and_action(s, a)
            b = choose(t)
            target = reward + discount * q.get((t, b), 0)
            visits[s, a] += 1
            alpha = 1 / visits[s, a]
            q[s, a] = (1 - alpha) * q[s, a] + alpha * target
            s, a = t, b
    return q
