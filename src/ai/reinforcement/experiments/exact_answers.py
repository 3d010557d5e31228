"""The exact answers that the learners of a comparison are measured against."""

from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.learners.qlearning import best_tried_actions
from ai.reinforcement.mdp_types import Branches, PolicyMapping, QualitiesMapping, RandomPolicy
from ai.reinforcement.planning.best_epsilon_greedy import best_epsilon_greedy
from ai.reinforcement.planning.errors import PrecisionError, UnboundedError
from ai.reinforcement.planning.evaluate_policy import evaluate_policy
from ai.reinforcement.planning.from_starts import chance_of_arriving, value_from_starts
from ai.reinforcement.planning.value_iteration import value_iteration
from ai.reinforcement.policies import EpsilonGreedyPolicy
from ai.reinforcement.tabular_mdp import MDPFromMapping, TabularMDP, starts_of


class Greedy(NamedTuple):
    """How the greedy policy of an estimate would really do, from the starts."""

    qualities: QualitiesMapping[Any]
    value: float | None
    is_sure_to_arrive: bool
    chance_of_arriving: float


class ExactAnswers:
    """They cover the states that play can reach from the starts."""

    def __init__(self, table: TabularMDP, discount: float) -> None:
        for start in table.starts:
            if not table.actions_from_state(start):
                raise ValueError(
                    f"the start {start!r} is terminal, so there is nothing to play. Give the "
                    "MDP a `start` or `starts`: with neither, it starts at its first state"
                )
        self.discount = discount
        branches = _reachable_part(table)
        self.table = MDPFromMapping(branches, starts=starts_of(table))
        self._model = {
            state: {action: row.merged() for action, row in choices.items()}
            for state, choices in branches.items()
        }
        self.optimal = value_iteration(self.table, discount)
        self.optimal_value = self.table.mean_of_starts(np.array([*self.optimal.values.values()]))
        self._exploring = cache(partial(best_epsilon_greedy, self.table, discount=discount))

    def of(self, setting: Setting) -> dict[Any, float]:
        return (
            probabilities_of(self._model) if setting.target == "model" else self.qualities(setting)
        )

    def qualities(self, setting: Setting) -> QualitiesMapping[Any]:
        if setting.target == "random policy":
            return self._at_random
        if setting.target == "epsilon-greedy":
            return self._exploring(setting.epsilon).qualities
        return self.optimal.qualities

    def greedy(self, setting: Setting, estimate: Any) -> Greedy:
        qualities, mapping = self.read(setting, estimate)
        policy = EpsilonGreedyPolicy(mapping, epsilon=0, seed=0)
        value, is_sure = value_from_starts(self.table, policy, self.discount)
        chance = 1.0 if is_sure else chance_of_arriving(self.table, policy)
        return Greedy(qualities, value, is_sure, chance)

    def read(self, setting: Setting, estimate: Any) -> tuple[QualitiesMapping[Any], PolicyMapping]:
        """Return the qualities of an estimate, and its greedy policy. A model is planned on."""
        if setting.target != "model":
            pairs = self.optimal.qualities
            qualities = {pair: estimate[pair] for pair in pairs if pair in estimate}
            return qualities, best_tried_actions(qualities)
        try:
            plan = value_iteration(MDPFromMapping(estimate), self.discount)
        except ValueError:  # the learned model has no solution
            return {}, {}
        return plan.qualities, plan.policy_mapping

    @cached_property
    def steps_at_random(self) -> dict[Any, float]:
        """Return the mean length of an episode from each state, under the random policy."""
        ticking = {
            state: {a: {to: (p, 1.0) for to, (p, _) in row.items()} for a, row in choices.items()}
            for state, choices in self._model.items()
        }
        try:
            return evaluate_policy(MDPFromMapping(ticking), RandomPolicy(seed=0)).values
        except (PrecisionError, UnboundedError):
            return dict.fromkeys(ticking, np.inf)

    @cached_property
    def _at_random(self) -> QualitiesMapping[Any]:
        return evaluate_policy(self.table, RandomPolicy(seed=0), self.discount).qualities


def _reachable_part(table: TabularMDP) -> dict[Any, dict[Any, Branches]]:
    model: dict[Any, dict[Any, Branches]] = {}
    frontier = list(reversed(table.starts))
    while frontier:
        if (state := frontier.pop()) not in model:
            model[state] = choices = {}
            for action in table.actions[table.number_of[state]]:
                branches = table.branches(state, action)
                choices[action] = Branches.of((to, *numbers) for to, numbers in branches)
                frontier += [next_state for next_state, _ in choices[action]]
    return model


def probabilities_of(model: Any) -> dict[tuple[Any, Any, Any], float]:
    return {
        (state, action, next_state): probability
        for state, choices in model.items()
        for action, outcomes in choices.items()
        for next_state, (probability, _) in outcomes.items()
    }
