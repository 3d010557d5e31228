"""One learner on one seed. It may run in another process."""

from copy import copy
from dataclasses import dataclass
from math import hypot, sqrt
from typing import Any

import numpy as np

from ai.reinforcement.experiments.plan import Plan
from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.experiments.referee import LearnerFailedError, Offstage, Referee, refereed
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.stopping import FinalBound
from ai.reinforcement.learners.errors import CutEpisodeError, EndlessEpisodeError
from ai.reinforcement.learners.history import History
from ai.reinforcement.mdp_types import Policy, RandomPolicy
from ai.reinforcement.policies import EpsilonGreedyPolicy


@dataclass
class Trial:
    estimate: Any
    errors: list[float]
    returns: list[float]
    nb_cuts: int = 0
    """Counted for a user's own function only."""
    precision: Precision | None = None


def run_trial(plan: Plan, setting: Setting, target: Any, seed: int) -> Trial | str:
    """The trial, or why it could not be run."""
    try:
        if setting.function is not None:
            checkpoints = plan.checkpoints(setting) if target else [plan.rounds]
            runs = [_learn_refereed(plan, setting, seed, rounds) for rounds in checkpoints]
            errors = _errors(setting, [estimate for estimate, _ in runs], target)
            estimate, referee = runs[-1]
            return Trial(estimate, errors, _binned(plan, referee.returns), referee.nb_cuts)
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
    """A copy of `precision` after the run, or why that could not be made."""
    try:
        _learn(plan, setting, seed, plan.rounds, None, precision := copy(precision))
    except (CutEpisodeError, EndlessEpisodeError) as error:
        return str(error)
    return precision


def estimates_after(plan: Plan, setting: Setting, seed: int, rounds: list[int]) -> list[Any]:
    """The qualities, or the model, that the setting has learned after each number of rounds."""
    if setting.function is not None:
        return [_learn_refereed(plan, setting, seed, count)[0] for count in rounds]
    _learn(plan, setting, seed, max(rounds), history := History(rounds))
    return [_without_policy(result) for result in history.estimates]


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
    return call_learner(setting, plan.discount, environment, plan.start, policy, rounds, **options)


def _learn_refereed(plan: Plan, setting: Setting, seed: int, rounds: int) -> tuple[Any, Referee]:
    def make_referee(kind: type[Referee]) -> Referee:
        environment = plan.make_environment(seed=seed)
        return kind(environment, plan.start, plan.starts, rounds, plan.max_steps, setting)

    def play(referee: Referee, nb_rounds: int) -> Any:
        referee.admit(policy := _policy(setting, seed))
        return call_learner(setting, plan.discount, referee, referee.entrance, policy, nb_rounds)

    estimate, referee = refereed(play, make_referee)
    return on_stage(setting, estimate, referee), referee


def on_stage(setting: Setting, estimate: Any, referee: Referee) -> Any:
    """What was learned of the problem itself, and not of the referee's own states."""
    if setting.target == "model":
        model = {state: row for state, row in estimate.items() if not isinstance(state, Offstage)}
        for row in model.values():
            row.pop(Offstage.ENTER, None)
        return model
    # The 0 that a defaultdict holds for an untried pair would pass for the best quality.
    return {pair: q for pair, q in estimate.items() if pair in referee.tried}


def call_learner(
    setting: Setting,
    discount: float,
    environment: Any,
    start: Any,
    policy: Policy,
    rounds: int,
    **options: Any,
) -> Any:
    """The qualities or the model, from a call with the setting's own arguments."""
    options |= {name: value for name, value in setting.parameters.items() if name != "epsilon"}
    if setting.target != "model":
        options["discount"] = discount
    learner = setting.function or setting.description.function
    return _without_policy(
        learner(environment, start, policy, nb_episodes_per_state=rounds, **options)
    )


def _policy(setting: Setting, seed: int) -> Policy:
    if setting.updates_policy:
        return EpsilonGreedyPolicy({}, setting.epsilon, seed=seed)
    return RandomPolicy(seed=seed)


def _without_policy(result: Any) -> Any:
    return result[0] if isinstance(result, tuple | list) else result


def _binned(plan: Plan, returns: Any) -> list[float]:
    bins = plan.return_bins().astype(int)
    means: list[float] = (np.add.reduceat(returns, bins[:-1]) / np.diff(bins)).tolist()
    return means


def _errors(setting: Setting, estimates: list[Any], target: Any) -> list[float]:
    """Root mean square, over the target's qualities or over its probabilities."""
    if not target:
        return []
    if setting.target == "model":
        estimates = [probabilities_of(estimate) for estimate in estimates]
    return [
        hypot(*(estimate.get(key, 0) - right for key, right in target.items())) / sqrt(len(target))
        for estimate in estimates
    ]


def probabilities_of(model: Any) -> dict[tuple[Any, Any, Any], float]:
    return {
        (state, action, next_state): probability
        for state, choices in model.items()
        for action, outcomes in choices.items()
        for next_state, (probability, _) in outcomes.items()
    }
