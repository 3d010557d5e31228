"""Plays through one generator of steps, which resets only when it needs a new episode."""

from collections import Counter, defaultdict
from itertools import chain, count, islice
from typing import NamedTuple

import gymnasium

import ai.reinforcement as rl


class LakeResult(NamedTuple):
    nb_batches: int
    score: float
    learned: rl.Solution
    exact: rl.Solution


def episode(env, metrics, mapping):
    state, over = env.reset()[0], False
    while not over:
        action = mapping.get(state, env.action_space.sample())
        next_state, reward, terminated, truncated, _ = env.step(action)
        metrics[state, action, next_state].counter += 1
        metrics[state, action, next_state].reward_sum += reward
        yield reward
        state, over = next_state, terminated or truncated


def play_random_steps(env, metrics, nb_steps):
    list(islice(chain.from_iterable(episode(env, metrics, {}) for _ in count()), nb_steps))


def play_test_episodes(env, metrics, policy_mapping, nb_episodes):
    return sum(sum(episode(env, metrics, policy_mapping)) for _ in range(nb_episodes)) / nb_episodes


def reinforcement_learning_frozen_lake(
    env=None, *, max_batches=100, nb_test_episodes=1_000, pass_mark=0.7, seed=0
):
    env = gymnasium.make("FrozenLake-v1") if env is None else env
    env.reset(seed=seed)
    env.action_space.seed(seed + 1)
    metrics = defaultdict(rl.StateActionNextStateMetric)
    exact = rl.value_iteration(rl.MDPFromGymnasium(env), 0.9)
    for batch in range(1, max_batches + 1):
        play_random_steps(env, metrics, 100)
        states, counts = set(), Counter()
        for (s, a, t), metric in metrics.items():
            states |= {s, t}
            counts[s, a] += metric.counter
        model = rl.MDPFromMapping(rl.export_to_MDPMapping(states, metrics, counts))
        learned = rl.value_iteration(model, 0.9)
        score = play_test_episodes(env, metrics, learned.policy_mapping, nb_test_episodes)
        result = LakeResult(batch, score, learned, exact)
        if score >= pass_mark:
            break
    return result
