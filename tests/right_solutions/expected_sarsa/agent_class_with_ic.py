"""Learns in a helper class, keeps the mapped action on a tie, and calls ic() on each term."""

from collections import defaultdict

from icecream import ic


class Agent:
    def __init__(self, actions, policy):
        self.actions, self.policy = actions, policy
        self.q, self.visits = defaultdict(float), defaultdict(int)

    def chance(self, state, action):
        n = len(self.actions(state))
        if n == 1 or state not in self.policy.policy_mapping:
            return 1 / n
        if action == self.policy.policy_mapping[state]:
            return 1 - self.policy.epsilon
        return self.policy.epsilon / (n - 1)

    def learn(self, frame, discount, rate):
        s, a, target, t = frame
        for b in self.actions(t):
            target += ic(discount * self.chance(t, b) * self.q[t, b])
        self.visits[s, a] += 1
        self.q[s, a] += (1 / self.visits[s, a] if rate is None else rate) * (target - self.q[s, a])
        best = self.policy.policy_mapping.get(s, a)
        for b in self.actions(s):
            if self.q[s, b] > self.q[s, best]:
                best = b
        self.policy.policy_mapping[s] = best


def expected_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    agent = Agent(environment.actions_from_state, policy)
    for _ in range(nb_episodes_per_state):
        for start in {state_, *policy.policy_mapping}:
            for frame in environment.yield_frame_in_episode(start, policy):
                agent.learn(frame, discount, learning_rate)
    return agent.q
