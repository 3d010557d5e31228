"""Qualities as they grow: sweep by sweep, or round by round. Each stage has a label."""

from functools import partial
from typing import Any

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.experiments.exact_answers import ExactAnswers
from ai.reinforcement.experiments.plan import Plan, ever_sparser
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.trial import estimates_after
from ai.reinforcement.mdp_types import MDPProblem, QualitiesMapping
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.results import named_qualities
from ai.reinforcement.tabular_mdp import TabularMDP, tabulate

Stages = dict[str, QualitiesMapping[Any]]


def qualities_by_sweep(mdp: MDPProblem, discount: float = 1.0, nb_sweeps: int = 1_000) -> Stages:
    """Run textbook value iteration from 0.

    The first sweeps are all kept, and later ones thin out.
    """
    nb_sweeps = arguments.whole("nb_sweeps", nb_sweeps, least=1)
    model = Model.of(table := tabulate(mdp), discount)
    values, stages, kept = np.zeros(model.nb_states), {}, _thinned(nb_sweeps)
    for sweep in range(1, nb_sweeps + 1):
        qualities = model.qualities(values)
        before, values = values, qualities[model.greedy(qualities)]
        is_settled = abs(values - before).max() <= 1e-4 * abs(values).max()
        if sweep in kept or is_settled:
            stages[f"sweep {sweep}"] = named_qualities(table, qualities)
        if is_settled:
            break
    return stages


def qualities_by_round(
    mdp: MDPProblem,
    setting: Setting | str = "qlearning_with_update",
    discount: float = 1.0,
    rounds: int = 200,
    *,
    from_start: bool = False,
    max_steps: int | None = None,
    seed: int = 0,
) -> Stages:
    setting = Setting.parse(setting) if isinstance(setting, str) else setting
    if setting.target == "model":
        raise ValueError(f"{setting.learner} learns no qualities to show round by round")
    counts = sorted(_thinned(arguments.whole("rounds", rounds, least=1)))
    plan = _plan(tabulate(mdp), discount, from_start, max_steps)
    estimates = estimates_after(plan, setting, seed, counts)
    return {f"round {count}": estimate for count, estimate in zip(counts, estimates, strict=True)}


def stages_of(comparison: Comparison, mdp: MDPProblem) -> dict[str, list[QualitiesMapping[Any]]]:
    """At each stage, return the qualities of every learner that finished, on the first seed."""
    targets = ExactAnswers(tabulate(mdp), comparison.discount)
    plan = _plan(targets.table, comparison.discount, comparison.from_start, comparison.max_steps)
    counts = ever_sparser(1, comparison.rounds, 12)
    settings = [each.setting for each in comparison.performances if each.failure is None]
    runs = [estimates_after(plan, setting, comparison.seeds[0], counts) for setting in settings]
    return {
        f"round {count}": [
            targets.read(setting, run[stage])[0]
            for setting, run in zip(settings, runs, strict=True)
        ]
        for stage, count in enumerate(counts)
    }


def _plan(table: TabularMDP, discount: float, from_start: bool, max_steps: int | None) -> Plan:
    starts, environment = table.starts if from_start else None, partial(EnvironmentFromMDP, table)
    return Plan(environment, table.start, discount, starts=starts, max_steps=max_steps)


def _thinned(last: int) -> set[int]:
    """1 to 10, and then ever larger gaps up to `last`."""
    return {*range(1, min(10, last)), *ever_sparser(min(10, last), last, 20)}
