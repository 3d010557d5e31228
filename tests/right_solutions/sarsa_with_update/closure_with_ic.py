"""Learns in a closure, learns the last frame inside the loop, and calls ic() at each update."""

from collections import defaultdict

from icecream import ic


def sarsa_with_update(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2
):
    q, visits = defaultdict(float), defaultdict(int)

    def learn(frame, rest):
        s, a, reward, _ = frame
        visits[s, a] += 1
        alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
        q[s, a] += alpha * ic(reward + discount * rest - q[s, a])
        best = max(environment.actions_from_state(s), key=lambda b: (q[s, b], b == a))
        policy.policy_mapping.update({s: best})

    for _ in range(nb_episodes_per_state):
        # Each state played gets mapped, so the mapping lists the states met.
        for start in {state_} | policy.policy_mapping.keys():
            waiting = []
            for frame in environment.yield_frame_in_episode(start, policy):
                if waiting:
                    learn(waiting.pop(), q[frame.state, frame.action])
                if environment.actions_from_state(frame.next_state):
                    waiting.append(frame)
                else:
                    learn(frame, 0)
    return dict(q)
