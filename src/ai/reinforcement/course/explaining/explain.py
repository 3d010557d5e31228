"""Look into a failure, in the way that suits what the test was checking."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ai.reinforcement.course.explaining.explanation import Explanation, Formula
from ai.reinforcement.course.explaining.formulas import own_formula
from ai.reinforcement.course.explaining.learners import explain_learner
from ai.reinforcement.course.explaining.planners import explain_planner
from ai.reinforcement.course.explaining.statements import lines_that_draw
from ai.reinforcement.course.explaining.traced import symbol
from ai.reinforcement.testing.computed import FormulaCheck
from ai.reinforcement.testing.frequencies import DrawCheck
from ai.reinforcement.testing.learner_checks import LearnerCheck
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.planner_checks import PlannerCheck
from ai.reinforcement.testing.verdicts import FAILURES, show


def explain(check: object, error: BaseException) -> Explanation:
    match check:
        case LearnerCheck():
            return explain_learner(check, error)
        case PlannerCheck():
            return explain_planner(check, error)
        case DrawCheck():
            return _explain_draws(check, error)
        case FormulaCheck():
            with suppress(*FAILURES):
                got, right = check.got_and_right(symbol)
                return Explanation(error, formula=next(_formulas(got, right, ()), None))
    return Explanation(error)


def _explain_draws(check: DrawCheck, error: BaseException) -> Explanation:
    value = max(check.shares, key=lambda value: check.shares[value] - check.right.get(value, 0))
    if quotes := lines_that_draw(value, check.draw):
        return Explanation(error, seen=message("drawn-too-often", value=show(value)), quotes=quotes)
    return Explanation(error)


def _formulas(got: Any, right: Any, keys: tuple[Any, ...]) -> Iterator[Formula]:
    if isinstance(right, Mapping):
        for key in right:
            if key in got:
                yield from _formulas(got[key], right[key], (*keys, key))
    elif isinstance(right, list | tuple):
        for pair in zip(got, right, strict=False):
            yield from _formulas(*pair, keys)
    elif formula := own_formula(f"For {', '.join(map(show, keys)) or 'that'}", got, [right]):
        yield formula
