"""Steps by hand, always restarts from state_, and has a metric class of its own."""

from collections import Counter, defaultdict
from dataclasses import dataclass


@dataclass
class Tally:
    counter: int = 0
    reward_sum: float = 0.0


def export_to_MDPMapping(states, S_A_NS_metric, counter_state_action):
    model = {state: {} for state in states}
    for (s, a, t), m in S_A_NS_metric.items():
        model[s].setdefault(a, {})[t] = (
            m.counter / counter_state_action[s, a],
            m.reward_sum / m.counter,
        )
    return model


def model_based_Monte_Carlo(environment, state_, policy, nb_episodes_per_state=1_000):
    states, tallies, counts = {state_}, defaultdict(Tally), Counter()
    for _ in range(nb_episodes_per_state):
        s = state_
        while not environment.is_end_state(s):
            a = policy.action_from_state(s, environment.actions_from_state(s))
            t, reward = environment.outcome_from_state_and_action(s, a)
            tallies[s, a, t].counter += 1
            tallies[s, a, t].reward_sum += reward
            counts[s, a] += 1
            states.add(t)
            s = t
    return export_to_MDPMapping(states, tallies, counts)
