"""Model-based Monte Carlo."""

import pytest

from ai.reinforcement import StateActionNextStateMetric as Metric
from ai.reinforcement.testing import Learner, as_model, expect, expect_computed, ideas

from . import achievements, cases

LEARNER = Learner("model_based_Monte_Carlo", arguments=())
pytestmark = pytest.mark.function("model_based_Monte_Carlo")


@pytest.mark.function("export_to_MDPMapping")
class TestExport:
    def check(self, solution, states, metrics, counts, by_hand):
        what = f"With the states {states} and the metrics"
        for key, metric in metrics.items():
            what += f"\n  {key}: counter {metric.counter}, reward_sum {metric.reward_sum}"

        def got_and_right(named):
            tries = {pair: named(f"count({', '.join(pair)})", n) for pair, n in counts.items()}
            given = {
                key: Metric(
                    named(f"count({', '.join(key)})", metric.counter),
                    named(f"reward_sum({', '.join(key)})", metric.reward_sum),
                )
                for key, metric in metrics.items()
            }
            right, export = by_hand(*given.values(), *tries.values()), solution.export_to_MDPMapping
            return as_model(export, export(states, given, tries)), right

        expect_computed(f"{what}\nand the counts {counts}, the model", got_and_right)

    def test_export_of_two_outcomes(self, solution):
        def by_hand(back, out, nb_stays):
            outcomes = {
                "in": (back.counter / nb_stays, back.reward_sum / back.counter),
                "out": (out.counter / nb_stays, out.reward_sum / out.counter),
            }
            return {"in": {"stay": outcomes}, "out": {}}

        metrics = {("in", "stay", "in"): Metric(2, 8.0), ("in", "stay", "out"): Metric(1, 5.0)}
        self.check(solution, ["in", "out"], metrics, {("in", "stay"): 3}, by_hand)

    def test_export_of_two_actions(self, solution):
        right = {"a": {"x": {"end": (1, 2)}, "y": {"end": (1, -4)}}, "end": {}}
        metrics = {("a", "x", "end"): Metric(1, 2.0), ("a", "y", "end"): Metric(3, -12.0)}
        counts = {("a", "x"): 1, ("a", "y"): 3}
        self.check(solution, ["a", "end"], metrics, counts, lambda *_: right)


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


@pytest.mark.idea
class TestIdea:
    def test_the_idea_of_the_algorithm(self, solution):
        ideas.expect_counting(LEARNER, solution)


def achievement(solution):
    model = achievements.on_the_tram(solution.model_based_Monte_Carlo)
    failures, _ = model[6]["tram"][6]
    return (
        "Your learner rode the magic tram for 100 rounds, and has drawn its map. It finds that "
        f"the tram at block 6 fails {failures:.0%} of the time; the truth is 20%.",
        "ai-rl play tram --learner model_based_Monte_Carlo --mine --drive",
    )
