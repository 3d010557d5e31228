"""Try a student's test on the correction of a learner, and on each of its known mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from textwrap import fill
from typing import Any

import pytest

from ai.reinforcement.course.catalogue import EXERCISES
from ai.reinforcement.course.checks.verdicts import Wrong, notebook
from ai.reinforcement.course.mistakes import Edits, mistaken_solution, variants_of

Test = Callable[[Callable[..., Any]], object]
FAILURES = (Exception, pytest.fail.Exception)
MAX_FRAMES = 50_000


def check_accepts_correction(test: Test, name: str) -> None:
    try:
        test(_learner(name, ()))
    except (AssertionError, pytest.fail.Exception) as error:
        message = f"Your test rejects the right {name}. Work its numbers out again. {error}"
        raise Wrong(message.strip()).with_traceback(error.__traceback__) from None
    except Exception as error:
        error.add_note(f"while your test was running the right {name}")
        raise


def check_catches_mistakes(test: Test, name: str) -> None:
    slipped = {}
    for mistake, edits in variants_of(EXERCISES[name]):
        try:
            test(_learner(name, edits))
        except FAILURES:
            notebook().trace.append(partial("Caught: {}".format, mistake.name))
        else:
            slipped[mistake.name] = fill(
                mistake.explanation, 78, initial_indent="    ", subsequent_indent="    "
            )
    if slipped:
        listed = "".join(f"\n  - {name}\n{explanation}" for name, explanation in slipped.items())
        raise Wrong(f"Your test accepts a {name} with any of these mistakes:{listed}")
    check_accepts_correction(test, name)  # again: a test that passes only once catches nothing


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


def _learner(name: str, edits: Edits) -> Callable[..., Any]:
    learner = getattr(mistaken_solution(EXERCISES[name], edits), name)
    return lambda environment, *rest, **named: learner(_Counted(environment), *rest, **named)
