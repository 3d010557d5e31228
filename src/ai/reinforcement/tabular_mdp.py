"""An MDP checked, numbered and held in flat arrays: the form that is planned on and drawn from."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement._support.ordering import as_sequence, in_fixed_order, plain
from ai.reinforcement._support.ragged import Indices as Indices
from ai.reinforcement._support.stock import is_stock, stock
from ai.reinforcement.grid_layout import GridLayout, layout_of
from ai.reinforcement.mdp_text import describe
from ai.reinforcement.mdp_types import Branches, HasStart, HasStarts, MDPProblem, Outcomes

Choices: TypeAlias = Mapping[Any, Mapping[Any, tuple[float, float]] | Branches]  # by action
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

PROBABILITY_SLACK = 1e-6
MAX_STATES = 5_000_000
MEMBERS = "states", "actions_from_state", "outcomes_from_state_and_action"


class Arrays(NamedTuple):
    """The actions of each state, in fixed order, and the arrays that `TabularMDP` describes."""

    actions: list[tuple[Any, ...]]
    first_pair: Indices
    first_outcome: Indices
    next_states: Indices
    probabilities: Floats
    rewards: Floats


class ProbabilitiesError(ValueError):
    """The probabilities of an action do not sum to 1."""


class _ByState(dict[Any, frozenset[Any]]):
    def __missing__(self, state: Any) -> frozenset[Any]:
        raise ValueError(f"{state!r} is not a state of this MDP")


@stock
class TabularMDP:
    """A copy of an MDP, which later changes to the original do not reach.

    State number s owns the pairs `first_pair[s]` up to `first_pair[s + 1]`, one for each of
    `actions[s]`. Pair number p owns the outcomes `first_outcome[p]` up to `first_outcome[p + 1]`.
    A terminal state owns one pair too, which stays put and pays nothing: so it is worth 0 with no
    special case in any formula. The outcomes are `Branches`, so a pair may repeat a next state.
    """

    layout: GridLayout | None = None
    nb_sampled_starts = 0
    """If not 0, the starts' probabilities are only estimated, from that many."""

    def __init__(
        self,
        states: Iterable[Any],
        choices_from_state: Callable[[Any], Choices] | Arrays,
        starts: Iterable[Any] | None = None,
    ) -> None:
        """`starts` may be a mapping, which gives the probability of each."""
        if isinstance(states, Sized):
            check_size(len(states), "states")
        self.states = tuple(dict.fromkeys(as_sequence(states)))
        if not self.states:
            raise ValueError("an MDP needs at least one state")
        self.number_of = {state: number for number, state in enumerate(self.states)}
        self._set_starts(self.states[:1] if starts is None else starts)
        self._keep(
            choices_from_state
            if isinstance(choices_from_state, Arrays)
            else self._read(choices_from_state)
        )
        self._check_numbers()
        self._summarise()

    def __repr__(self) -> str:
        return describe(self, tuple(self.starts))

    def actions_from_state(self, state: Any) -> frozenset[Any]:
        return self.action_sets[state]

    def outcomes_from_state_and_action(self, state: Any, action: Any) -> Outcomes:
        return self.branches(state, action).merged()

    def branches(self, state: Any, action: Any) -> Branches:
        pair = self.pair_number(state, action)
        span = slice(self.first_outcome[pair], self.first_outcome[pair + 1])
        next_states = [self.states[number] for number in self.next_states[span].tolist()]
        numbers = zip(self.probabilities[span].tolist(), self.rewards[span].tolist(), strict=True)
        return Branches(zip(next_states, numbers, strict=True))

    def pair_number(self, state: Any, action: Any) -> int:
        if action not in self.action_sets[state]:
            raise not_offered(state, action, self.action_sets[state])
        number = self.number_of[state]
        return int(self.first_pair[number]) + self.actions[number].index(plain(action))

    def mean_of_starts(self, values: Floats) -> float:
        return float(values[self.start_numbers] @ self.start_probabilities)

    @cached_property
    def pairs(self) -> list[tuple[Any, Any]]:
        """Return the (state, action) of each pair number."""
        rows = zip(self.states, self.actions, strict=True)
        return [(state, action) for state, actions in rows for action in actions or [None]]

    @cached_property
    def thresholds(self) -> Floats:
        """For each outcome, return the uniform draw from which a later one is picked."""
        thresholds = array("d")
        probabilities = self.probabilities.data
        for first, last in pairwise(self.first_outcome.data):
            thresholds.extend(_thresholds_of(probabilities[first:last]))
        return np.array(thresholds)

    def _set_starts(self, starts: Iterable[Any]) -> None:
        if not isinstance(starts, Iterable):
            raise ValueError(f"starts must list states of the MDP, as in [{starts!r}]")
        self.starts = as_sequence(starts)
        if not self.starts or any(start not in self.number_of for start in self.starts):
            raise ValueError(f"starts must list states of the MDP, not {self.starts!r}")
        self.start = self.starts[0]
        self.start_numbers = [self.number_of[start] for start in self.starts]
        shares = np.full(len(self.starts), 1 / len(self.starts))
        if isinstance(starts, Mapping):
            shares = np.array(list(starts.values()), dtype=float)
            if not ((shares > 0).all() and abs(shares.sum() - 1) <= PROBABILITY_SLACK):
                raise ValueError(
                    f"the starts' probabilities must be above 0 and sum to 1: {starts}"
                )
        self.start_probabilities: Floats = shares / shares.sum()

    def _read(self, choices_from_state: Callable[[Any], Choices]) -> Arrays:
        every_action: list[tuple[Any, ...]] = []
        ordered: dict[frozenset[Any], tuple[Any, ...]] = {}
        first_pair, first_outcome, next_states = array("i", [0]), array("i", [0]), array("i")
        probabilities, rewards = array("d"), array("d")
        for state in self.states:
            choices = choices_from_state(state)
            if not isinstance(choices, Mapping):
                raise ValueError(
                    f"state {state!r} must map to {{action: outcomes}}, or to {{}} if it is an "
                    f"terminal state, not to {choices!r}"
                )
            if (listed := frozenset(choices)) not in ordered:
                ordered[listed] = in_fixed_order(listed)
            every_action.append(actions := ordered[listed])
            for action in actions or [None]:
                outcomes = choices[action] if actions else {state: (1.0, 0.0)}
                try:
                    branches = outcomes if isinstance(outcomes, Branches) else outcomes.items()
                    for next_state, (probability, reward) in branches:
                        next_states.append(self.number_of[next_state])
                        probabilities.append(probability)
                        rewards.append(reward)
                except KeyError:
                    raise _fault(
                        (state, action),
                        f"next state {next_state!r} is not a state of the MDP. If it is an end "
                        f"state, list it with no action: {next_state!r}: {{}}",
                    ) from None
                except (AttributeError, TypeError, ValueError):
                    shape = "outcomes must be {next_state: (probability, reward)}"
                    raise _fault((state, action), f"{shape}, not {outcomes!r}") from None
                if not outcomes:
                    raise _fault((state, action), f"the action has no outcome: {outcomes!r}")
                first_outcome.append(len(next_states))
            first_pair.append(len(first_outcome) - 1)
        columns = first_pair, first_outcome, next_states, probabilities, rewards
        return Arrays(every_action, *map(np.array, columns))

    def _keep(self, arrays: Arrays) -> None:
        self.actions, self.first_pair, self.first_outcome = arrays[:3]
        self.next_states, self.probabilities, self.rewards = arrays[3:]
        as_set = {actions: frozenset(actions) for actions in set(self.actions)}
        self.action_sets = _ByState(
            zip(self.states, map(as_set.__getitem__, self.actions), strict=True)
        )
        self.is_end: Mask = np.array([not actions for actions in self.actions])

    def _check_numbers(self) -> None:
        for name, numbers, right, complaint in [
            ("probability", self.probabilities, self.probabilities >= 0, "is not from 0 to 1"),
            ("reward", self.rewards, np.isfinite(self.rewards), "is not finite"),
        ]:
            if not right.all():
                outcome = right.argmin()
                pair = np.searchsorted(self.first_outcome, outcome, side="right") - 1
                raise _fault(self.pairs[pair], f"{name} {numbers[outcome]} {complaint}")
        totals = np.add.reduceat(self.probabilities, self.first_outcome[:-1])
        for pair in np.flatnonzero(abs(totals - 1) > PROBABILITY_SLACK):
            fault = _fault(self.pairs[pair], f"probabilities sum to {totals[pair]:.10g}, not 1")
            raise ProbabilitiesError(*fault.args)

    def _summarise(self) -> None:
        firsts = self.first_outcome[:-1]
        totals = np.add.reduceat(self.probabilities, firsts)
        self.weights: Floats = self.probabilities / np.repeat(totals, np.diff(self.first_outcome))
        """The probabilities, scaled to sum to 1."""
        self.has_impossible_outcomes = not self.weights.all()
        self.mean_rewards = mean_rewards(self.weights, self.rewards, self.first_outcome)


class MDPFromMapping(TabularMDP):
    """The MDP `{state: {action: {next_state: (probability, reward)}}}`.

    A terminal state maps to `{}`. Episodes begin at the first state, unless `starts` is given.
    """

    def __init__(
        self, mapping: Mapping[Any, Choices], *, starts: Iterable[Any] | None = None
    ) -> None:
        super().__init__(mapping.keys(), mapping.__getitem__, starts)


def tabulate(mdp: MDPProblem) -> TabularMDP:
    """Check and number any MDP. Keep the result to solve a large one several times."""
    if is_stock(mdp, TabularMDP):
        return mdp
    if missing := [
        name for name in MEMBERS if not (hasattr(type(mdp), name) or hasattr(mdp, name))
    ]:
        advice = "wrap it in MDPFromMapping" if isinstance(mdp, Mapping) else f"no {missing[0]}"
        raise TypeError(f"mdp must be an MDPProblem, not a {type(mdp).__name__}: {advice}")
    if not isinstance(states := mdp.states, Iterable):
        raise ValueError(f"states must be a collection, as an attribute or a property: {states!r}")

    read: Callable[[Any, Any], Any] = mdp.outcomes_from_state_and_action
    if getattr(read, "__func__", None) is TabularMDP.outcomes_from_state_and_action:
        read = cast(TabularMDP, mdp).branches  # a subclass that changes something else

    def choices_from_state(state: Any) -> Choices:
        if not isinstance(actions := mdp.actions_from_state(state), Iterable):
            raise ValueError(f"actions_from_state({state!r}) must give a set, not {actions!r}")
        return {action: read(state, action) for action in actions}

    table = TabularMDP(states, choices_from_state, starts_of(mdp))
    table.layout = layout_of(mdp)
    return table


def check_size(count: int, what: str) -> None:
    if count > MAX_STATES:
        raise ValueError(f"this problem has {count:,} {what}, and the limit is {MAX_STATES:,}")


def starts_of(mdp: MDPProblem) -> Iterable[Any] | None:
    """Return what the MDP declares as `starts`, or else as `start`."""
    if isinstance(mdp, TabularMDP) and len(set(mdp.starts)) == len(mdp.start_probabilities):
        return dict(zip(mdp.starts, mdp.start_probabilities, strict=True))
    # Asking the class first keeps an AttributeError inside a property from passing for an absence.
    if hasattr(type(mdp), "starts") or isinstance(mdp, HasStarts):
        return cast(HasStarts, mdp).starts
    if hasattr(type(mdp), "start") or isinstance(mdp, HasStart):
        return [cast(HasStart, mdp).start]
    return None


def mean_rewards(probabilities: Floats, rewards: Floats, first_outcome: Indices) -> Floats:
    shares = probabilities * rewards
    means: Floats = np.add.reduceat(shares, first_outcome[:-1])
    # A fair bet must have reward 0, or its rounding error would add up for ever.
    means[abs(means) <= np.add.reduceat(1e-15 * abs(shares), first_outcome[:-1])] = 0
    return means


def _thresholds_of(probabilities: Sequence[float]) -> list[float]:
    """Running sums, scaled to end at exactly 1."""
    sums = list(accumulate(probabilities))
    return sums if sums[-1] == 1 else [running / sums[-1] for running in sums]


def _fault(pair: tuple[Any, Any], problem: str) -> ValueError:
    return ValueError(f"state {pair[0]!r}, action {pair[1]!r}: {problem}")
