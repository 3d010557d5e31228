"""Explain a learner's failure: find the smallest case, and the first update that is wrong."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from math import nan

from ai.reinforcement.course.explaining.explanation import Explanation, Formula
from ai.reinforcement.course.explaining.learner_formulas import SymbolicEnvironment, wrong_formulas
from ai.reinforcement.course.explaining.shrinking import shrink, smaller_cases
from ai.reinforcement.course.explaining.statements import lines_behind
from ai.reinforcement.testing.learner_checks import LearnerCheck
from ai.reinforcement.testing.learner_run import Run
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.recording import Case
from ai.reinforcement.testing.verdicts import FAILURES, Endless, Wrong, failure_of, same, show

# In its second round, no Q-value is 0 any more, so a formula shows names in place of zeros.
SHOWCASE = {"a": {"go": [("b", 1), ("b", 3)]}, "b": {"go": [("end", 8), ("end", 4)]}}


def explain_learner(check: LearnerCheck, error: BaseException) -> Explanation:
    if not isinstance(error, Endless):
        case, error = shrink(check.case, error, partial(_check_on, check), smaller_cases)
        check = replace(check, case=case)
        error = failure_of(check.check) or error  # the last run is the one that is shown
    if check.judge is not Run.check_numbers or type(error) is not Wrong or not error.evidence:
        return Explanation(error)
    if formulas := _formulas(check, 1):
        return _with_formula(check, error, formulas[0])
    number, seen = _first_wrong(check.run())
    if check.learner.rule and (quotes := lines_behind(number, check.run)):
        return Explanation(error, quotes=quotes)
    return Explanation(error, seen=seen)


def _check_on(check: LearnerCheck, case: Case) -> None:
    replace(check, case=case).check()


def _with_formula(check: LearnerCheck, error: BaseException, first: Formula) -> Explanation:
    case = replace(check.case, moves=SHOWCASE, rounds=2, discount=0.5, plays={}, mapping={})
    showcase = replace(check, case=case)
    others = _formulas(showcase, 4) if first.nb_zeros and check.learner.rule else []
    best = min([first, *others], key=lambda formula: formula.nb_zeros)
    if best is not first:
        check = showcase
    if best.update:
        run = check.run()
        update = run.updates[best.update - 1]
        error = failure_of(run.check_numbers, update.pair) or error
        if isinstance(error, Wrong) and error.evidence:
            error.evidence.updates = [update.text()]  # the formula says the rest
            if best is not first and best is not others[0]:
                error.evidence.updates = []
                best.setting += "\n" + message("earlier-update-wrong")
    quotes = lines_behind(best.value, check.run) if best.is_opaque else []
    return Explanation(error, quotes=quotes, formula=best)


def _formulas(check: LearnerCheck, most: int) -> list[Formula]:
    with suppress(*FAILURES):
        run = check.run(SymbolicEnvironment)
        if same(run.numbers, check.run().numbers):
            return list(islice(wrong_formulas(run), most))
    return []


def _first_wrong(run: Run) -> tuple[float, str]:
    """Return the first number that is wrong, and a sentence on the target that it implies."""
    last_updates = {update.pair: update for update in run.updates}
    if run.rule and run.are_episodes_whole:
        pair = next(iter(run.wrong_pairs()), None)
        if pair is not None and pair in last_updates and pair in run.result:
            update, got = last_updates[pair], run.result[pair]
            target = update.old + (got - update.old) / update.step_size
            return got, message("implied-target", got=show(target), right=show(update.target))
    return next((got for key, got in run.numbers.items() if key not in last_updates), nan), ""
