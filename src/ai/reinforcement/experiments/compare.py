"""Run learners over many seeds, and measure each against its own exact target."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, delayed

from ai.reinforcement._support import arguments
from ai.reinforcement._support.progress import ProgressBar
from ai.reinforcement.experiments.comparison import Comparison, Performance
from ai.reinforcement.experiments.exact_answers import ExactAnswers
from ai.reinforcement.experiments.plan import Plan, default_settings, make_plan, with_more_rounds
from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.experiments.result_notes import notes_on
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.trial import Trial, run_trial, run_until
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.errors import PrecisionError, UnboundedError
from ai.reinforcement.problems.loading import LiveProblem
from ai.reinforcement.tabular_mdp import tabulate

Result = TypeVar("Result")

PARALLEL_STEPS = 400_000  # in all, from which starting processes saves time


@arguments.checks_keywords
def compare(
    problem: MDPProblem | LiveProblem,
    settings: Iterable[Setting | str] | Setting | str | None = None,
    *,
    discount: float = 1.0,
    rounds: int | None = None,
    seeds: int | Iterable[int] = 8,
    from_start: bool | None = None,
    max_steps: int | None = None,
    mine: Mapping[str, Callable[..., Any]] | None = None,
    until: Precision | float | None = None,
    curves: bool = True,
    progress: bool | None = None,
) -> Comparison:
    """`seeds` is a count or a list. `from_start` plays from the starts only. `mine` maps the
    name of a learner to your own function, which is then run beside the library's. With `until`,
    each of the library's is also run until it reaches that precision.

    Whatever is left at None is chosen from the size of the problem. The results do not depend on
    the number of cores, or on Numba.
    """
    discount = arguments.fraction("discount", discount)
    until = until if until is None or isinstance(until, Precision) else Precision(until)
    listed = seeds if isinstance(seeds, Iterable) else range(arguments.whole("seeds", seeds))
    seeds = [arguments.whole("seeds", seed, least=None) for seed in listed]
    settings = [settings] if isinstance(settings, Setting | str) else settings
    sized = (
        problem if isinstance(problem, LiveProblem) else ExactAnswers(tabulate(problem), discount)
    )
    targets = sized if isinstance(sized, ExactAnswers) else None
    chosen = [Setting.parse(item) if isinstance(item, str) else item for item in settings or []]
    chosen = chosen or default_settings(sized, mine or {})
    chosen = [twin for setting in chosen for twin in setting.with_twin(mine or {})]
    if mine and not any(setting.function for setting in chosen):
        raise ValueError(
            f"none of your learners ({', '.join(mine)}) is among those compared: "
            "name one with -l, or in `settings`"
        )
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
    for performance in performances:
        try:
            target = targets and targets.of(performance.setting)
        except (PrecisionError, UnboundedError) as error:
            performance.failure = str(error)
        else:
            tasks += [_Task(performance, target, seed) for seed in seeds]
    results = _run(run_trial, plan, tasks, progress)
    for performance in performances:
        trials = [trial for task, trial in results if task.performance is performance]
        _fill_in(performance, trials, plan, targets)
    comparison = Comparison(
        None if isinstance(problem, LiveProblem) else problem,
        discount,
        plan.rounds,
        seeds,
        plan.starts is not None,
        plan.max_steps,
        targets.optimal_value if targets else None,
        performances,
    )
    if targets:
        probabilities = targets.table.start_probabilities.tolist()
        comparison.starts = dict(zip(targets.table.starts, probabilities, strict=True))
    if until is not None:
        plan = plan if rounds is not None else with_more_rounds(plan, is_live=targets is None)
        comparison.until, comparison.most_rounds = until, plan.rounds
        able = [each for each in performances if not (each.failure or each.setting.function)]
        tasks = [_Task(performance, until, seed) for performance in able for seed in seeds]
        for task, stop in _run(run_until, plan, tasks, progress):
            if isinstance(stop, str):
                task.performance.failure = stop
            else:
                task.performance.stops.append(stop)
    comparison.notes = notes_on(comparison)
    return comparison


class _Task(NamedTuple):
    performance: Performance
    target: Any
    seed: int


def _run(
    run: Callable[[Plan, Setting, Any, int], Result],
    plan: Plan,
    tasks: list[_Task],
    progress: bool | None,
) -> list[tuple[_Task, Result]]:
    def is_compiled(task: _Task) -> bool:
        return plan.compiled and task.performance.setting.function is None

    results: list[tuple[_Task, Result]] = []
    with ProgressBar("Comparing", progress) as bar:
        # Compiled runs let go of the interpreter's lock, so threads suffice and start at once.
        for in_threads in True, False:
            batch = [task for task in tasks if is_compiled(task) == in_threads]
            runner = Parallel(
                -1 if batch and plan.nb_steps * len(batch) > PARALLEL_STEPS else 1,
                prefer="threads" if in_threads else "processes",
                return_as="generator",
            )
            trials = runner(
                delayed(run)(plan, performance.setting, target, seed)
                for performance, target, seed in batch
            )
            for task, trial in zip(batch, trials, strict=True):
                results.append((task, trial))
                bar.update(len(results) / len(tasks))
    return results


def _fill_in(
    performance: Performance, results: list[Trial | str], plan: Plan, targets: ExactAnswers | None
) -> None:
    failures = [result for result in results if isinstance(result, str)]
    trials = [result for result in results if isinstance(result, Trial)]
    if failures:
        share = f" (on {len(failures)} of {len(results)} seeds)" if trials else ""
        performance.failure = failures[0] + share
    if performance.failure is not None:
        return
    setting = performance.setting
    performance.returns = np.array([trial.returns for trial in trials])
    performance.return_rounds = plan.return_bins()[1:].astype(int).tolist()
    performance.nb_truncations = sum(trial.nb_truncations for trial in trials)
    if targets is None:
        performance.bounds = [trial.precision for trial in trials if trial.precision]
        performance.qualities = {} if setting.target == "model" else trials[0].estimate
        return
    performance.rounds = plan.checkpoints(setting)
    performance.errors = np.array([trial.errors for trial in trials])
    greedy = [targets.greedy(setting, trial.estimate) for trial in trials]
    performance.qualities = greedy[0].qualities
    performance.exact_qualities = targets.qualities(setting)
    performance.greedy_values = [policy.value for policy in greedy]
    performance.arrives = [policy.is_sure_to_arrive for policy in greedy]
    performance.arrival_chances = [policy.chance_of_arriving for policy in greedy]
