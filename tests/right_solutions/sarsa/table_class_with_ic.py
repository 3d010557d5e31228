"""Keeps the qualities in a dict subclass, and calls ic() at each update."""

from collections import Counter

from icecream import ic


class Table(dict):
    def __init__(self):
        super().__init__()
        self.visits = Counter()

    def __missing__(self, pair):
        return 0.0

    def learn(self, frame, rest):
        pair = frame.state, frame.action
        self.visits[pair] += 1
        self[pair] += (frame.reward + rest - self[pair]) / self.visits[pair]
        ic(pair, self[pair])


def sarsa(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    q, known = Table(), {state_}
    for _ in range(nb_episodes_per_state):
        for start in tuple(known):
            previous = None
            for frame in environment.yield_frame_in_episode(start, policy):
                if previous:
                    q.learn(previous, discount * q[frame.state, frame.action])
                known.add(frame.next_state)
                previous = frame
            if previous:
                q.learn(previous, 0)
    return q
