"""Run an experiment on the learners, policy and environment that the student wrote."""

import random
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from inspect import isclass, signature
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy.random

import ai.reinforcement as rl
from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.exercise import WORK, Exercise
from ai.reinforcement.course.manifest import Course

BUDGET, MOST_ROUNDS = "nb_episodes_per_state", 1_000  # a student's code is never compiled


class Parts:
    """Without `check`, the library's are used. With it, those that pass take their place."""

    def __init__(
        self,
        course: Course,
        folder: Path,
        check: Callable[[str], Report] | None,
        *,
        is_slow: bool = False,
    ) -> None:
        self._folder, self._check = folder, check and cache(check)
        self._is_slow = is_slow or check is not None
        exercises = (each for each in course.exercises.values() if each.in_library)
        self._exercises = {each.required_names[-1]: each for each in exercises}
        self._originals = {name: getattr(rl, name) for name in self._exercises}
        self._used: dict[str, dict[str, None]] = {}  # the names, by whose they are
        self._notes: list[str] = []

    def run(self, experiment: Exercise) -> None:
        name = f"reinforcement_learning_{experiment.name}"
        if name not in experiment.required_names:
            runpy.run_module(f"{WORK}.{experiment.name}", run_name="__main__", alter_sys=True)
            return
        solution = solutions.student(experiment, self._folder)
        function, names = getattr(solution, name), solution.main.__globals__

        def with_parts(*arguments: Any, **settings: Any) -> Any:
            budget = signature(function).parameters.get(BUDGET)
            if self._is_slow and budget and settings.get(BUDGET, budget.default) > MOST_ROUNDS:
                settings[BUDGET] = MOST_ROUNDS
                self._notes.append(f"To answer in seconds, it played {MOST_ROUNDS:,} rounds.")
            random.seed(seed := settings.get("seed", 0))
            numpy.random.seed(abs(seed) % 2**32)
            with self._standing_in(names):
                return function(*arguments, **settings)

        with patch.dict(names, {name: with_parts}):
            solution.main()

    def credits(self) -> list[str]:
        lines = [f"{whose}: {', '.join(names)}." for whose, names in self._used.items()]
        if lines and not self._is_slow:
            return [*lines, *self._notes, "To run it on your own passed exercises, add --mine."]
        return lines + self._notes

    @contextmanager
    def _standing_in(self, names: dict[str, Any]) -> Iterator[None]:
        """Replace each name, whether the file has imported it or reads it from the package."""
        stand_ins = {name: self._stand_in(name) for name in self._originals}
        imported = {
            alias: stand_ins[name]
            for alias, thing in names.items()
            for name, original in self._originals.items()
            if thing is original
        }
        for name in self._exercises:
            if getattr(names.get(name), "__module__", "").startswith(WORK):
                self._used.setdefault("Run with yours, as you imported them", {})[name] = None
        with patch.dict(names, imported), patch.dict(vars(rl), stand_ins):
            yield

    def _stand_in(self, name: str) -> Any:
        call = partial(self._call, name, original := self._originals[name])
        if not isclass(original):
            return call

        class StandIn(original):  # type: ignore[misc, valid-type]
            """It can still be inherited from, and given a type of state."""

            __class_getitem__ = classmethod(lambda cls, _: cls)

            def __new__(cls, *arguments: Any, **settings: Any) -> Any:
                return call(*arguments, **settings) if cls is StandIn else object.__new__(cls)

        return StandIn

    def _call(self, name: str, original: Any, /, *arguments: Any, **settings: Any) -> Any:
        own, whose = self._own(name, signature(original).bind(*arguments, **settings).arguments)
        if own:
            theirs = {key: value for key, value in settings.items() if key != "seed"}
            try:
                signature(own).bind(*arguments, **theirs)
            except TypeError:
                own, whose = None, "Run with the library's, as yours takes other arguments"
        self._used.setdefault(whose, {})[name] = None
        return own(*arguments, **theirs) if own else original(*arguments, **settings)

    def _own(self, name: str, given: dict[str, Any]) -> tuple[Any, str]:
        exercise = self._exercises[name]
        if not self._check:
            return None, "Run with the library's"
        if not exercise.is_started(self._folder):
            return None, "Run with the library's, as yours is not started"
        if (report := self._check(exercise.name)).kind != Kind.PASSED:
            return None, "Run with the library's, as yours does not pass yet"
        if given.get("learning_rate", 1) is None and "fixed-step-size" in report.remark_codes:
            return None, "Run with the library's for 1/N, which yours leaves out"
        with patch.dict(vars(rl), self._originals):
            return getattr(solutions.student(exercise, self._folder), name), "Run with yours"
