"""Returns nested defaultdicts, starts from a set of states, and calls ic() on each frame."""

from collections import defaultdict

from icecream import ic

from ai.reinforcement import StateActionNextStateMetric


def export_to_MDPMapping(states, S_A_NS_metric, counter_state_action):
    model = defaultdict(lambda: defaultdict(dict))
    for (s, a, t), metric in S_A_NS_metric.items():
        probability = metric.counter / counter_state_action[s, a]
        model[s][a][t] = probability, metric.reward_sum / metric.counter
    for state in states:
        model.setdefault(state, {})
    return model


def model_based_Monte_Carlo(environment, state_, policy, nb_episodes_per_state=1_000):
    known = {state_}
    metrics, counts = defaultdict(StateActionNextStateMetric), defaultdict(int)
    for _ in range(nb_episodes_per_state):
        for start in known.copy():
            for frame in environment.yield_frame_in_episode(start, policy):
                ic(frame)
                metric = metrics[frame.state, frame.action, frame.next_state]
                metric.counter += 1
                metric.reward_sum += frame.reward
                counts[frame.state, frame.action] += 1
                known.add(frame.next_state)
    return export_to_MDPMapping(known, metrics, counts)
