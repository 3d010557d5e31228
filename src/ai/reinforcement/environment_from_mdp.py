"""An environment that draws its outcomes from an MDP."""

from bisect import bisect
from collections.abc import Set
from functools import cached_property
from itertools import accumulate
from typing import Any

from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import is_stock, stock
from ai.reinforcement.environment_types import Environment, Outcome, OutcomesForChoice
from ai.reinforcement.mdp_types import MDPProblem, S
from ai.reinforcement.tabular_mdp import tabulate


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
        table, choices = self.table, dict[tuple[S, Any], OutcomesForChoice[Any]]()
        next_states = map(table.states.__getitem__, table.next_states.tolist())
        outcomes = list(zip(next_states, table.rewards.tolist(), strict=True))
        probabilities, firsts = table.probabilities.tolist(), table.first_outcome.tolist()
        for state, actions, first_pair in zip(
            table.states, table.actions, table.first_pair.tolist(), strict=False
        ):
            for pair, action in enumerate(actions, start=first_pair):
                own = slice(firsts[pair], firsts[pair + 1])
                choices[state, action] = OutcomesForChoice(outcomes[own], probabilities[own])
        return choices

    def actions_from_state(self, state: S) -> Set[Any]:
        return self.table.action_sets[state]

    def outcome_from_state_and_action(self, state: S, action: Any) -> Outcome[S]:
        choice = self.outcomes_for_choice.get((state, action))
        if choice is None:
            raise not_offered(state, action, self.actions_from_state(state))
        if len(choice.outcomes) == 1:
            return choice.outcomes[0]
        sums = list(accumulate(choice.transitions))
        draw = next(self.random_stream.draws) * sums[-1]
        return choice.outcomes[bisect(sums, draw, hi=len(sums) - 1)]


def follows_its_table(environment: object) -> bool:
    """Return whether drawing from `environment.table` is all that its methods would do."""
    return is_stock(environment, EnvironmentFromMDP) and (
        "outcomes_for_choice" not in vars(environment)
        or environment.outcomes_for_choice == environment.format_outcomes_for_choice()
    )
