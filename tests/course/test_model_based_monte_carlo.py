"""Model-based Monte Carlo."""

from ai.reinforcement import StateActionNextStateMetric as Metric
from ai.reinforcement.testing import Learner, as_model, expect

from . import cases

LEARNER = Learner("model_based_Monte_Carlo", arguments=())


class TestExport:
    def check(self, solution, states, metrics, counts, right):
        what = f"With the states {states}, the counts {counts} and the metrics"
        for key, metric in metrics.items():
            what += f"\n  {key}: counter {metric.counter}, reward_sum {metric.reward_sum}"
        export = solution.export_to_MDPMapping
        expect(f"{what}\nthe model", as_model(export, export(states, metrics, counts)), right)

    def test_export_of_two_outcomes(self, solution):
        metrics = {("in", "stay", "in"): Metric(2, 8.0), ("in", "stay", "out"): Metric(1, 5.0)}
        right = {"in": {"stay": {"in": (2 / 3, 4), "out": (1 / 3, 5)}}, "out": {}}
        self.check(solution, ["in", "out"], metrics, {("in", "stay"): 3}, right)

    def test_export_of_two_actions(self, solution):
        metrics = {("a", "x", "end"): Metric(1, 2.0), ("a", "y", "end"): Metric(3, -12.0)}
        right = {"a": {"x": {"end": (1, 2)}, "y": {"end": (1, -4)}}, "end": {}}
        self.check(solution, ["a", "end"], metrics, {("a", "x"): 1, ("a", "y"): 3}, right)


class TestRounds(cases.Rounds):
    learner = LEARNER


class TestModel(cases.Numbers):
    learner = LEARNER


class TestDiceGame:
    def test_the_dummy_environment(self, solution, dummy_game_environment, policy_stay):
        learner = solution.model_based_Monte_Carlo
        model = as_model(learner, learner(dummy_game_environment, "in", policy_stay, 2))
        expect(
            "The model", model, {"in": {"stay": {"in": (2 / 3, 4), "out": (1 / 3, 5)}}, "out": {}}
        )

    def test_real_dice(self, solution, game_environment, policy_stay):
        learner = solution.model_based_Monte_Carlo
        outcomes = as_model(learner, learner(game_environment, "in", policy_stay, 20))["in"]["stay"]
        expect("The sum of the probabilities", sum(p for p, _ in outcomes.values()), 1)
        expect("The reward of leaving", outcomes["out"][1], 5)
