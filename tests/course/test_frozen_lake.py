"""The frozen lake experiment, on real Gymnasium lakes that are small enough to check exactly."""

from collections import Counter, defaultdict
from inspect import signature
from statistics import fmean

import gymnasium
import pytest

from ai.reinforcement import StateActionNextStateMetric
from ai.reinforcement.testing import Endless, Wrong, as_number, expect, show, with_fields

LEFT, DOWN, RIGHT = 0, 1, 2


class Lake(gymnasium.Wrapper):
    """Records each step, and objects to one that comes after its episode is over."""

    keeps_table = True

    def __init__(self, rows, limit=100, slippery=False):
        settings = {"desc": rows, "is_slippery": slippery, "max_episode_steps": limit}
        super().__init__(gymnasium.make("FrozenLake-v1", disable_env_checker=True, **settings))
        self.env.reset(seed=0)
        self.action_space.seed(0)
        self.steps, self.totals, self.beginnings, self.over = [], [], [], None

    def reset(self, **settings):
        self.state, info = super().reset(**settings)
        self.over = None
        self.beginnings.append(len(self.steps))
        return self.state, info

    def step(self, action):
        if self.over:
            raise Wrong(f"The episode was {self.over}, but you played another step.", self.over)
        if len(self.steps) > 20_000:
            raise Endless("20,000 steps were played, where far fewer would do")
        next_state, reward, terminated, truncated, info = super().step(action)
        self.steps.append((self.state, int(action), next_state, reward))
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
    got = {key: (m.counter, m.reward_sum) for key, m in metrics.items() if m.counter}
    first = ", ".join(str(tuple(map(int, step[:3]))) for step in lake.steps[:5])
    why = f"Your steps (s, a, s') began with {first}."
    for key in [key for key in got if key not in counts][:1]:
        why += f"\nNo step was {show(key)}."
        if key[0] in {step[2] for step in lake.steps} - {step[0] for step in lake.steps}:
            why += f" State {key[0]} ends an episode: the next step begins where reset says."
    for key in sorted([*got, *counts], key=counts.__contains__):
        paid = sum(step[3] for step in lake.steps if step[:3] == key)
        what = f"After {len(lake.steps)} steps, the (counter, reward_sum) of metrics[{show(key)}]"
        expect(what, got.get(key, (0, 0)), (counts[key], paid), why)


def score(solution, lake, mapping, nb_episodes, metrics=None):
    play = solution.play_test_episodes
    return as_number(
        play, play(lake, new_metrics() if metrics is None else metrics, mapping, nb_episodes)
    )


@pytest.mark.function("play_random_steps")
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


@pytest.mark.function("play_test_episodes")
class TestTestEpisodes:
    def test_test_episodes_follow_the_policy_and_are_counted(self, solution):
        lake, metrics = Lake(["SFG"]), new_metrics()
        got = score(solution, lake, {0: RIGHT, 1: RIGHT}, 3, metrics)
        expect("Of 3 test episodes, the number played to their end", len(lake.totals), 3)
        expect("With 3 episodes that each take 2 steps and earn 1, the score", got, 1)
        check_counts(lake, metrics)

    def test_the_score_is_a_mean(self, solution):
        got = score(solution, FickleLake(["HSG"]), {1: RIGHT}, 4)
        expect("With episodes that earn 1, 1, 0 and 1, the score", got, 0.75)

    def test_action_0_is_played_like_any_other(self, solution):
        lake = Lake(["GSH"], limit=1_000)
        score(solution, lake, {1: LEFT}, 30)
        why = (
            "What is odd here: Python finds the action 0 false, so `if` and `or` take it for none."
        )
        played = {action for _, action, _, _ in lake.steps}
        expect("With state 1 mapped to 0, the actions played", played, {0}, why)

    def test_test_episodes_respect_the_time_limit(self, solution):
        lake = Lake(["SFG"], limit=5)
        expect("The score of a policy that stays put", score(solution, lake, {0: DOWN}, 2), 0)
        expect("With 5 steps an episode, the steps of 2 episodes", len(lake.steps), 10)

    def test_a_state_that_is_not_planned_plays_at_random(self, solution):
        lake = Lake(["FHF", "HSH", "FGF"])
        score(solution, lake, {}, 100)
        expect("The actions played", {int(step[1]) for step in lake.steps}, {0, 1, 2, 3})


@pytest.mark.function("reinforcement_learning_frozen_lake")
class TestExperiment:
    def run(self, solution, lake, **settings):
        experiment = solution.reinforcement_learning_frozen_lake
        if "nb_random_steps" in signature(experiment).parameters:
            settings["nb_random_steps"] = 100
        result = experiment(lake, **settings)
        if len(lake.steps) < 100:
            raise Wrong(f"A batch begins with 100 random steps, but {len(lake.steps)} were played.")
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

    def test_the_plan_rests_on_all_that_was_counted(self, solution):
        lake = Lake(["SF", "FG"], slippery=True)
        result = self.run(solution, lake, max_batches=2, nb_test_episodes=3, pass_mark=2.0)
        expect("With a pass mark out of reach, the number of batches", result.nb_batches, 2)
        last_test = sorted({at for at in lake.beginnings if at < len(lake.steps)})[-3:][0]
        # Values are those of the counted model if each is the best mean of what followed it.
        values, followed = result.learned.values, defaultdict(lambda: defaultdict(list))
        for state, action, next_state, reward in lake.steps[:last_test]:
            followed[state][action].append(reward + 0.9 * values.get(next_state, 0))
        why = f"It is planned at discount 0.9, on the {last_test} steps before the last test."
        for state, by_action in followed.items():
            what = f"On a slippery 2x2 lake and by your other values, learned.values[{state}]"
            expect(what, values.get(state, 0), max(map(fmean, by_action.values())), why, 1e-6)
        for state, action, _, _ in lake.steps[last_test:]:
            right = result.learned.policy_mapping.get(state, action)
            why = "The test episodes follow the learned plan."
            expect(f"In the last test, the action played in state {state}", action, right, why)

    def test_the_real_lake(self, solution):
        lake = Lake(["SFFF", "FHFH", "FFFH", "HFFG"], slippery=True)
        result = self.run(solution, lake, max_batches=2, nb_test_episodes=10, pass_mark=2.0)
        expect("The exact value of the start", result.exact.values.get(0), 0.068891, tolerance=1e-6)
        expect("The score of the last 10 episodes", result.score, sum(lake.totals[-10:]) / 10)


def achievement(solution):
    lake = Lake(["SFF", "FHF", "FFG"])
    result = solution.reinforcement_learning_frozen_lake(lake, max_batches=9, nb_test_episodes=10)
    return (
        "Your agent mapped a small lake that it had never seen, planned on its own map, and then "
        f"reached the goal in {result.score:.0%} of its test episodes. The real lake is slippery.",
        "ai-rl run frozen_lake --mine",
    )
