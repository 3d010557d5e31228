"""A convergence check: stop a learner once its error is known to be small enough.

|Q - Q*| <= |Q - Q of the counted MDP| + the sampling margin of the counted MDP
"""

from collections.abc import Callable
from math import ceil, inf, log, log1p
from statistics import NormalDist
from typing import Any, Literal, cast

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP, follows_its_table
from ai.reinforcement.experiments.precision.counted import Counted
from ai.reinforcement.experiments.precision.margins import Margins, of_probabilities
from ai.reinforcement.experiments.precision.possible import Possible
from ai.reinforcement.learners.description import description_of
from ai.reinforcement.learners.history import Progress
from ai.reinforcement.learners.job import Job
from ai.reinforcement.planning.best_epsilon_greedy import best_epsilon_greedy
from ai.reinforcement.planning.evaluate_policy import evaluate_policy
from ai.reinforcement.planning.policy_chain import require_probabilities
from ai.reinforcement.planning.value_iteration import value_iteration
from ai.reinforcement.policies import EpsilonGreedyPolicy, PolicyFromMapping
from ai.reinforcement.tabular_mdp import Floats, TabularMDP

Reason = Literal["never tried", "too few samples", "the learner lags", "no finite answer"]

FIRST_LOOK = 1_000  # steps


class Precision:
    """Pass one to a learner as `until=`, and read it afterwards.

    The run stops once, with that confidence, no quality lies further than `error` from the
    learner's own exact target. That holds however rare an outcome is, if the environment is a
    stock `EnvironmentFromMDP`. Any other environment does not list its outcomes, so each pair is
    tried often enough to meet one whose probability is `rarest`.
    """

    def __init__(self, error: float, confidence: float = 0.95, *, rarest: float = 0.001) -> None:
        self.rarest = arguments.fraction("rarest", rarest, zero=False)
        self.error = arguments.positive("error", error)
        self.confidence = arguments.fraction("confidence", confidence, zero=False)
        if self.confidence == 1:
            raise ValueError("confidence must be below 1: samples never give certainty")
        self._forget()

    def __repr__(self) -> str:
        head = f"Precision({self.error:g}, confidence={self.confidence:g})"
        if not self.rounds:
            return head
        verdict = "reached" if self.reached else "not reached"
        run = f"{self.rounds:,} rounds and {self.steps:,} steps"
        result = f"{head}: {verdict} after {run}, with a bound of {self.bound:.3g}."
        return " ".join(filter(None, [result, self.why, self.assumption]))

    def begin(self, job: Job) -> int:
        self._forget()
        self._job, self._aim = job, description_of(job.agent_type).aim
        if self._aim == "random policy":
            require_probabilities(job.policy)
        self._table: TabularMDP | None = None
        if follows_its_table(job.environment):
            self._table = cast(EnvironmentFromMDP[Any], job.environment).table
        else:
            odds = f"1 in {1 / self.rarest:,.6g}"
            self.assumption = f"The bound assumes that no outcome is rarer than {odds}."
        return 1

    def look(self, progress: Progress) -> int | None:
        self.rounds, self.steps = progress.rounds, progress.steps
        is_last = self.rounds == self._job.nb_rounds
        if not self.steps:
            # From a terminal state, there is nothing to learn.
            self.reached = not self._job.starts
            self.bound = 0 if self.reached else inf
            return None
        if self.steps < FIRST_LOOK and not is_last:
            return ceil(self.rounds * min(FIRST_LOOK / self.steps, 4))
        growth = self._judge(Counted(progress.tally), progress, is_last)
        return None if self.reached else ceil(self.rounds * growth)

    def _forget(self) -> None:
        self.reached, self.rounds, self.steps = False, 0, 0
        self.bound = inf
        """It bounds the largest error. There is none while a pair is untried."""
        self.bound_where_tried = inf
        self.pair: tuple[Any, Any] | None = None
        """The one that holds the run back."""
        self.reason: Reason | None = None
        self.why = ""
        self.assumption = ""
        """What the bound takes for granted, if the environment does not list its outcomes."""
        self._nb_close_looks = 0

    def _judge(self, counted: Counted, progress: Progress, is_last: bool) -> float:
        """Return by how much the run should grow before the next look."""
        untried, tries = counted.untried(), np.where(counted.is_tried, counted.tries, inf)
        if self._aim == "random policy":
            untried = [pair for pair in untried if _is_ever_played(self._job, pair)]
        if self._table is None:
            possible = Possible.as_seen(counted)
            # Half of the risk is that some pair has an outcome that it has not shown.
            risk = (1 - self.confidence) / 2 / counted.is_tried.sum()
            enough = ceil(log(risk) / log1p(-self.rarest)) if self.rarest < 1 else 1
        else:
            possible, enough = Possible.as_listed(counted, self._table), 1
        untried += possible.unmet_pairs
        scarcity = enough / tries.min()
        if (untried or scarcity > 1) and not is_last:
            return 2 if untried else min(max(scarcity, 1.15), 4)

        try:
            lags, margins = self._gaps(counted, possible, progress)
        except ValueError as error:
            self.bound = self.bound_where_tried = inf
            self.pair, self.reason = None, "no finite answer"
            self.why = f"The frames so far suggest no finite answer: {error}."
            if untried:
                self._blame_untried(untried)
            return 4
        # Only a look that could have stopped the run uses up some of the allowed risk.
        self._nb_close_looks += bool(margins.max() <= self.error)
        worst, scarcest = int(np.argmax(lags + margins)), int(tries.argmin())
        self.bound = self.bound_where_tried = float(lags[worst] + margins[worst])
        pairs = counted.mdp.pairs
        distance = self.bound / self.error
        if scarcity > 1:
            self.bound = self.bound_where_tried = inf
        if untried:
            self.bound = inf
            self._blame_untried(untried)
        elif distance > 1 and lags[worst] > margins[worst]:
            gap = f"the learner lags {lags[worst]:.3g} behind what its own frames say"
            self._blame(pairs[worst], "the learner lags", gap)
        elif scarcity > 1:
            gap = f"it was tried {tries[scarcest]:,.0f} times, and {enough:,} are needed"
            self._blame(pairs[scarcest], "too few samples", gap)
        elif not distance <= 1:
            gap = f"too few samples, of it ({tries[worst]:,.0f}) or of what follows it"
            self._blame(pairs[worst], "too few samples", gap)
        else:
            self.reached, self.pair, self.reason, self.why = True, None, None, ""
        # A margin shrinks at best in proportion to the samples.
        least = float(margins.max()) / self.error / 2 if margins.max() < inf else 0
        return max(4 if distance > 30 else min(max(distance, 1.15), 2), min(least, 1e9))

    def _blame(self, pair: tuple[Any, Any], reason: Reason, text: str) -> None:
        self.pair, self.reason = pair, reason
        self.why = f"The pair {pair!r} holds it back: {text}."

    def _blame_untried(self, pairs: list[tuple[Any, Any]]) -> None:
        count = f" (untried pairs: {len(pairs):,})" if len(pairs) > 1 else ""
        self._blame(pairs[0], "never tried", f"it was never tried{count}")

    def _gaps(
        self, counted: Counted, possible: Possible, progress: Progress
    ) -> tuple[Floats, Floats]:
        """They bound the gap from the learner to the counted MDP, and from that to the truth."""
        look = self._nb_close_looks + 1
        nb_numbers = len(counted.mdp.rewards if self._aim == "model" else counted.tries)
        # The shares of the looks add up to less than 1, however many there are.
        risk = (1 - self.confidence) / (5 * look**1.3) / (2 * nb_numbers)
        if self._table is None:
            risk /= 2
        quantile, nothing = -NormalDist().inv_cdf(risk), np.zeros(len(counted.tries))
        if self._aim == "model":
            return nothing, of_probabilities(counted, quantile)
        exact, chances = self._solved(counted, progress)
        pairs, estimates = counted.mdp.pairs, progress.qualities
        qualities = np.array([exact.get(pair, 0.0) for pair in pairs])
        lags = abs(np.array([estimates.get(pair, 0.0) for pair in pairs]) - qualities)
        rows = zip(counted.mdp.states, counted.mdp.actions, strict=True)
        shares = np.array(
            [share for state, actions in rows for share in _shares(chances, state, actions)]
        )
        margins = Margins(counted, possible, self._job.discount, qualities, shares)
        return lags, margins.at(quantile, is_chosen=self._aim != "random policy")

    def _solved(self, counted: Counted, progress: Progress) -> tuple[dict[Any, float], "Chances"]:
        """Return the learner's target in the counted MDP, and the policy that those qualities are
        of.
        """
        mdp, job = counted.mdp, self._job
        if self._aim == "random policy":
            policy = _WhereTried(job)
            return evaluate_policy(mdp, policy, job.discount).qualities, policy.action_probabilities
        if self._aim == "optimal":
            solution = value_iteration(mdp, job.discount)
            return solution.qualities, PolicyFromMapping(
                solution.policy_mapping
            ).action_probabilities
        solution = best_epsilon_greedy(mdp, progress.epsilon, job.discount)
        exploring = EpsilonGreedyPolicy(solution.policy_mapping, progress.epsilon, seed=0)
        return solution.qualities, exploring.action_probabilities


Chances = Callable[[Any, Any], dict[Any, float]]


class _WhereTried:
    """The policy being played, kept to the actions that it has tried so far."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def action_from_state(self, state: Any, actions: Any) -> Any:
        return self._job.policy.action_from_state(state, actions)

    def action_probabilities(self, state: Any, actions: Any) -> dict[Any, float]:
        chances = _chances_in(self._job, state)
        total = sum(chances.get(action, 0) for action in actions)
        return {action: chances.get(action, 0) / total for action in actions}


def _chances_in(job: Job, state: Any) -> dict[Any, float]:
    return dict(job.policy.action_probabilities(state, job.environment.actions_from_state(state)))


def _is_ever_played(job: Job, pair: tuple[Any, Any]) -> bool:
    return _chances_in(job, pair[0]).get(pair[1], 0) > 0


def _shares(chances: Chances, state: Any, actions: tuple[Any, ...]) -> list[float]:
    row = chances(state, actions) if actions else {None: 1.0}
    return [row.get(action, 0.0) for action in actions or [None]]
