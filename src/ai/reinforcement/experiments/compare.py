"""Run learners over many seeds, and measure each against its own exact target."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ai.reinforcement import arguments
from ai.reinforcement.experiments.comparison import Comparison, Performance
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.sizing import default_settings, make_plan
from ai.reinforcement.experiments.targets import Targets
from ai.reinforcement.experiments.trial import Plan, Trial, run_trial
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.errors import UnboundedError
from ai.reinforcement.problems import LiveProblem
from ai.reinforcement.progress import ProgressBar
from ai.reinforcement.tabular_mdp import tabulate


def compare(
    problem: MDPProblem | LiveProblem,
    settings: Iterable[Setting | str] | None = None,
    *,
    discount: float = 1.0,
    rounds: int | None = None,
    seeds: int | Iterable[int] = 8,
    from_start: bool | None = None,
    max_steps: int | None = None,
    mine: Mapping[str, Callable[..., Any]] | None = None,
    curves: bool = True,
    progress: bool | None = None,
) -> Comparison:
    """`seeds` is a count or a list. `from_start` plays from the starts only. `mine` maps the
    name of a learner to your own function, which is then run beside the library's.

    Whatever is left at None is chosen from the size of the problem. The results do not depend on
    the number of cores, or on Numba.
    """
    discount = arguments.fraction("discount", discount)
    seeds = (
        list(seeds) if isinstance(seeds, Iterable) else list(range(arguments.whole("seeds", seeds)))
    )
    sized = problem if isinstance(problem, LiveProblem) else Targets(tabulate(problem), discount)
    targets = sized if isinstance(sized, Targets) else None
    chosen = [Setting.parse(item) if isinstance(item, str) else item for item in settings or []]
    chosen = chosen or default_settings(sized)
    chosen = [twin for setting in chosen for twin in setting.with_twin(mine or {})]
    if not seeds:
        raise ValueError("seeds must be at least 1")
    plan = make_plan(
        sized,
        chosen,
        nb_seeds=len(seeds),
        discount=discount,
        rounds=rounds,
        from_start=from_start,
        max_steps=max_steps,
        curves=curves,
    )

    performances = [Performance(setting) for setting in chosen]
    tasks = []
    for index, performance in enumerate(performances):
        try:
            target = targets and targets.of(performance.setting)
        except UnboundedError as error:
            performance.failure = str(error)
        else:
            tasks += [(index, (plan, performance.setting, target, seed)) for seed in seeds]
    # Compiled runs let go of the interpreter's lock, so threads suffice and start at once.
    runner = Parallel(
        -1 if plan.in_parallel else 1,
        prefer="threads" if plan.compiled else "processes",
        return_as="generator",
    )
    trials: list[list[Trial | str]] = [[] for _ in performances]
    with ProgressBar("Comparing", progress) as bar:
        results = runner(delayed(run_trial)(*task) for _, task in tasks)
        for nb_done, ((index, _), trial) in enumerate(zip(tasks, results, strict=True), start=1):
            trials[index].append(trial)
            bar.update(nb_done / len(tasks))
    for performance, its_trials in zip(performances, trials, strict=True):
        _fill_in(performance, its_trials, plan, targets)
    return Comparison(
        None if isinstance(problem, LiveProblem) else problem,
        discount,
        plan.rounds,
        seeds,
        plan.starts is not None,
        plan.max_steps,
        targets.optimal_value if targets else None,
        performances,
    )


def _fill_in(
    performance: Performance, results: list[Trial | str], plan: Plan, targets: Targets | None
) -> None:
    failures = [result for result in results if isinstance(result, str)]
    trials = [result for result in results if isinstance(result, Trial)]
    performance.failure = failures[0] if failures else performance.failure
    if performance.failure is not None:
        return
    setting = performance.setting
    performance.returns = np.array([trial.returns for trial in trials])
    performance.return_rounds = plan.return_bins()[1:].astype(int).tolist() * (not setting.function)
    if targets is None:
        performance.qualities = {} if setting.target == "model" else trials[0].estimate
        return
    performance.rounds = plan.checkpoints(setting)
    performance.errors = np.array([trial.errors for trial in trials])
    verdicts = [targets.greedy(setting, trial.estimate) for trial in trials]
    performance.qualities, performance.exact_qualities = verdicts[0][0], targets.qualities(setting)
    performance.greedy_values = [value for _, value, _ in verdicts]
    performance.arrives = [arrives for _, _, arrives in verdicts]
