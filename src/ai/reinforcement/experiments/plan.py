"""The conditions under which the learners of a comparison play, and how they are chosen."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from ai.reinforcement._fast.compiled.cache import can_compile
from ai.reinforcement._support import arguments
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.experiments.exact_answers import ExactAnswers
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.mdp_types import RandomPolicy
from ai.reinforcement.problems.loading import LiveProblem
from ai.reinforcement.tabular_mdp import Floats

BY_DEFAULT = (
    *("model_based_Monte_Carlo", "model_free_Monte_Carlo", "sarsa", "qlearning"),
    *("qlearning_with_update:learning_rate=1/N", "qlearning_with_update:learning_rate=0.2"),
)
FOR_HARD_PROBLEMS = "qlearning_with_update", "sarsa_with_update"
DEFAULT_STEPS = 35_000  # for each run: the whole default comparison then takes a few seconds
BUDGETS: tuple[int, ...] = (100, 200, 500, 1_000)  # rounds
HARD_STEPS = 2_000  # of random play in a round, above which only control learners get anywhere
HARD_MAX_STEPS = 1_000
CONTROL_STEPS = 70  # a guess at an episode of an agent that updates its policy
LIVE_STEP, LIVE_RESET = 1.5, 12  # what they cost, in steps on a table
COMPILED_STEPS = 5_000_000  # in all, from which compiling saves time
STEPS_ON_A_TABLE, STEPS_OTHERWISE = 3_000_000, 100_000  # that a run with `until` may take
NB_RETURN_BINS = 25


@dataclass
class Plan:
    make_environment: Callable[..., Environment[Any]]
    start: Any
    discount: float
    rounds: int = 1
    starts: Sequence[Any] | None = None
    max_steps: int | None = None
    curves: bool = True
    nb_steps: float = 0
    """A guess at the work of one learner on one seed, in steps on a table."""
    steps_per_round: float = 1
    compiled: bool = False

    def checkpoints(self, setting: Setting) -> list[int]:
        """Return the numbers of rounds at which the error is measured."""
        if not self.curves:
            return [self.rounds]
        # A user's function has no history, and is run again for each point.
        return ever_sparser(1, self.rounds, 30 if setting.function is None else 5)

    def return_bins(self) -> Floats:
        """Return the first round of each bin, and then the number of rounds."""
        return np.unique(np.linspace(0, self.rounds, NB_RETURN_BINS + 1).round())


def ever_sparser(first: int, last: int, at_most: int) -> list[int]:
    """Whole numbers from `first` to `last`, evenly spaced on a logarithmic scale."""
    return sorted(set(np.geomspace(first, last, at_most).round().astype(int).tolist()))


def default_settings(problem: ExactAnswers | LiveProblem, mine: Collection[str]) -> list[Setting]:
    """Return the course's learners, or only those of control if random play would get nowhere."""
    is_hard = isinstance(problem, LiveProblem) or _is_hard(problem)
    settings = [Setting.parse(text) for text in (FOR_HARD_PROBLEMS if is_hard else BY_DEFAULT)]
    others = sorted(set(mine) - {setting.learner for setting in settings})
    return settings + [setting for setting in map(Setting, others) if setting.updates_policy]


def make_plan(
    problem: ExactAnswers | LiveProblem,
    settings: list[Setting],
    *,
    nb_seeds: int,
    discount: float,
    rounds: int | None,
    from_start: bool | None,
    max_steps: int | None,
    curves: bool,
) -> Plan:
    if isinstance(problem, LiveProblem):
        plan = Plan(problem.environment, None, discount, max_steps=max_steps, curves=curves)
        plan.steps_per_round = _pilot_steps(problem)
        round_steps = LIVE_RESET + LIVE_STEP * plan.steps_per_round
        budgets = (*BUDGETS, 2_000, 5_000)
    else:
        table, lengths, is_hard = problem.table, problem.steps_at_random, _is_hard(problem)
        plan = Plan(partial(EnvironmentFromMDP, table), table.start, discount, curves=curves)
        plan.max_steps = HARD_MAX_STEPS if is_hard and max_steps is None else max_steps
        if from_start or (from_start is None and (is_hard or len(table.starts) > 1)):
            plan.starts = table.starts
        budgets = BUDGETS
        longest = CONTROL_STEPS if all(setting.updates_policy for setting in settings) else 1e6
        round_steps = sum(min(lengths[state], longest) for state in plan.starts or lengths)
        plan.steps_per_round = round_steps
    if rounds is None:
        affordable = [n for n in budgets if n * round_steps <= DEFAULT_STEPS]
        rounds = max(affordable, default=50)
    plan.rounds = arguments.whole("rounds", rounds, least=1)
    if max_steps is not None:
        arguments.whole("max_steps", max_steps, least=1)
    plan.nb_steps = round_steps * plan.rounds
    nb_trials = nb_seeds * sum(setting.function is None for setting in settings)
    is_long = plan.nb_steps * nb_trials > COMPILED_STEPS
    plan.compiled = isinstance(problem, ExactAnswers) and is_long and can_compile()
    return plan


def _pilot_steps(problem: LiveProblem) -> float:
    """Return the mean length of a few random episodes, each cut short."""
    environment, policy = problem.environment(seed=0), RandomPolicy(seed=0)
    episodes = (environment.yield_frame_in_episode(None, policy) for _ in range(10))
    return fmean(len(list(islice(frames, CONTROL_STEPS))) for frames in episodes)


def _is_hard(targets: ExactAnswers) -> bool:
    return sum(targets.steps_at_random.values()) > HARD_STEPS


def with_more_rounds(plan: Plan, *, is_live: bool) -> Plan:
    """Return the same conditions, with many more rounds."""
    steps = STEPS_OTHERWISE if is_live else STEPS_ON_A_TABLE
    rounds = max(plan.rounds, float(f"{steps / plan.steps_per_round:.1g}"))
    return replace(plan, rounds=int(rounds), nb_steps=steps, compiled=not is_live and can_compile())
