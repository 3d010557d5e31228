"""Folds a queue of frames backwards into the target, and calls ic() on each reward."""

from collections import defaultdict, deque

from icecream import ic


def n_step_sarsa(
    environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000, learning_rate=0.2, n=4
):
    q, visits, queue = defaultdict(float), defaultdict(int), deque()
    known = {state_, *policy.policy_mapping}

    def learn_oldest(target):
        for frame in reversed(queue):
            target = ic(frame.reward) + discount * target
        s, a, _, _ = queue.popleft()
        visits[s, a] += 1
        alpha = 1 / visits[s, a] if learning_rate is None else learning_rate
        q[s, a] += alpha * (target - q[s, a])
        policy.policy_mapping[s] = max(environment.actions_from_state(s), key=lambda b: q[s, b])

    for _ in range(nb_episodes_per_state):
        for start in list(known):
            for frame in environment.yield_frame_in_episode(start, policy):
                if len(queue) == n:
                    learn_oldest(q[frame.state, frame.action])
                queue.append(frame)
                known.add(frame.next_state)
            while queue:
                learn_oldest(0)
    return q
