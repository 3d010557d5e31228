"""A student's learners, for `ai-rl compare --mine`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ai.reinforcement.course import solutions
from ai.reinforcement.course.catalogue import EXERCISES
from ai.reinforcement.course.checks import shapes
from ai.reinforcement.course.feedback import describe
from ai.reinforcement.course.stubs import is_untouched
from ai.reinforcement.course.supervision import supervised
from ai.reinforcement.experiments.referee import LearnerFailedError, Referee, Whistle
from ai.reinforcement.learners.description import all_learners

SECONDS = 10.0  # without playing a step


@dataclass(frozen=True)
class OwnLearner:
    """Loads the student's function where it is called, which may be in another process."""

    name: str
    folder: Path

    def __call__(self, referee: Referee, *arguments: Any, **options: Any) -> Any:
        exercise = replace(EXERCISES[self.name.lower()], seconds=SECONDS)
        try:
            with (
                solutions.importing_from(self.folder),
                supervised(
                    exercise, self.folder, SECONDS, quiet=True, progress=lambda: referee.nb_steps
                ),
            ):
                function = getattr(solutions.student(exercise, self.folder), self.name)
                return self._plain(function, function(referee, *arguments, **options))
        except (KeyboardInterrupt, Whistle):
            raise
        except BaseException as error:
            raise LearnerFailedError(describe(error, exercise, self.folder).text) from None

    def _plain(self, function: shapes.Function, result: Any) -> Any:
        if all_learners()[self.name].aim == "model":
            return shapes.as_model(function, result)
        if isinstance(result, tuple | list):
            return shapes.as_qualities_and_policy(function, result)
        return shapes.as_qualities(function, result)


def own_learners(folder: Path) -> dict[str, OwnLearner]:
    """Those that the student has started."""
    learners = {
        name: OwnLearner(name, folder)
        for name in all_learners()
        if name.lower() in EXERCISES and not is_untouched(EXERCISES[name.lower()], folder)
    }
    if not learners:
        raise ValueError(f"--mine: no learner is started in {folder}")
    return learners
