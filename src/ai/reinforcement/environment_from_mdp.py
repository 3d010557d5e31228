"""An environment that draws its outcomes from an MDP."""

from bisect import bisect
from collections.abc import Set
from functools import cached_property
from typing import Any

from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import is_stock, stock
from ai.reinforcement.environment_types import Environment, Outcome, OutcomesForChoice
from ai.reinforcement.mdp_types import MDPProblem, S
from ai.reinforcement.tabular_mdp import tabulate, thresholds_of


@stock
class EnvironmentFromMDP(Environment[S]):
    """Plays `mdp` as it is when given. Every step goes through `outcome_from_state_and_action`."""

    def __init__(self, mdp: MDPProblem, *, seed: int | None = None) -> None:
        self.mdp = mdp
        self.random_stream = RandomStream.from_seed(seed, "environment")

    @property
    def mdp(self) -> MDPProblem:
        return self._mdp

    @mdp.setter
    def mdp(self, mdp: MDPProblem) -> None:
        self._mdp = mdp
        self.table = tabulate(mdp)
        vars(self).pop("outcomes_for_choice", None)

    @cached_property
    def outcomes_for_choice(self) -> dict[tuple[S, Any], OutcomesForChoice[S]]:
        return self.format_outcomes_for_choice()

    def format_outcomes_for_choice(self) -> dict[tuple[S, Any], OutcomesForChoice[S]]:
        choices: dict[tuple[S, Any], OutcomesForChoice[Any]] = {}
        for state, actions in zip(self.table.states, self.table.actions, strict=True):
            for action in actions:
                branches = self.table.branches(state, action)
                choices[state, action] = OutcomesForChoice(
                    [(next_state, reward) for next_state, (_, reward) in branches],
                    [probability for _, (probability, _) in branches],
                )
        return choices

    def actions_from_state(self, state: S) -> Set[Any]:
        return self.table.actions_from_state(state)

    def outcome_from_state_and_action(self, state: S, action: Any) -> Outcome[S]:
        choice = self.outcomes_for_choice.get((state, action))
        if choice is None:
            raise not_offered(state, action, self.actions_from_state(state))
        if len(choice.outcomes) == 1:
            return choice.outcomes[0]
        draw = next(self.random_stream.draws)
        return choice.outcomes[bisect(thresholds_of(choice.transitions), draw)]


def follows_its_table(environment: object) -> bool:
    """Whether drawing from `environment.table` is all that its methods would do."""
    return is_stock(environment, EnvironmentFromMDP) and (
        "outcomes_for_choice" not in vars(environment)
        or environment.outcomes_for_choice == environment.format_outcomes_for_choice()
    )
