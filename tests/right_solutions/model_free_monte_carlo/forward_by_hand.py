"""Steps by hand from state_ only, and grows each return forwards as the rewards come."""

from collections import defaultdict


def model_free_Monte_Carlo(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    q, visits = defaultdict(float), defaultdict(int)
    for _ in range(nb_episodes_per_state):
        state, returns, weights = state_, defaultdict(float), {}
        while actions := environment.actions_from_state(state):
            action = policy.action_from_state(state, actions)
            weights.setdefault((state, action), 1.0)
            state, reward = environment.outcome_from_state_and_action(state, action)
            for pair in weights:
                returns[pair] += weights[pair] * reward
                weights[pair] *= discount
        for pair, u in returns.items():
            visits[pair] += 1
            alpha = 1 / visits[pair]
            q[pair] = (1 - alpha) * q[pair] + alpha * u
    return q
