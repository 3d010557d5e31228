"""Explain a planner's failure: find the smallest MDP, and watch the planner's loop on it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ai.reinforcement.course.explaining.explanation import Explanation
from ai.reinforcement.course.explaining.loops import watch
from ai.reinforcement.course.explaining.planner_formulas import wrong_backup
from ai.reinforcement.course.explaining.planner_turns import Sweeps
from ai.reinforcement.course.explaining.shrinking import shrink, with_less
from ai.reinforcement.course.explaining.statements import lines_behind
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.planner_checks import PlannerCheck, right_values
from ai.reinforcement.testing.verdicts import FAILURES, Endless, Wrong, failure_of


def explain_planner(check: PlannerCheck, error: BaseException) -> Explanation:
    is_endless = isinstance(error, Endless)
    if not is_endless:
        check, error = shrink(check, error, PlannerCheck.check, _smaller, nb_tries=25)
    current_test().scene = check.setting
    if type(error) is not Wrong and not is_endless:
        return Explanation(error)

    planner, discount = check.planner, check.discount
    for _ in range(5):  # a planner that draws at random may not fail each time
        result, loops = watch(planner, CountedMDP(check.mapping), discount, is_endless=is_endless)
        was_stopped = isinstance(result, FAILURES)
        again = result if was_stopped else failure_of(check.judge, result)
        if isinstance(again, Endless if is_endless else Wrong):
            break
    else:
        return Explanation(error)

    mdp, evidence = CountedMDP(check.mapping), check.setting()
    told = Explanation(error if was_stopped else again, evidence)
    with suppress(*FAILURES):
        told.formula = wrong_backup(planner, mdp, discount, is_endless=is_endless)
    sweeps = Sweeps.of(mdp, discount, loops, None if was_stopped else result)
    if sweeps is None:
        return told
    seen = sweeps.why_endless() if was_stopped else sweeps.why_wrong(result.values)
    if seen:
        evidence.turns = sweeps.rows()
    if seen and not told.formula:
        told.seen, told.quotes = seen, sweeps.stop_test
        if not was_stopped and not sweeps.policies and sweeps.has_settled:
            run = partial(planner, CountedMDP(check.mapping), discount)
            wrong = result.values.get(sweeps.worst(result.values)[0], 0)
            told.quotes = lines_behind(wrong, run) or told.quotes
    return told


def _smaller(check: PlannerCheck) -> Iterator[PlannerCheck]:
    playing = {state: row for state, row in check.mapping.items() if row}
    rows, middle = list(playing.items()), len(playing) // 2
    halves = [dict(rows[middle:]), dict(rows[:middle])] if middle else []
    for kept in [*halves, *with_less(playing)]:
        reached = {to for row in kept.values() for outcomes in row.values() for to in outcomes}
        mapping = {s: dict(kept.get(s, {})) for s in check.mapping if s in kept or s in reached}
        if (values := right_values(CountedMDP(mapping), check.discount)) is not None:
            yield replace(check, mapping=mapping, values=values)
