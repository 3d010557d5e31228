"""The frozen lake experiment, on real Gymnasium lakes that are small enough to check exactly."""

from collections import Counter, defaultdict
from inspect import signature

import gymnasium

from ai.reinforcement import StateActionNextStateMetric
from ai.reinforcement.testing import Endless, Wrong, as_number, expect, with_fields

LEFT, DOWN, RIGHT = 0, 1, 2


class Lake(gymnasium.Wrapper):
    """Records each step, and objects to one that comes after its episode is over."""

    keeps_table = True

    def __init__(self, rows, limit=100, slippery=False):
        settings = {"desc": rows, "is_slippery": slippery, "max_episode_steps": limit}
        super().__init__(gymnasium.make("FrozenLake-v1", disable_env_checker=True, **settings))
        self.env.reset(seed=0)
        self.action_space.seed(0)
        self.steps, self.totals, self.over = [], [], None

    def reset(self, **settings):
        self.state, info = super().reset(**settings)
        self.over, self.length = None, 0
        return self.state, info

    def step(self, action):
        if self.over:
            raise Wrong(f"The episode was {self.over}, but you played another step.", self.over)
        if len(self.steps) > 20_000:
            raise Endless("20,000 steps were played, where far fewer would do")
        next_state, reward, terminated, truncated, info = super().step(action)
        self.steps.append((self.state, action, next_state, reward))
        self.state = next_state
        self.over = "terminated" if terminated else "truncated" if truncated else None
        if self.over:
            self.totals.append(reward)
        return next_state, reward, terminated, truncated, info


class FickleLake(Lake):
    """One step to the goal, except that the third episode slips and runs out of time."""

    def step(self, action):
        return super().step(LEFT if len(self.totals) == 2 else action)


class ClosingLake(Lake):
    """After 100 steps, every move slips to the left."""

    def step(self, action):
        return super().step(LEFT if len(self.steps) >= 100 else action)


def new_metrics():
    return defaultdict(StateActionNextStateMetric)


def check_counts(lake, metrics):
    counts = Counter(step[:3] for step in lake.steps)
    right = {
        key: (count, count * (lake.unwrapped.desc.flat[key[2]] == b"G"))
        for key, count in counts.items()
    }
    got = {key: (m.counter, m.reward_sum) for key, m in metrics.items() if m.counter}
    expect("The (counter, reward_sum) of each (s, a, s')", got, right)


def score(solution, lake, mapping, nb_episodes, metrics=None):
    play = solution.play_test_episodes
    return as_number(
        play, play(lake, new_metrics() if metrics is None else metrics, mapping, nb_episodes)
    )


class TestRandomSteps:
    def test_random_steps_are_counted(self, solution):
        lake, metrics = Lake(["SG", "HF"], limit=1_000), new_metrics()
        solution.play_random_steps(lake, metrics, 150)
        expect("The number of steps played", len(lake.steps), 150)
        expect("The actions played", {int(step[1]) for step in lake.steps}, {0, 1, 2, 3})
        check_counts(lake, metrics)

    def test_random_steps_respect_the_time_limit(self, solution):
        lake = Lake(["SFFFFG"], limit=3)
        solution.play_random_steps(lake, new_metrics(), 10)
        expect("With 3 steps an episode, the number of episodes in 10 steps", len(lake.totals), 3)


class TestTestEpisodes:
    def test_test_episodes_follow_the_policy_and_are_counted(self, solution):
        lake, metrics = Lake(["SFG"]), new_metrics()
        expect(
            "The score of a sure win", score(solution, lake, {0: RIGHT, 1: RIGHT}, 3, metrics), 1
        )
        expect("The number of episodes", len(lake.totals), 3)
        check_counts(lake, metrics)

    def test_the_score_is_a_mean(self, solution):
        got = score(solution, FickleLake(["HSG"]), {1: RIGHT}, 4)
        expect("With episodes that earn 1, 1, 0 and 1, the score", got, 0.75)

    def test_action_0_is_played_like_any_other(self, solution):
        lake = Lake(["GSH"], limit=1_000)
        score(solution, lake, {1: LEFT}, 30)
        expect(
            "With state 1 mapped to 0, whether only 0 is played",
            len(lake.steps) == sum(lake.totals),
            True,
        )

    def test_test_episodes_respect_the_time_limit(self, solution):
        lake = Lake(["SFG"], limit=5)
        expect("The score of a policy that stays put", score(solution, lake, {0: DOWN}, 2), 0)
        expect("With 5 steps an episode, the steps of 2 episodes", len(lake.steps), 10)

    def test_a_state_that_is_not_planned_plays_at_random(self, solution):
        lake = Lake(["FHF", "HSH", "FGF"])
        score(solution, lake, {}, 100)
        expect("The actions played", {int(step[1]) for step in lake.steps}, {0, 1, 2, 3})


class TestExperiment:
    def run(self, solution, lake, **settings):
        experiment = solution.reinforcement_learning_frozen_lake
        if "nb_random_steps" in signature(experiment).parameters:
            settings["nb_random_steps"] = 100
        result = experiment(lake, **settings)
        with_fields(experiment, result, "LakeResult", "nb_batches", "score", "learned", "exact")
        for plan in result.learned, result.exact:
            with_fields(experiment, plan, "LakeResult whose plans are each a Solution", "values")
        return result

    def test_it_stops_at_the_pass_mark(self, solution):
        for mark in 0.99, 1.0:
            lake = Lake(["SF", "HG"])
            result = self.run(solution, lake, max_batches=30, nb_test_episodes=40, pass_mark=mark)
            expect("On a sure 2x2 lake, the score", result.score, 1)
            what = f"With a pass mark of {mark}, whether it stopped before the 30th batch"
            expect(what, result.nb_batches < 30, True)
        for name, plan in ("learned", result.learned), ("exact", result.exact):
            expect(f"The {name} value of the start", plan.values.get(0), 0.9, tolerance=1e-6)

    def test_it_stops_when_the_batches_run_out(self, solution):
        lake = Lake(["SFFG"], limit=1)
        result = self.run(solution, lake, max_batches=3, nb_test_episodes=7)
        expect("Where the goal is out of reach, (nb_batches, score)", tuple(result[:2]), (3, 0))
        why = "Each batch plays 100 random steps, then 7 test episodes of 1 step."
        if len(lake.steps) != 3 * 5_007:  # the default, for a function that has no other
            expect("The number of steps", len(lake.steps), 321, why)
        expect(
            "The learned value of the start", result.learned.values.get(0), 0, "No reward was seen."
        )

    def test_the_counts_add_up_over_the_batches(self, solution):
        result = self.run(
            solution, ClosingLake(["SG"], limit=1), max_batches=3, nb_test_episodes=2, pass_mark=2.0
        )
        what = "With a goal that only the first batch reaches, whether the last plan knows of it"
        expect(what, result.learned.values.get(0, 0) > 0, True)

    def test_the_real_lake(self, solution):
        lake = Lake(["SFFF", "FHFH", "FFFH", "HFFG"], slippery=True)
        result = self.run(solution, lake, max_batches=2, nb_test_episodes=10, pass_mark=2.0)
        expect("The exact value of the start", result.exact.values.get(0), 0.068891, tolerance=1e-6)
        expect("The score of the last 10 episodes", result.score, sum(lake.totals[-10:]) / 10)
