"""A student's learners, for `compare --mine` and `play --mine`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.chance import seeded_generators
from ai.reinforcement.course.checking.feedback import describe
from ai.reinforcement.course.checking.guards import guarded
from ai.reinforcement.course.checking.wording import failure_text
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.player.game import Planner
from ai.reinforcement.course.player.planning import record_own_planner
from ai.reinforcement.course.player.recording import Recording
from ai.reinforcement.experiments.scheduler import EpisodeScheduler, LearnerFailedError, StopLearner
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.tabular_mdp import TabularMDP
from ai.reinforcement.testing import shapes
from ai.reinforcement.testing.context import new_test_context

SECONDS = 4.0  # without playing a step
Limits = Callable[..., AbstractContextManager[object]]  # those of `guarded`, which take `progress`


@dataclass(frozen=True)
class OwnLearner:
    """Loads the student's function where it is called, which may be in another process."""

    name: str
    exercise: Exercise
    folder: Path
    limits: Limits
    seed: int | None = None
    """It seeds whatever the student's code draws from."""

    def __call__(self, scheduler: EpisodeScheduler, *arguments: Any, **options: Any) -> Any:
        with self._loaded(lambda: scheduler.nb_steps) as function:
            return self._plain(function, function(scheduler, *arguments, **options))

    def record_planner(self, recording: Recording, table: TabularMDP) -> None:
        with self._loaded(int) as function, new_test_context(str(self.folder)):
            record_own_planner(recording, table, function)

    @contextmanager
    def _loaded(self, progress: Callable[[], int]) -> Iterator[shapes.Function]:
        exercise, folder = replace(self.exercise, seconds=SECONDS), self.folder
        try:
            with (
                solutions.importing_from(folder),
                nullcontext() if self.seed is None else seeded_generators(abs(self.seed)),
                guarded(exercise, folder, partial(self.limits, progress=progress), quiet=True),
            ):
                yield getattr(solutions.student(exercise, folder), self.name)
        except (KeyboardInterrupt, StopLearner, LearnerFailedError):
            raise
        except BaseException as error:
            raise LearnerFailedError(failure_text(describe(error, exercise, folder))) from None

    def _plain(self, function: shapes.Function, result: Any) -> Any:
        if all_learners()[self.name].aim == "model":
            return shapes.as_model(function, result)
        if isinstance(result, tuple | list):
            return shapes.as_qualities_and_policy(function, result)
        return shapes.as_qualities(function, result)


def as_own(
    course: Course, learner: Setting | str, seed: int, limits: Limits
) -> tuple[Setting | str, Planner | None]:
    """Return what a `Game` takes, to play the student's function.

    A planner comes as its bare name.
    """
    name = learner if isinstance(learner, str) else learner.learner
    if (exercise := course.exercises.get(name.lower())) is None:
        raise ValueError(f"--mine: {name} is no exercise of this course")
    if not exercise.is_started(course.work):
        raise ValueError(f"--mine: {exercise.file_name} is not started")
    own = OwnLearner(name, exercise, course.work, limits, seed)
    if isinstance(learner, str):
        return learner, own.record_planner
    return replace(learner, function=own), None


def own_learners(course: Course, limits: Limits) -> dict[str, OwnLearner]:
    """Return the learners that the student has started."""
    learners = {
        name: OwnLearner(name, exercise, course.work, limits)
        for name in sorted(all_learners())
        if (exercise := course.exercises.get(name.lower())) and exercise.is_started(course.work)
    }
    if not learners:
        raise ValueError(f"--mine: no learner is started in {course.work}")
    return learners
