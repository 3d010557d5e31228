"""Aim a course's tests at the library, the corrections or a student, within pytest."""

import inspect
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.attempt import Attempt, judge, title_of
from ai.reinforcement.course.checking.diagnosis import Test
from ai.reinforcement.course.checking.guards import Limits
from ai.reinforcement.course.checking.report import Failure
from ai.reinforcement.course.checking.wording import failure_text
from ai.reinforcement.course.exercise import MANIFEST, Exercise
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.mistakes import variants_of
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.students_tests import KnownSolutions, WrongSolution

REFERENCES = {"library": solutions.library, "corrections": solutions.correction}


@dataclass(eq=False)
class CourseHooks:
    course: Course
    target: Path | str | None
    """A student's folder, one of REFERENCES, or None for them all."""
    limits: Limits
    keeps_traces: bool = False
    failures: dict[str, Failure] = field(default_factory=dict)  # by test
    traces: list[str] = field(default_factory=list)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if isinstance(self.target, Path):
            (stack := ExitStack()).enter_context(solutions.importing_from(self.target))
            session.config.add_cleanup(stack.close)

    def pytest_report_header(self) -> list[str]:
        advice = f"With no {MANIFEST}, the package's tests run. To use those here: ai-rl init ."
        return [advice] * (self.course.workspace not in (None, self.course.root))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return (self.target and self.course.is_for_maintainers(collection_path)) or None

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "solution" in metafunc.fixturenames:
            targets: list[Path | str] = [self.target] if self.target else list(REFERENCES)
            ids = [Path(target).name for target in targets]
            metafunc.parametrize("solution", targets, ids=ids, indirect=True, scope="module")

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        exercises = {item: self._exercise_of(item.path) for item in items}
        unwanted = [item for item, of in exercises.items() if of and _lacks(item, of)]
        config.hook.pytest_deselected(items=unwanted)
        order = [*self.course.exercises.values(), None]
        items[:] = sorted(
            filter(lambda i: i not in unwanted, items), key=lambda i: order.index(exercises[i])
        )
        # A student who has done the required exercises gets a green run, without the optional ones.
        if isinstance(self.target, Path) and set(order[:-1]) <= set(exercises.values()):
            for exercise in self.course.exercises.values():
                if exercise.optional and exercise.is_untouched(self.target):
                    for item in (item for item in items if exercises[item] == exercise):
                        item.add_marker(pytest.mark.skip(reason="optional, and not started"))

    @pytest.fixture(scope="module")
    def solution(self, request: pytest.FixtureRequest) -> Any:
        """The names that the target defines for the exercise that the test file is named after."""
        if (exercise := self._exercise_of(request.path)) is None:
            raise CourseError(
                f"{request.path.name} uses `solution`, but {MANIFEST} has no such exercise"
            )
        if isinstance(request.param, Path):
            return Attempt(exercise, request.param, self.limits)
        return REFERENCES[request.param](exercise)

    @pytest.fixture
    def known_solutions(self) -> KnownSolutions:
        """Given an exercise's name: its correction, and that with each of its known mistakes."""

        def of(name: str) -> tuple[Any, list[WrongSolution]]:
            exercise = self.course.find(name)
            return solutions.known(exercise, exercise.correction), [
                WrongSolution(mistake.name, mistake.explanation, solutions.known(exercise, source))
                for mistake, _, source in variants_of(exercise)
            ]

        return of

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if not isinstance(attempt := pyfuncitem.funcargs.get("solution"), Attempt):
            return None
        test = pyfuncitem.obj
        arguments = {name: pyfuncitem.funcargs[name] for name in _parameters(test)}
        failure, trace = judge(attempt, test, arguments, _kin_of(pyfuncitem))
        if self.keeps_traces and trace:
            self.traces.append("\n".join([f"Test: {title_of(test)}", *(note() for note in trace)]))
        if failure is None:
            return True
        file, name = (
            pyfuncitem.nodeid.partition("::")[0],
            pyfuncitem.path.stem.removeprefix("test_"),
        )
        is_first = not any(other.startswith(f"{file}::") for other in self.failures)
        self.failures[pyfuncitem.nodeid] = failure
        text = (
            failure_text(failure) if is_first else f"Begin with the first failure of {name}, above."
        )
        pytest.fail(text, pytrace=False)

    def _exercise_of(self, path: Path) -> Exercise | None:
        exercise = self.course.exercises.get(path.stem.removeprefix("test_"))
        return exercise if exercise and exercise.test_path.resolve() == path.resolve() else None


def _lacks(item: pytest.Item, exercise: Exercise) -> bool:
    """Whether the target of this test has no solution to that exercise."""
    target = getattr(item, "callspec", None) and item.callspec.params.get("solution")  # type: ignore[attr-defined]
    if target == "corrections":
        return exercise.correction_path is None
    return target == "library" and not exercise.in_library


def _kin_of(item: pytest.Function) -> list[Test]:
    """The tests of the same class, or module, that need nothing but a solution."""
    owner = item.instance or item.module
    tests = [getattr(owner, name) for name in dir(owner) if name.startswith("test_")]
    return [test for test in tests if callable(test) and _parameters(test) == ["solution"]]


def _parameters(test: Test) -> list[str]:
    return list(inspect.signature(test).parameters)
