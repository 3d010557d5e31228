"""Let a learner play on a stage, and note what each step does to its table."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from math import isnan
from typing import Any

from ai.reinforcement.course.player.arithmetic import RULES, Arithmetic
from ai.reinforcement.course.player.recording import Moment, label, number
from ai.reinforcement.course.player.stage import Rerun, Seat, Stage
from ai.reinforcement.course.player.tables import Place, Row, Search, library_rows
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.experiments.referee import (
    HandReferee,
    LearnerFailedError,
    Referee,
    Whistle,
    refereed,
)
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.experiments.trial import call_learner, on_stage
from ai.reinforcement.planning.value_iteration import value_iteration
from ai.reinforcement.tabular_mdp import MDPFromMapping
from ai.reinforcement.testing.verdicts import Endless

MAX_STEPS = 200_000
FEW_STATES, FULL_LOOK_STEPS = 12, 100
# As a set, these actions are not in their sorted order.
TINY = MDPFromMapping(
    {
        "a": {action: {"b": (0.8, action + 0.5), "a": (0.2, -1.0)} for action in (8, 1, 3)},
        "b": {action: {"end": (0.5, -action), "out": (0.5, 7.0)} for action in (8, 1, 3)},
        "end": {},
        "out": {},
    }
)


class Learning:
    def __init__(self, stage: Stage, setting: Setting) -> None:
        self._stage, self._setting, self._recording = stage, setting, stage.recording
        has_rule = setting.learner in RULES
        self._arithmetic = Arithmetic(stage.recording, setting) if has_rule else None
        self._table: dict[tuple[Any, Any], float] = {}
        self._met: dict[Any, None] = {}
        self._rows: Callable[[], Row] | None = None
        self._steps_at_rerun = 0
        stage.on_step = self._on_step

    def play(self) -> None:
        """Until the stage's chooser raises a whistle."""
        stage, setting = self._stage, self._setting
        seat = Seat(stage.move_in, setting.epsilon, self._recording.seed)
        if setting.function is None:
            self._rows = None if setting.target == "model" else library_rows
            self._call(stage, stage.only_start, seat, MAX_STEPS, progress=False)
            return
        kind, place = self._try_out()
        self._rows = place.rows if place else None
        referee = self._referee(kind, stage, MAX_STEPS)
        referee.admit(seat)
        result = self._call(referee, referee.entrance, seat, MAX_STEPS)
        self._rows = (lambda: _rows_of(result)) if place else None
        stage.publish()
        raise LearnerFailedError("Your function returned, though it had more rounds to play.")

    def _call(self, environment: Any, start: Any, seat: Seat, rounds: int, **options: Any) -> Any:
        discount = self._recording.discount
        return call_learner(self._setting, discount, environment, start, seat, rounds, **options)

    def _referee(self, kind: type[Referee], environment: Environment[Any], rounds: int) -> Referee:
        return kind(environment, "a", ["a"], rounds, None, self._setting)

    def _play_under(self, referee: Referee, nb_rounds: int) -> Any:
        """Its environment has a `move_in`."""
        referee.admit(seat := Seat(referee.move_in, self._setting.epsilon, 0))
        result = self._call(referee, referee.entrance, seat, nb_rounds)
        return on_stage(self._setting, result, referee)

    def _try_out(self) -> tuple[type[Referee], Place | None]:
        """How the function steps, and where it keeps its table."""
        search = Search()
        kind: type[Referee] = Referee
        tiny: Any = EnvironmentFromMDP(TINY, seed=0)
        tiny.move_in = lambda _: search.look()
        try:
            try:
                result = self._play_under(self._referee(kind, tiny, 8), 8)
            except Whistle:
                result = self._play_under(self._referee(kind := HandReferee, tiny, 8), 8)
            if self._setting.target != "model":
                if place := search.find(result, TINY.actions_from_state("a")):
                    return kind, place
                self._recording.notes.append(
                    "Your table cannot be seen between steps, so it is shown round by round. A "
                    "dict {(state, action): quality} can be."
                )
        except LearnerFailedError as error:
            # Any fault but a hang is left to come again, on states that the player knows.
            if isinstance(error.__context__, Endless):
                raise
        return kind, None

    def _on_step(self, moment: Moment) -> None:
        episode = self._stage.episodes[moment.episode - 1]
        self._met.update(dict.fromkeys(episode[-1][::3]))
        is_seen = bool(self._rows) or (moment.is_last and self._is_worth_a_rerun(moment))
        if self._rows:
            self._note(moment, self._rows(), self._touched(moment))
        elif is_seen:
            self._rerun(moment)
        if self._arithmetic:
            self._arithmetic.explain(moment, episode, is_cut=self._stage.was_cut, is_seen=is_seen)
        elif self._setting.target == "model":
            moment.notes[:0] = ["It counts this step. Its qualities are planned on its counts."]

    def _touched(self, moment: Moment) -> Iterable[Any]:
        """Reading a large table whole at each step would take longer than learning it."""
        is_due = len(self._recording.moments) % FULL_LOOK_STEPS == 0
        if is_due or self._arithmetic is None or len(self._met) <= FEW_STATES:
            return self._met
        episode = self._stage.episodes[moment.episode - 1]
        frames = episode if moment.is_last else episode[-self._arithmetic.reach - 1 :]
        return dict.fromkeys(state for frame in frames for state in frame[::3])

    def _note(self, moment: Moment, row_of: Row, states: Iterable[Any]) -> None:
        table, initial = self._table, self._recording.initial_quality
        for state in states:
            if actions := self._stage.actions_from_state(state):
                for action, new in row_of(state, actions).items():
                    if new != (old := table.get((state, action), initial)) and not isnan(old):
                        moment.changes[state, action], table[state, action] = (old, new), new

    def _is_worth_a_rerun(self, moment: Moment) -> bool:
        """Each replays all the episodes, so they come ever more seldom."""
        nb_steps = len(self._recording.moments)
        return moment.is_yours or nb_steps < 300 or nb_steps > 1.15 * self._steps_at_rerun

    def _rerun(self, moment: Moment) -> None:
        self._steps_at_rerun = len(self._recording.moments)
        stage, count = self._stage, moment.episode
        result, _ = refereed(
            self._play_under, lambda kind: self._referee(kind, Rerun(stage, count), count)
        )
        if self._setting.target == "model":
            result = self._planned(result, moment)
        self._note(moment, _rows_of(result), self._met)

    def _planned(self, model: Mapping[Any, Any], moment: Moment) -> Mapping[Any, float]:
        episode = self._stage.episodes[moment.episode - 1]
        for state, action in list(dict.fromkeys(frame[:2] for frame in episode))[-4:]:
            outcomes = ", or ".join(
                f"{label(to)} paying {number(reward)} ({number(probability)})"
                for to, (probability, reward) in model.get(state, {}).get(action, {}).items()
            )
            moment.notes.append(f"Its model: {label(action)} in {label(state)} gives {outcomes}")
        with suppress(ValueError):  # a model that is wrong, or has no finite answer so far
            return value_iteration(MDPFromMapping(model), self._recording.discount).qualities
        return {}


def _rows_of(qualities: Mapping[Any, float]) -> Row:
    return lambda s, actions: {a: qualities[s, a] for a in actions if (s, a) in qualities}
