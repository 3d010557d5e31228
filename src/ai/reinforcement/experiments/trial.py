"""One learner on one seed. It may run in another process."""

from copy import copy
from dataclasses import dataclass
from math import hypot, sqrt
from typing import Any

import numpy as np

from ai.reinforcement.experiments.exact_answers import probabilities_of
from ai.reinforcement.experiments.plan import Plan
from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.experiments.scheduler import (
    EpisodeScheduler,
    LearnerFailedError,
    run_own_learner,
)
from ai.reinforcement.experiments.settings import Setting, without_policy
from ai.reinforcement.learners.errors import CutEpisodeError, EndlessEpisodeError
from ai.reinforcement.learners.history import History
from ai.reinforcement.learners.job import Job
from ai.reinforcement.mdp_types import Policy, RandomPolicy
from ai.reinforcement.policies import EpsilonGreedyPolicy


@dataclass
class Trial:
    estimate: Any
    errors: list[float]
    returns: list[float]
    nb_truncations: int = 0
    """Counted for a user's own function only."""
    precision: Precision | None = None


class FinalBound(Precision):
    """It looks at the end only, and so never cuts a run short."""

    def __init__(self) -> None:
        super().__init__(1e-300)

    def begin(self, job: Job) -> int:
        super().begin(job)
        return job.nb_rounds


def run_trial(plan: Plan, setting: Setting, target: Any, seed: int) -> Trial | str:
    """Return the trial, or why it could not be run."""
    try:
        if setting.function is not None:
            checkpoints = plan.checkpoints(setting) if target else [plan.rounds]
            runs = [_learn_own(plan, setting, seed, rounds) for rounds in checkpoints]
            errors = _errors(setting, [estimate for estimate, _ in runs], target)
            estimate, scheduler = runs[-1]
            return Trial(
                estimate, errors, _binned(plan, scheduler.returns), scheduler.nb_truncations
            )
        history = History(plan.checkpoints(setting) if target else [])
        precision = None if target else FinalBound()
        estimate = _learn(plan, setting, seed, plan.rounds, history, precision)
    except (CutEpisodeError, EndlessEpisodeError, LearnerFailedError) as error:
        return str(error)
    if setting.target == "model":
        errors = _errors(setting, history.estimates, target)
    else:
        errors = history.errors(target).tolist()
    return Trial(estimate, errors, _binned(plan, history.returns), precision=precision)


def run_until(plan: Plan, setting: Setting, precision: Precision, seed: int) -> Precision | str:
    """Return a copy of `precision` after the run, or why that could not be made."""
    try:
        _learn(plan, setting, seed, plan.rounds, None, precision := copy(precision))
    except (CutEpisodeError, EndlessEpisodeError) as error:
        return str(error)
    return precision


def estimates_after(plan: Plan, setting: Setting, seed: int, rounds: list[int]) -> list[Any]:
    """Return the qualities, or the model, that the setting has learned after each
    number of rounds.
    """
    if setting.function is not None:
        return [_learn_own(plan, setting, seed, count)[0] for count in rounds]
    _learn(plan, setting, seed, max(rounds), history := History(rounds))
    return [without_policy(result) for result in history.estimates]


def _learn(
    plan: Plan,
    setting: Setting,
    seed: int,
    rounds: int,
    history: History | None,
    until: Precision | None = None,
) -> Any:
    options: dict[str, Any] = {"starts": plan.starts, "compiled": plan.compiled, "history": history}
    options |= {"until": until, "progress": False}
    if not setting.needs_whole_episodes:
        options["max_steps"] = plan.max_steps
    environment, policy = plan.make_environment(seed=seed), _policy(setting, seed)
    return setting.call(plan.discount, environment, plan.start, policy, rounds, **options)


def _learn_own(
    plan: Plan, setting: Setting, seed: int, rounds: int
) -> tuple[Any, EpisodeScheduler]:
    def make_scheduler(kind: type[EpisodeScheduler]) -> EpisodeScheduler:
        environment = plan.make_environment(seed=seed)
        return kind(environment, plan.start, plan.starts, rounds, plan.max_steps, setting)

    return run_own_learner(make_scheduler, lambda _: _policy(setting, seed), plan.discount)


def _policy(setting: Setting, seed: int) -> Policy:
    if setting.updates_policy:
        return EpsilonGreedyPolicy({}, setting.epsilon, seed=seed)
    return RandomPolicy(seed=seed)


def _binned(plan: Plan, returns: Any) -> list[float]:
    bins = plan.return_bins().astype(int)
    means: list[float] = (np.add.reduceat(returns, bins[:-1]) / np.diff(bins)).tolist()
    return means


def _errors(setting: Setting, estimates: list[Any], target: Any) -> list[float]:
    """Return the root mean square errors, over the target's Q-values or its probabilities."""
    if not target:
        return []
    if setting.target == "model":
        estimates = [probabilities_of(estimate) for estimate in estimates]
    return [
        hypot(*(estimate.get(key, 0) - right for key, right in target.items())) / sqrt(len(target))
        for estimate in estimates
    ]
