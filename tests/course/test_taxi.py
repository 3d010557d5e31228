"""Q-learning on a Gymnasium environment, here one that follows a script."""

from typing import NamedTuple

import gymnasium

from ai.reinforcement import EpsilonGreedyPolicy
from ai.reinforcement.testing import (
    Endless,
    Wrong,
    as_qualities,
    expect,
    expect_computed,
    show,
)


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    flags: str = ""

    def __str__(self):
        arrow = "state {}, action {}: reward {}, next state {}".format(*map(show, self[:4]))
        return f"{arrow}, {self.flags}" if self.flags else arrow


FIRST = Step(1, 0, 8, 3, "terminated")


class Script(gymnasium.Env, EpsilonGreedyPolicy):
    """It is the environment and the policy at once, and plays these steps."""

    def __init__(self, steps):
        EpsilonGreedyPolicy.__init__(self, {}, seed=0)
        self.action_space, self.observation_space = map(gymnasium.spaces.Discrete, (2, 4))
        self.steps, self.mappings, self.over, self.nb_calls = steps, [], "not begun", 0

    @property
    def due(self):
        if (nb_calls := self.nb_calls + 1) > 1_000:
            raise Endless("your loop goes on, and plays no step")
        self.nb_calls = nb_calls
        return self.steps[min(len(self.mappings), len(self.steps) - 1)]

    def reset(self, *, seed=None, options=None):
        if not self.over and self.mappings and not self.steps[len(self.mappings) - 1].flags:
            raise Wrong("You called reset while the episode was still going on.", "early reset")
        self.over = ""
        return self.due.state, {}

    def action_from_state(self, state, actions):
        if sorted(actions) != [0, 1]:
            raise Wrong(f"You offer the policy {show(actions)}, where the actions are 0 and 1.")
        if isinstance(state, tuple):
            raise Wrong("env.reset() gives a pair, and not a state: write state, _ = env.reset().")
        if not self.over and state != self.due.state:
            text = f"You ask the policy about {show(state)}, but you are in state {self.due.state}."
            raise Wrong(text, ("asked", state))
        return self.due.action

    def step(self, action):
        if self.over:
            raise Wrong(f"The episode was {self.over}, but you played a step.", self.over)
        if len(self.mappings) == len(self.steps):
            raise Wrong("You play more episodes than nb_episodes.", "too many")
        step, self.over = self.due, self.due.flags
        expect("The action played, which is the policy's answer,", action, step.action)
        self.mappings.append(dict(self.policy_mapping))
        return step.next_state, step.reward, "terminated" in self.over, "truncated" in self.over, {}


def play(solution, steps, discount=0.5, learning_rate=0.25):
    script, nb_episodes = Script(steps), sum(bool(step.flags) for step in steps)
    result = solution.taxi(script, script, discount, nb_episodes, learning_rate)
    expect(f"In {nb_episodes} episodes, the number of steps", len(script.mappings), len(steps))
    return as_qualities(solution.taxi, result), [*script.mappings[1:], script.policy_mapping]


def told(steps):
    lines = ["With discount 0.5 and learning rate 0.25, the steps were", *map(str, steps)]
    return "\n  ".join(lines)


class TestQualities:
    def check(self, solution, steps, by_hand):
        """`by_hand(gamma, alpha, r1, r2, ...)` gives the Q-values of the pairs that are played."""

        def got_and_right(named):
            paid = [s._replace(reward=named(f"r{n}", s.reward)) for n, s in enumerate(steps, 1)]
            settings = named("gamma", 0.5), named("alpha", 0.25)
            got, _ = play(solution, paid, *settings)
            right = by_hand(*settings, *(step.reward for step in paid))
            right |= {pair: 0 for pair in got if got[pair] and pair not in right}
            return {pair: got.get(pair, 0) for pair in right}, right

        expect_computed(f"{told(steps)}\nThe result", got_and_right)

    def test_one_step(self, solution):
        self.check(solution, [Step(0, 1, 8, 3, "terminated")], lambda g, a, r1: {(0, 1): a * r1})

    def test_the_same_step_twice(self, solution):
        steps = [Step(0, 1, 8, 3, "terminated"), Step(0, 1, 4, 3, "terminated")]
        self.check(solution, steps, lambda g, a, r1, r2: {(0, 1): a * r1 + a * (r2 - a * r1)})

    def test_an_ordinary_step_looks_ahead(self, solution):
        def by_hand(g, a, r1, r2, r3):
            return {(1, 0): a * r1, (0, 1): a * (r2 + g * (a * r1)), (1, 1): a * r3}

        steps = [FIRST, Step(0, 1, 3, 1), Step(1, 1, -4, 3, "terminated")]
        self.check(solution, steps, by_hand)

    def test_a_truncated_step_still_looks_ahead(self, solution):
        def by_hand(g, a, r1, r2, r3):
            return {(1, 0): a * r1, (0, 1): a * (r2 + g * (a * r1)), (2, 0): a * r3}

        steps = [FIRST, Step(0, 1, 3, 1, "truncated"), Step(2, 0, 4, 3, "terminated")]
        self.check(solution, steps, by_hand)

    def test_a_terminated_step_does_not(self, solution):
        steps = [FIRST, Step(0, 1, 3, 1, "terminated")]
        self.check(solution, steps, lambda g, a, r1, r2: {(1, 0): a * r1, (0, 1): a * r2})

    def test_both_flags_at_once(self, solution):
        steps = [FIRST, Step(0, 1, 3, 1, "terminated and truncated")]
        self.check(solution, steps, lambda g, a, r1, r2: {(1, 0): a * r1, (0, 1): a * r2})

    def test_every_move_costs(self, solution):
        def by_hand(g, a, r1, r2, r3, r4):
            twice = a * r1 + a * (r4 - a * r1)
            return {(1, 0): twice, (1, 1): a * r2, (0, 0): a * (r3 + g * (a * r2))}

        steps = [Step(1, 0, -8, 3, "terminated"), Step(1, 1, -4, 3, "terminated")]
        steps += [Step(0, 0, -1, 1), Step(1, 0, -2, 3, "terminated")]
        self.check(solution, steps, by_hand)

    def test_several_episodes(self, solution):
        steps = [Step(2, 1, 8, 2), Step(2, 0, -4, 0, "terminated")]
        steps += [Step(0, 0, 7, 2), Step(2, 1, 5, 0, "truncated")]
        steps += [Step(0, 0, -3, 0), Step(0, 1, 6, 2, "terminated")]
        right = {(2, 1): 3, (2, 0): -1, (0, 0): 1, (0, 1): 1.5}
        self.check(solution, steps, lambda *_: dict(right))


class TestSteering:
    def test_the_policy_follows_each_update(self, solution):
        steps = [Step(0, 1, 4, 1), Step(1, 0, -8, 0), Step(0, 0, 12, 1), Step(1, 1, -20, 0)]
        steps += [Step(0, 0, -40, 3, "terminated")]
        # The Q-values of the two actions, in the state of each step, after its update.
        rows = [(0, 1), (-1.875, 0), (3, 1), (-1.875, -4.625), (-7.75, 1)]
        _, mappings = play(solution, steps)
        for number, (step, row) in enumerate(zip(steps, rows, strict=True), 1):
            got = mappings[number - 1].get(step.state)
            best, is_best_tried = row.index(max(row)), (number, got) == (2, 0)
            if got != best and not is_best_tried:
                raise Wrong(
                    f"{told(steps[:number])}\nThe qualities of state {step.state} are now "
                    f"{show(dict(enumerate(row)))}, so it should be mapped to {best}.\n"
                    f"Your policy_mapping is {show(mappings[number - 1])}.",
                    mappings,
                )


def achievement(solution):
    corridor = gymnasium.make("FrozenLake-v1", desc=["SFFFFFG"], is_slippery=False)
    costly = gymnasium.wrappers.TransformReward(corridor, lambda _: -1)
    env = gymnasium.wrappers.RecordEpisodeStatistics(costly)
    env.reset(seed=0)
    solution.taxi(env, EpsilonGreedyPolicy({}, 0.0, seed=0), 1.0, 30, 0.5)
    first, *_, last = env.length_queue
    return (
        "Your loop runs on any Gymnasium environment with numbered states. Down a corridor of 6 "
        f"steps, its first episode took {first}, and its 30th {last}.",
        "ai-rl run taxi",
    )
