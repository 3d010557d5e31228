"""The exact answers that the learners of a comparison are measured against."""

from contextlib import suppress
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.trial import probabilities_of
from ai.reinforcement.learners.qlearning import best_tried_actions
from ai.reinforcement.mdp_types import MDPMapping, QualitiesMapping
from ai.reinforcement.planning.best_epsilon_greedy import best_epsilon_greedy
from ai.reinforcement.planning.errors import UnboundedError
from ai.reinforcement.planning.evaluate_policy import evaluate_policy, value_from_starts
from ai.reinforcement.planning.value_iteration import value_iteration
from ai.reinforcement.policies import EpsilonGreedyPolicy, RandomPolicy
from ai.reinforcement.tabular_mdp import MDPFromMapping, TabularMDP


class Targets:
    """They cover the states that play can reach from the starts."""

    def __init__(self, table: TabularMDP, discount: float) -> None:
        self.discount = discount
        self._model = _reachable_part(table)
        self.table = MDPFromMapping(self._model, starts=table.starts)
        self.optimal = value_iteration(self.table, discount)
        self.optimal_value = fmean(self.optimal.values[start] for start in table.starts)

    def of(self, setting: Setting) -> dict[Any, float]:
        return (
            probabilities_of(self._model) if setting.target == "model" else self.qualities(setting)
        )

    def qualities(self, setting: Setting) -> QualitiesMapping[Any]:
        if setting.target == "random policy":
            return self._at_random
        if setting.target == "epsilon-greedy":
            return best_epsilon_greedy(self.table, setting.epsilon, self.discount).qualities
        return self.optimal.qualities

    def greedy(self, setting: Setting, estimate: Any) -> tuple[Any, float | None, bool]:
        """The estimate's qualities, the value of its greedy policy, and whether that arrives."""
        if setting.target != "model":
            qualities = {
                pair: estimate[pair] for pair in self.optimal.qualities if pair in estimate
            }
            mapping = best_tried_actions(qualities)
        else:
            qualities, mapping = {}, {}
            with suppress(ValueError):  # the learned model may have no solution
                plan = value_iteration(MDPFromMapping(estimate), self.discount)
                qualities, mapping = plan.qualities, plan.policy_mapping
        policy = EpsilonGreedyPolicy(mapping, epsilon=0, seed=0)
        return qualities, *value_from_starts(self.table, policy, self.discount)

    @cached_property
    def steps_at_random(self) -> dict[Any, float]:
        """The mean length of an episode from each state, under the random policy."""
        ticking = {
            state: {a: {to: (p, 1.0) for to, (p, _) in row.items()} for a, row in choices.items()}
            for state, choices in self._model.items()
        }
        try:
            return evaluate_policy(MDPFromMapping(ticking), RandomPolicy(seed=0)).values
        except UnboundedError:
            return dict.fromkeys(ticking, np.inf)

    @cached_property
    def _at_random(self) -> QualitiesMapping[Any]:
        return evaluate_policy(self.table, RandomPolicy(seed=0), self.discount).qualities


def _reachable_part(table: TabularMDP) -> MDPMapping:
    model: MDPMapping = {}
    frontier = list(reversed(table.starts))
    while frontier:
        if (state := frontier.pop()) not in model:
            model[state] = choices = {}
            for action in table.actions[table.number_of[state]]:
                outcomes = table.outcomes_from_state_and_action(state, action).items()
                choices[action] = {to: numbers for to, numbers in outcomes if numbers[0] > 0}
                frontier += choices[action]
    return model
