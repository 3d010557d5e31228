"""Fresh episodes, against a reference solution that students must not see."""

from collections import defaultdict

import gymnasium

from ai.reinforcement import EpsilonGreedyPolicy
from ai.reinforcement.testing import Endless, as_qualities, dice, expect

NB_EPISODES = 4


class FreshEnvironment(gymnasium.Env):
    """Each episode takes two random steps. It terminates, or is truncated, in turn."""

    action_space, observation_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(3)

    def __init__(self):
        self.steps, self.state = [], 0

    def reset(self, *, seed=None, options=None):
        self.state = dice().randrange(3)
        return self.state, {}

    def step(self, action):
        if len(self.steps) > 100:
            raise Endless(f"100 steps were played, where {2 * NB_EPISODES} would do")
        state, self.state, reward = self.state, dice().randrange(3), dice().randint(-9, 9)
        terminated, truncated = len(self.steps) % 4 == 1, len(self.steps) % 4 == 3
        self.steps.append((state, int(action), reward, self.state, terminated))
        return self.state, reward, terminated, truncated, {}


def reference(steps, discount, learning_rate):
    table = defaultdict(float)
    for state, action, reward, next_state, terminated in steps:
        ahead = 0 if terminated else max(table[next_state, 0], table[next_state, 1])
        table[state, action] += learning_rate * (reward + discount * ahead - table[state, action])
    return table


def test_fresh_episodes(solution):
    env, policy = FreshEnvironment(), EpsilonGreedyPolicy({}, 0.3, seed=0)
    got = as_qualities(solution.taxi, solution.taxi(env, policy, 0.5, NB_EPISODES, 0.25))
    expect(f"In {NB_EPISODES} episodes, the number of steps", len(env.steps), 2 * NB_EPISODES)
    right = reference(env.steps, 0.5, 0.25)
    pairs = sorted({*got, *right})
    what = f"After the steps (s, a, r, s', terminated) {env.steps}, the result"
    expect(what, {p: got.get(p, 0) for p in pairs}, {p: right[p] for p in pairs})
