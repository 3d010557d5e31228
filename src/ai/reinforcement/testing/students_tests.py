"""Try a student's test on the correction of a learner, and on each of its known mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from textwrap import fill, indent
from typing import Any, NamedTuple

import pytest

from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import Wrong

Test = Callable[[Callable[..., Any]], object]
FAILURES = (Exception, pytest.fail.Exception)
MAX_FRAMES = 50_000


class WrongSolution(NamedTuple):
    mistake: str
    explanation: str
    solution: Any


KnownSolutions = Callable[[str], tuple[Any, list[WrongSolution]]]


def check_students_test(test: Test, name: str, right: Any, wrong: list[WrongSolution]) -> None:
    """`test` takes a learner. It must accept the `name` of `right`, and reject each wrong one's."""
    _check_accepts(test, name, right)
    slipped = {}
    for mistake, explanation, solution in wrong:
        try:
            test(_learner(solution, name))
        except FAILURES:
            current_test().trace.append(partial("Caught: {}".format, mistake))
        else:
            slipped[mistake] = indent(fill(explanation, 74), "    ")
    if slipped:
        listed = "".join(f"\n  - {name}\n{explanation}" for name, explanation in slipped.items())
        raise Wrong(message("test-accepts-mistakes", name=name, listed=listed))
    _check_accepts(test, name, right)  # again: a test that passes only once catches nothing


def _check_accepts(test: Test, name: str, right: Any) -> None:
    try:
        test(_learner(right, name))
    except (AssertionError, pytest.fail.Exception) as error:
        verdict = message("test-rejects-right-answer", name=name, error=error)
        raise Wrong(verdict).with_traceback(error.__traceback__) from None
    except Exception as error:
        error.add_note(f"while your test was running the right {name}")
        raise


class _Counted:
    """A wrong learner may throw a scripted policy into a loop, which counts as caught."""

    def __init__(self, environment: Any) -> None:
        self._environment, self._nb_frames = environment, count()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._environment, name)

    def yield_frame_in_episode(self, state: Any, policy: Any) -> Iterator[Any]:
        for frame in self._environment.yield_frame_in_episode(state, policy):
            if next(self._nb_frames) > MAX_FRAMES:
                raise AssertionError("the episode never ends")
            yield frame


def _learner(solution: Any, name: str) -> Callable[..., Any]:
    learner = getattr(solution, name)
    return lambda environment, *rest, **named: learner(_Counted(environment), *rest, **named)
