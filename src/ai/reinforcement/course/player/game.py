"""One game: a problem, perhaps a learner, and whoever chooses the moves."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement.course.player import planning
from ai.reinforcement.course.player.interactive import (
    Chooser,
    InteractiveEnvironment,
    InteractivePolicy,
)
from ai.reinforcement.course.player.learning import MAX_STEPS, Learning
from ai.reinforcement.course.player.recording import Recording
from ai.reinforcement.experiments.exact_answers import ExactAnswers
from ai.reinforcement.experiments.scheduler import LearnerFailedError, StopLearner
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.learners.errors import CutEpisodeError
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.errors import PrecisionError, UnboundedError
from ai.reinforcement.problems.loading import LiveProblem
from ai.reinforcement.tabular_mdp import TabularMDP, tabulate

Planner = Callable[[Recording, TabularMDP], None]
_exact_answers = lru_cache(maxsize=2)(ExactAnswers)  # a page plays a game again for each move


class Game:
    def __init__(
        self,
        problem: MDPProblem | LiveProblem,
        learner: Setting | str | None = None,
        discount: float = 1.0,
        seed: int = 0,
        own_planner: Planner | None = None,
    ) -> None:
        self._problem = problem if isinstance(problem, LiveProblem) else tabulate(problem)
        self.is_planning = learner in planning.PLANNERS
        self._own_planner = own_planner
        if self.is_planning and isinstance(problem, LiveProblem):
            raise ValueError(f"{problem.reason}, so there is nothing to plan on")
        if learner == "policy_iteration" and not own_planner:
            raise ValueError("of policy_iteration, only your own can be watched: add --mine")
        named = None if self.is_planning else learner
        self._setting = setting = Setting.parse(named) if isinstance(named, str) else named
        self.recording = recording = Recording(
            {}, None, arguments.fraction("discount", discount), seed
        )
        if setting:
            recording.learner = setting.label
            recording.initial_quality = setting.parameters.get("initial_quality", 0.0)
        elif learner:
            recording.learner = f"{learner} (mine)" if own_planner else str(learner)
        if isinstance(table := self._problem, TabularMDP):
            recording.actions = dict(zip(table.states, table.actions, strict=True))
            recording.mdp = table
            recording.notes += _legend(table)
            self._solve(table)

    def play(self, choose: Chooser) -> Recording:
        """Play until `choose` raises `StopLearner`."""
        recording = self.recording

        def within_limits(_: Recording) -> tuple[Any] | None:
            if len(recording.moments) >= MAX_STEPS:
                raise StopLearner(LearnerFailedError(f"A game ends after {MAX_STEPS:,} steps."))
            return choose(recording)

        environment = InteractiveEnvironment(self._problem, recording, within_limits)
        try:
            if self.is_planning and isinstance(self._problem, TabularMDP):
                (self._own_planner or planning.record_sweeps)(recording, self._problem)
            elif self._setting:
                Learning(environment, self._setting).play()
            else:
                policy = InteractivePolicy(environment.move_in, 0.0, recording.seed)
                while True:
                    list(environment.yield_frame_in_episode(None, policy))
        except StopLearner as stop:
            recording.failure = str(stop.fault or "")
        except (CutEpisodeError, LearnerFailedError) as error:
            recording.failure = str(error)
        environment.on_step = lambda _: None
        environment.publish()  # the step at which the learner failed
        return recording

    def _solve(self, table: TabularMDP) -> None:
        recording, setting = self.recording, self._setting
        try:
            answers = _exact_answers(table, recording.discount)
            recording.exact = recording.optimal = answers.optimal.qualities
            if setting and setting.target in ("random policy", "epsilon-greedy"):
                recording.exact, recording.exact_name = answers.qualities(setting), setting.target
        except (PrecisionError, UnboundedError) as error:
            if not recording.optimal:
                recording.notes.append(f"No exact answer: {error}.")


def _legend(table: TabularMDP) -> list[str]:
    if (layout := table.layout) is None:
        return []
    ways = ", ".join(
        f"{action} is {way}" for action, way in layout.compass.items() if action != way
    )
    notes = []
    if ways:
        notes.append(f"The cells are numbered row by row from 0, and action {ways}.")
    if layout.wind:
        notes.append("The wind of a column pushes you that many cells north.")
    return notes


def record(
    problem: MDPProblem | LiveProblem,
    learner: Setting | str | None = None,
    *,
    moves: Iterable[Any] = (),
    nb_steps: int = 0,
    discount: float = 1.0,
    seed: int = 0,
) -> Recording:
    """Play `moves`, and then let the learner drive for `nb_steps`."""
    return Game(problem, learner, discount, seed).play(scripted(moves, nb_steps))


def scripted(moves: Iterable[Any], nb_steps: int) -> Chooser:
    script = [*((move,) for move in moves), *[None] * arguments.whole("nb_steps", nb_steps)]

    def choose(recording: Recording) -> tuple[Any] | None:
        if len(recording.moments) == len(script):
            raise StopLearner
        move, (state,) = script[len(recording.moments)], recording.waiting_in
        if move and move[0] not in recording.actions[state]:
            raise not_offered(state, move[0], recording.actions[state])
        return move

    return choose
