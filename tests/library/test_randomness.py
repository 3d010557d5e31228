import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import ai.reinforcement as rl
from ai.reinforcement._support.random_stream import uniform_at

SCRIPT = """
import enum, sys
import ai.reinforcement as rl
Colour = enum.Enum("Colour", "RED GREEN")
actions = {"x", "y", "z", 3, ("t", 1), ("t", "u"), Colour.RED, Colour.GREEN}
class Problem:
    states = {"p", "q", "r", "end"}
    def actions_from_state(self, state):
        return set() if state == "end" else actions
    def outcomes_from_state_and_action(self, state, action):
        return {to: (0.25, len(str(action))) for to in sorted(self.states)}
policy = rl.EpsilonGreedyPolicy({state: "x" for state in {"p", "q", "r"}}, 0.5, seed=1)
print(rl.qlearning_with_update(rl.EnvironmentFromMDP(Problem(), seed=1), "p", policy, 0.9, 20))
print([policy.action_from_state("other", actions) for _ in range(9)])
print(sorted(sys.modules.keys() & {"scipy", "gymnasium", "matplotlib", "numba"}))
"""


def test_seeds_give_the_same_numbers_in_every_process_and_load_no_heavy_library(python):
    first, second = (python("-c", SCRIPT, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second
    assert first.endswith("\n[]\n")


def test_the_generator_is_splitmix64():
    # The first outputs of the reference implementation, from the state 0.
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    drawn = uniform_at(np.arange(1, 4, dtype=np.uint64))
    assert drawn.tolist() == [(bits >> 11) / 2**53 for bits in published]


def test_an_environment_and_a_policy_with_the_same_seed_are_independent():
    coin = {"heads": (0.5, 0), "tails": (0.5, 0)}
    mdp = rl.MDPFromMapping({"s": {0: coin, 1: coin}, "heads": {}, "tails": {}})
    environment, policy = rl.EnvironmentFromMDP(mdp, seed=7), rl.RandomPolicy(seed=7)
    frames = (next(environment.yield_frame_in_episode("s", policy)) for _ in range(4_000))
    counts = Counter((frame.action, frame.next_state) for frame in frames)
    assert list(counts.values()) == pytest.approx([1_000] * 4, abs=150)


def draws(policy):
    return [policy.action_from_state("s", {1, 2, 3}) for _ in range(200)]


def test_the_random_module_seeds_what_has_no_seed():
    random.seed(0)
    first, other = rl.RandomPolicy(), rl.RandomPolicy()
    random.seed(0)
    assert draws(rl.RandomPolicy()) == (expected := draws(first))
    assert draws(other) != expected


def test_a_copy_goes_on_with_the_same_draws():
    policy = rl.RandomPolicy(seed=0)
    draws(policy)
    copies = copy.deepcopy(policy), pickle.loads(pickle.dumps(policy))
    assert draws(copies[0]) == draws(copies[1]) == draws(policy)


def test_epsilon_1_plays_a_lone_action():
    assert rl.EpsilonGreedyPolicy({"s": 0}, 1.0).action_from_state("s", {0}) == 0
