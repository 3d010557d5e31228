"""Goes backwards so that the first visit wins, lists untried pairs as 0, and prints."""

from collections import Counter

from icecream import ic


def model_free_Monte_Carlo(environment, state_, policy, discount=1.0, nb_episodes_per_state=1_000):
    known, totals, visits = {state_}, Counter(), Counter()
    for _ in range(nb_episodes_per_state):
        for start in sorted(known, key=repr):
            u, first = 0, {}
            for s, a, reward, t in reversed([*environment.yield_frame_in_episode(start, policy)]):
                first[s, a] = u = reward + discount * u
                known.add(t)
                print(s, a, u)
            ic(first)
            for pair in first:
                totals[pair] += first[pair]
                visits[pair] += 1
    return {
        (s, a): totals[s, a] / max(visits[s, a], 1)
        for s in known
        for a in environment.actions_from_state(s)
    }
