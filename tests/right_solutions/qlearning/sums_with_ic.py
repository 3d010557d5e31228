"""Divides the sum of targets by their count, keeps the policy as it goes, and calls ic()."""

from collections import defaultdict

from icecream import ic


def qlearning(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    q, totals, visits = defaultdict(float), defaultdict(float), defaultdict(int)
    known, greedy = {state_}, {}
    for _ in range(nb_episodes_per_state):
        for start in list(known):
            for s, a, reward, t in list(environment.yield_frame_in_episode(start, policy)):
                known.add(t)
                options = [q[t, b] for b in environment.actions_from_state(t)] or [0]
                totals[s, a] += ic(reward + discount * max(options))
                visits[s, a] += 1
                q[s, a] = totals[s, a] / visits[s, a]
                row = {b: q[s, b] for b in environment.actions_from_state(s)}
                greedy[s] = max(row, key=row.get)
    return q, greedy
