"""One learner on one seed. It may run in another process, so it does without SciPy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from ai.reinforcement.engine.history import History
from ai.reinforcement.engine.loop import CutEpisodeError
from ai.reinforcement.engine.run import EndlessEpisodeError
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.policies import EpsilonGreedyPolicy, RandomPolicy
from ai.reinforcement.tabular_mdp import Floats

NB_RETURN_BINS = 25


class LearnerFailedError(RuntimeError):
    """A user's own learner failed. The comparison goes on without it."""


@dataclass
class Plan:
    """How every learner of a comparison is run."""

    make_environment: Callable[..., Environment[Any]]
    start: Any
    discount: float
    rounds: int = 1
    starts: Sequence[Any] | None = None
    max_steps: int | None = None
    curves: bool = True
    compiled: bool = False
    in_parallel: bool = False

    def checkpoints(self, setting: Setting) -> list[int]:
        """The numbers of rounds at which the error is measured."""
        if not self.curves:
            return [self.rounds]
        # A user's function has no history, and is run again for each point.
        nb_points = 30 if setting.function is None else 5
        return sorted(set(np.geomspace(1, self.rounds, nb_points).round().astype(int).tolist()))

    def return_bins(self) -> Floats:
        """The first round of each bin, and then the number of rounds."""
        return np.unique(np.linspace(0, self.rounds, NB_RETURN_BINS + 1).round())


@dataclass
class Trial:
    estimate: Any
    errors: list[float]
    returns: list[float]


def run_trial(plan: Plan, setting: Setting, target: Any, seed: int) -> Trial | str:
    """The trial, or why it could not be run."""
    try:
        if setting.function is not None:
            estimates = [learn(plan, setting, seed, n) for n in plan.checkpoints(setting)]
            return Trial(estimates[-1], _errors(setting, estimates, target), [])
        history = History(plan.checkpoints(setting))
        estimate = learn(plan, setting, seed, plan.rounds, history)
    except (CutEpisodeError, EndlessEpisodeError, LearnerFailedError) as error:
        return str(error)
    if target is None or setting.target == "model":
        errors = _errors(setting, history.estimates if target else [], target)
    else:
        errors = history.errors(target).tolist()
    bins = plan.return_bins().astype(int)
    return Trial(
        estimate, errors, (np.add.reduceat(history.returns, bins[:-1]) / np.diff(bins)).tolist()
    )


def learn(
    plan: Plan, setting: Setting, seed: int, rounds: int, history: History | None = None
) -> Any:
    """The qualities, or the model, that the setting learns."""
    policy = (
        EpsilonGreedyPolicy({}, setting.epsilon, seed=seed)
        if setting.steers
        else RandomPolicy(seed=seed)
    )
    options = {name: value for name, value in setting.parameters.items() if name != "epsilon"}
    if setting.target != "model":
        options["discount"] = plan.discount
    if setting.function is None:
        options |= {
            "starts": plan.starts,
            "compiled": plan.compiled,
            "history": history,
            "progress": False,
        }
        if "monte_carlo" not in setting.learner.lower():
            options["max_steps"] = plan.max_steps
    learner = setting.function or setting.library_learner
    environment = plan.make_environment(seed=seed)
    start = getattr(environment, "only_start", plan.start)
    result = learner(environment, start, policy, nb_episodes_per_state=rounds, **options)
    return result[0] if setting.learner == "qlearning" else result


def _errors(setting: Setting, estimates: list[Any], target: Any) -> list[float]:
    """Root mean square, over the target's qualities or over its probabilities."""
    if not target:
        return []
    if setting.target == "model":
        estimates = [probabilities_of(estimate) for estimate in estimates]
    return [
        sqrt(
            sum((estimate.get(key, 0) - right) ** 2 for key, right in target.items()) / len(target)
        )
        for estimate in estimates
    ]


def probabilities_of(model: Any) -> dict[tuple[Any, Any, Any], float]:
    return {
        (state, action, next_state): probability
        for state, choices in model.items()
        for action, outcomes in choices.items()
        for next_state, (probability, _) in outcomes.items()
    }
