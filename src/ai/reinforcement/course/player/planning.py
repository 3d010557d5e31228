"""Record a planner, sweep by sweep."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from ai.reinforcement.course.explaining.loops import watch
from ai.reinforcement.course.explaining.planner_turns import Sweeps
from ai.reinforcement.course.player.recording import Moment, Recording, label, number
from ai.reinforcement.experiments.stages import qualities_by_sweep
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.planning.evaluate_policy import evaluate_policy
from ai.reinforcement.policies import PolicyFromMapping
from ai.reinforcement.tabular_mdp import TabularMDP
from ai.reinforcement.testing.counted_mdp import CountedMDP

PLANNERS = "value_iteration", "policy_iteration"


def record_sweeps(recording: Recording, table: TabularMDP) -> None:
    for name, qualities in qualities_by_sweep(table, recording.discount).items():
        _add(recording, Moment(notes=[f"After {name}."]), qualities)
    exact = (recording.optimal or {}).items()
    if any(number(qualities.get(pair, 0)) != number(quality) for pair, quality in exact):
        recording.moments[-1].notes.append("More sweeps would still bring it closer to exact.")


def record_own_planner(
    recording: Recording, table: TabularMDP, planner: Callable[..., Any]
) -> None:
    """The planner's lines are followed only if the test context owns its file."""
    mdp, discount = CountedMDP(table), recording.discount
    result, loops = watch(planner, mdp, discount)
    is_cut = isinstance(result, BaseException)
    sweeps = Sweeps.of(mdp, discount, loops, None if is_cut else result)
    for turn, policy in enumerate(sweeps.policies if sweeps else [], start=1):
        with suppress(ValueError):
            worth = evaluate_policy(table, PolicyFromMapping(policy), discount)
            moment = Moment(notes=[f"Policy {turn}."], values=worth.values, policy=policy)
            _add(recording, moment, worth.qualities)
    history = sweeps.values if sweeps and not sweeps.policies else []
    for sweep, (before, after) in enumerate(pairwise(history), start=1):
        state = max(mdp.states, key=lambda s: abs(after.get(s, 0) - before.get(s, 0)))
        move = f"by {number(abs(after.get(state, 0) - before.get(state, 0)))}"
        notes = [f"After sweep {sweep}. V({label(state)}) has moved most, {move}."]
        rows = ((s, mdp.row(s, after, discount)) for s in mdp.states)
        qualities = {(s, action): row[action] for s, row in rows for action in row}
        _add(recording, Moment(notes=notes, values=after), qualities)
    if is_cut:
        raise result
    last = Moment(notes=["Its result."], values=result.values, policy=result.policy_mapping)
    _add(recording, last, result.qualities)


def _add(recording: Recording, moment: Moment, qualities: QualitiesMapping[Any]) -> None:
    latest = recording.moments[-1].changes if recording.moments else {}
    pairs = ((state, action) for state, row in recording.actions.items() for action in row)
    moment.changes = {p: (latest.get(p, (0.0, 0.0))[1], float(qualities.get(p, 0))) for p in pairs}
    moment.step = len(recording.moments) + 1
    recording.moments.append(moment)
