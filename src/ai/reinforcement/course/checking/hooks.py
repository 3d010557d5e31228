"""Aim a course's tests at the library, the corrections or a student, within pytest."""

import inspect
import re
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import pytest

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.attempt import Attempt, LazyDefinitions
from ai.reinforcement.course.checking.debugger import Debugger
from ai.reinforcement.course.checking.diagnosis import Test
from ai.reinforcement.course.checking.feedback import describe
from ai.reinforcement.course.checking.guards import Limits
from ai.reinforcement.course.checking.report import Failure, Kind
from ai.reinforcement.course.checking.wording import failure_text
from ai.reinforcement.course.exercise import MANIFEST, Exercise
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.mistakes import variants_of
from ai.reinforcement.testing.context import new_test_context
from ai.reinforcement.testing.students_tests import KnownSolutions, WrongSolution

REFERENCES = {"library": solutions.library, "corrections": solutions.correction}
NOT_FAILURES = KeyboardInterrupt, pytest.skip.Exception, pytest.xfail.Exception


@dataclass(eq=False)
class CourseHooks:
    course: Course
    target: Path | str | None
    """A student's folder, one of REFERENCES, or None for them all."""
    limits: Limits
    debugger: Debugger
    keeps_traces: bool = False
    seed: int | None = None
    """It draws the fresh cases, and is given in grading only."""
    runs_achievements: bool = False
    """Whether a pass is followed by the `achievement` function of its test file."""
    failures: dict[str, Failure] = field(default_factory=dict)  # by test
    traces: list[str] = field(default_factory=list)
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by exercise
    _attempts: dict[Path, Attempt] = field(default_factory=dict)  # by test file
    _exercises: dict[Path, Exercise | None] = field(default_factory=dict)
    _first_tests: dict[object, pytest.Item] = field(default_factory=dict)  # of each class
    _repeatable: dict[pytest.Item, Test] = field(default_factory=dict)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "function(name): the function of the stub that it tests")
        config.addinivalue_line(
            "markers", "idea: it asks only whether the algorithm is the right one"
        )

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.pluginmanager.register(_fixtures_of(self))
        if isinstance(self.target, Path):
            (stack := ExitStack()).enter_context(solutions.importing_from(self.target))
            session.config.add_cleanup(stack.close)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return (self.target and self.course.is_for_maintainers(collection_path)) or None

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "solution" in metafunc.fixturenames:
            targets: list[Path | str] = [self.target] if self.target else list(REFERENCES)
            ids = [Path(target).name for target in targets]
            metafunc.parametrize("solution", targets, ids=ids, indirect=True, scope="module")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        exercises = {item: self.exercise_of(item.path) for item in items}
        order = [*self.course.exercises.values(), None]
        wanted = (item for item, of in exercises.items() if not (of and _lacks(item, of)))
        if isinstance(self.target, Path) and self.seed is None:
            wanted = (item for item in wanted if not asks_for_the_idea(item))
        items[:] = sorted(wanted, key=lambda item: order.index(exercises[item]))
        self._repeatable = {item: test for item in items if (test := _repeatable(item))}
        if isinstance(self.target, Path):
            for path, exercise in {item.path: of for item, of in exercises.items() if of}.items():
                attempt = Attempt(exercise, self.target, self.limits, self.debugger, self.seed)
                self._attempts[path] = self.attempts.setdefault(exercise.name, attempt)
            for item, test in self._repeatable.items():
                if item.path in self._attempts and not asks_for_the_idea(item):
                    self._attempts[item.path].tests.append(test)
        # A student who has done the required exercises gets a green run, without the optional ones.
        if len(self.attempts) == len(self.course.exercises) > 1 and self.seed is None:
            for path, attempt in self._attempts.items():
                if attempt.exercise.optional and not attempt.exercise.is_started(attempt.folder):
                    for item in (item for item in items if item.path == path):
                        item.add_marker(pytest.mark.skip(reason="optional, and not started"))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        """A fixture may run the student's code too."""
        if (attempt := self._attempts.get(item.path)) is None or item in self._repeatable:
            return (yield)
        try:
            with attempt.guard():
                return (yield)
        except NOT_FAILURES:
            raise
        except BaseException as error:
            failure = describe(error, attempt.exercise, attempt.folder)
            if failure.kind == Kind.EXCEPTION and not failure.lines:
                raise
            self._fail(item, attempt, error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        item, attempt = pyfuncitem, self._attempts.get(pyfuncitem.path)
        if attempt is None or "solution" not in item.funcargs:
            return None
        if attempt.is_lost:
            self._fail(item, attempt, None)
        if asks_for_the_idea(item) and not attempt.has_failed:
            pytest.skip("a right answer has the idea")
        with new_test_context() as notes:
            try:
                test = partial(
                    item.obj, **{name: item.funcargs[name] for name in _parameters(item)}
                )
                group = item.parent, str(item.get_closest_marker("function"))
                is_first = self._first_tests.setdefault(group, item) is item
                is_watched = is_first or not isinstance(item.parent, pytest.Class)
                attempt.run(test, is_repeatable=item in self._repeatable, is_watched=is_watched)
            except NOT_FAILURES:
                raise
            except BaseException as error:
                if item.get_closest_marker("xfail"):
                    pytest.fail(str(error), pytrace=False)
                self._fail(item, attempt, error)
            finally:
                if self.keeps_traces and notes.trace:
                    lines = [f"Test: {_title(item)}", *(note() for note in notes.trace)]
                    self.traces.append("\n".join(lines))
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.runs_achievements and session.items and not session.testsfailed:
            item = session.items[-1]
            achievement = getattr(getattr(item, "module", None), "achievement", None)
            if achievement and item.path in self._attempts:
                self._attempts[item.path].run_achievement(achievement)

    def exercise_of(self, path: Path) -> Exercise | None:
        if path not in self._exercises:
            exercise = self.course.exercises.get(path.stem.removeprefix("test_"))
            is_own = exercise and path.resolve() in map(Path.resolve, exercise.test_paths)
            self._exercises[path] = exercise if is_own else None
        return self._exercises[path]

    def solution_for(self, path: Path, target: Path | str) -> Any:
        if (exercise := self.exercise_of(path)) is None:
            pytest.skip(f"it takes a solution, but {MANIFEST} does not list its exercise")
        if isinstance(target, Path):
            return LazyDefinitions(self._attempts[path])
        return REFERENCES[target](exercise)

    def _fail(self, item: pytest.Item, attempt: Attempt, error: BaseException | None) -> NoReturn:
        text = f"Begin with the first failure of {attempt.exercise.name}, above."
        if error is not None:
            kin = [
                test
                for other, test in self._repeatable.items()
                if other.parent is item.parent and not asks_for_the_idea(other)
            ]
            is_first = not attempt.is_explained
            failure = attempt.fail(error, _title(item), self._repeatable.get(item), kin)
            self.failures[item.nodeid], text = failure, failure_text(failure) if is_first else text
        raise pytest.fail.Exception(text, pytrace=False) from None


def asks_for_the_idea(item: pytest.Item) -> bool:
    return item.get_closest_marker("idea") is not None


def _fixtures_of(hooks: CourseHooks) -> ModuleType:
    @pytest.fixture(scope="module")
    def solution(request: pytest.FixtureRequest) -> Any:
        """Return the names that the target defines for the exercise that the test file is named
        after.
        """
        return hooks.solution_for(request.path, request.param)

    @pytest.fixture
    def known_solutions() -> KnownSolutions:
        """Return a function from an exercise's name to its correction and its known mistakes."""
        return lambda name: _known_solutions(hooks.course.find(name))

    module = ModuleType("course fixtures")
    vars(module).update(solution=solution, known_solutions=known_solutions)
    return module


def _known_solutions(exercise: Exercise) -> tuple[Any, list[WrongSolution]]:
    return solutions.known(exercise, exercise.correction), [
        WrongSolution(mistake.name, mistake.explanation, solutions.known(exercise, source))
        for mistake, _, source in variants_of(exercise)
    ]


def _repeatable(item: pytest.Item) -> Test | None:
    """Return the test as a function of a solution alone, if it needs no fixture and should pass."""
    if not isinstance(item, pytest.Function) or "solution" not in _parameters(item):
        return None
    marks, others = list(item.iter_markers()), set(_parameters(item)) - {"solution"}
    if any(m.name in ("skip", "skipif", "xfail") or m.kwargs.get("indirect") for m in marks):
        return None
    listed = re.findall(r"\w+", str([m.args[:1] for m in marks if m.name == "parametrize"]))
    if others - set(listed):
        return None
    return partial(item.obj, **{name: item.callspec.params[name] for name in others})


def _lacks(item: pytest.Item, exercise: Exercise) -> bool:
    """Return whether the target of this test has no solution to that exercise."""
    target = item.callspec.params.get("solution") if hasattr(item, "callspec") else None
    if target == "corrections":
        return exercise.correction_path is None
    return target == "library" and not exercise.in_library


def _title(item: pytest.Item) -> str:
    return item.name.partition("[")[0].removeprefix("test_").replace("_", " ")


def _parameters(item: pytest.Function) -> list[str]:
    return list(inspect.signature(item.obj).parameters)
